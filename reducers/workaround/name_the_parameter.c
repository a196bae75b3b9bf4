/* Name a parameter, or spell out what auto abbreviates:
 *     void f(Args...)  ->  void f(Args... name) */
#include "reducers/rewrite.h"

static void propose_names(const struct syntax *s, struct proposals *p, const struct node *node)
{
    g_autoptr(GArray) items = list_items(s, inside(s, node->parameters));
    for (guint k = 0; k < items->len; k++) {
        struct parameter parameter = parameter_of(s, item_at(items, k));
        if (parameter.name == NOWHERE && !is(s, parameter.type.first, "..."))
            put(p, parameter.type.end, parameter.type.end,
                fresh_name(s, p, format(p, "named%u_", k)));
    }
    offer(p);
}

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s)
        if (node->kind == NODE_FUNCTION)
            propose_names(s, p, node);
}

const struct reducer name_the_parameter = { "name-the-parameter", STAGE_WORKAROUND, 0, propose };
