/* Compute an initializer or an argument first:
 *     A a{c ? x : y};  ->  auto value = c ? x : y; A a{value}; */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    for (int i = 0; i < s->count; i++) {
        const struct node *node = opens(s, i) && is_one_of(s, i, "({") ? node_around(s, i) : NULL;
        if (!node || node->scope != IN_BLOCK || node->body == i || node->parameters == i ||
            has_trait(s, i - 1, IS_ASM | IS_SPECIFIER))
            continue;
        g_autoptr(GArray) items = list_items(s, inside(s, i));
        struct range first = items->len ? item_at(items, 0) : (struct range){ 0 };
        if (first.end - first.first < 3)
            continue;
        const char *name = fresh_name(s, p, "value");
        put(p, node->first, node->first, format(p, "auto %s = %s;", name, spell_range(p, first)));
        offer_put(p, first.first, first.end, name);
    }
}

const struct reducer hoist_the_expression_into_a_variable = {
    "hoist-the-expression-into-a-variable", STAGE_WORKAROUND, 0, propose
};
