/* Give a computed type an alias:
 *     K<typename A<T>::B> k;  ->  using named_type = typename A<T>::B; K<named_type> k; */
#include "workaround/remedies/naming.h"

static bool is_computed(const struct syntax *s, struct range type)
{
    if (is(s, type.first, "typename") || has_trait(s, type.first, IS_TYPEOF))
        return !is(s, type.first + 2, "auto");
    return is(s, type.end - 1, ">");
}

static void propose(const struct syntax *s, const struct node *node, struct drafter *d)
{
    each_own_token(i, s, node)
    {
        struct range type = { i, type_end(s, i) };
        bool is_whole_alias =
            node->kind == NODE_ALIAS && i == node->value + 1 && is(s, type.end, ";");
        if (starts_type(s, i) && is_computed(s, type) && !is_whole_alias)
            draft_naming(s, node, d, type, "using", "named_type");
    }
}

const struct remedy name_type = { "name-type", "gives a type an alias", NULL, propose };
