/* Replace a type by int:  const std::vector<T> &v  ->  int v */
#include "reducers/rewrite.h"

static bool is_base_or_target(const struct syntax *s, int first, int end)
{
    const struct node *node = node_around(s, first);
    if (!node || node->kind == NODE_USING || is(s, end, "::") || opens_with(s, end, "<"))
        return true;
    bool listed = is_one_of(s, first - 1, ":,") || has_trait(s, first - 1, IS_ACCESS);
    return node->colon != NOWHERE && first > node->colon && first < node->body && listed &&
           is_one_of(s, end, ",{(");
}

static void propose(const struct syntax *s, struct proposals *p)
{
    for (int i = 0; i < s->count; i++) {
        if (!starts_type(s, i) || is(s, i, "void"))
            continue;
        int end = type_end(s, i), declarator = end;
        if (is_base_or_target(s, i, end))
            continue;
        while (is_one_of(s, declarator, "*&") || is(s, declarator, "&&") ||
               is(s, declarator, "const"))
            declarator++;
        if (declarator > end)
            offer_put(p, i - is(s, i - 1, "const"), declarator, "int");
        offer_put(p, i, end, "int");
        offer_put_everywhere(s, p, (struct range){ i, declarator }, "int");
    }
}

const struct reducer type_to_int = { "type-to-int", STAGE_SIMPLIFY, IN_BATCHES, propose };
