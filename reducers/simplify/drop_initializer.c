/* Drop an initializer or a default argument:  int x = f();  ->  int x; */
#include "reducers/rewrite.h"

static void propose_defaults(const struct syntax *s, struct proposals *p, int opener)
{
    g_autoptr(GArray) items = list_items(s, inside(s, opener));
    for (guint k = 0; k < items->len; k++) {
        struct range fallback = parameter_of(s, item_at(items, k)).fallback;
        if (!range_is_empty(fallback))
            offer_cut(p, fallback.first - 1, fallback.end);
    }
}

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        if (node->header != NOWHERE)
            propose_defaults(s, p, node->header);
        if (node->kind == NODE_FUNCTION)
            propose_defaults(s, p, node->parameters);
        if (node->value == NOWHERE || (node->kind != NODE_VARIABLE && node->kind != NODE_FUNCTION))
            continue;
        int end = expression_end(s, node->value);
        if (node->kind == NODE_VARIABLE && is_name(s, node->name)) {
            /* A constant or an `auto` needs its initializer, so it becomes a plain int. */
            put(p, node->start, node->name, "int");
            offer_cut(p, node->value, end);
        }
        if (find_in_head(s, node, "auto") == NOWHERE &&
            find_in_head(s, node, "constexpr") == NOWHERE)
            offer_cut(p, node->value, end);
    }
}

const struct reducer drop_initializer = { "drop-initializer", STAGE_SIMPLIFY, IN_BATCHES, propose };
