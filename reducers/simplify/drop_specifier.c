/* Drop specifiers, attributes and access labels:  static inline int f() noexcept;  ->  int f(); */
#include "reducers/reducer.h"

static int specifier_end(const struct syntax *s, int i)
{
    if (has_trait(s, i, IS_CUDA))
        return i;
    if (has_trait(s, i, IS_ACCESS))
        return i + 1 + is(s, i + 1, ":");
    if (has_trait(s, i, IS_EXCEPTION) &&
        (is(s, i, "explicit") || is(s, i - 1, ")") || has_trait(s, i - 1, IS_SPECIFIER)))
        return is(s, i + 1, "(") ? skip(s, i + 1) : i + 1;
    if (has_trait(s, i, IS_SPECIFIER))
        return i + 1 + (is(s, i, "extern") && is_kind(s, i + 1, WORD_STRING));
    return attribute_end(s, i);
}

static void propose(const struct syntax *s, struct proposals *p)
{
    for (int i = 0; i < s->count; i++) {
        if (specifier_end(s, i) > i)
            offer_cut(p, i, specifier_end(s, i));
    }
    each_node(node, s) {
        int key = node->kind == NODE_CLASS ? find_in_head(s, node, "class") : NOWHERE;
        if (key != NOWHERE)
            offer_put(p, key, key + 1, "struct");
    }
}

const struct reducer drop_specifier = { "drop-specifier", STAGE_SIMPLIFY, IN_BATCHES, propose };
