/* Drop the name of a parameter that nothing uses:  void f(int x) {}  ->  void f(int) {} */
#include "reducers/reducer.h"

static void propose_names(const struct syntax *s, struct proposals *p, const struct node *node,
                          int opener)
{
    g_autoptr(GArray) items = list_items(s, inside(s, opener));
    for (guint k = 0; k < items->len; k++) {
        int name = parameter_of(s, item_at(items, k)).name;
        if (name != NOWHERE && (s->next_use[name] == NOWHERE || s->next_use[name] >= node->end))
            offer_cut(p, name, name + 1);
    }
}

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        if (node->header != NOWHERE)
            propose_names(s, p, node, node->header);
        if (node->kind == NODE_FUNCTION)
            propose_names(s, p, node, node->parameters);
    }
}

const struct reducer drop_parameter_name = { "drop-parameter-name", STAGE_SIMPLIFY, ALL_AT_ONCE,
                                             propose };
