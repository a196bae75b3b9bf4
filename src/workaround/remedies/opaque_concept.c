/* Have a concept use another as a plain value:  concept K = L<T>;  ->  concept K = bool(L<T>); */
#include "workaround/remedies/remedy.h"

static void propose(const struct syntax *s, const struct node *node, struct drafter *d)
{
    if (node->kind != NODE_CONCEPT || node->value == NOWHERE)
        return;
    for (int i = node->value + 1; i < node->end; i = MAX(skip(s, i), operand_end(s, i))) {
        struct range use = { i, chain_end(s, i) };
        if (range_is_empty(use) || !has_role(s, chain_last_name(s, use.end), ROLE_CONCEPT))
            continue;
        draft_before(d, use.first, "bool(");
        draft_after(d, use.end - 1, ")");
        draft_close(d, use);
    }
}

const struct remedy opaque_concept = {
    "opaque-concept", "has a concept use another as a plain value",
    "The first no longer subsumes the second, so overloads that differ only in those two become "
    "ambiguous.",
    propose
};
