/* Drop initializers, enumerators, lambda captures or declarators:  { 1, 2, 3 }  ->  { 1, 3 } */
#include "reducers/reducer.h"

static void propose_items(const struct syntax *s, struct proposals *p, struct range list)
{
    g_autoptr(GArray) items = list_items(s, list);
    for (guint k = 0; k < items->len; k++)
        offer_cut(p, item_with_comma(items, k).first, item_with_comma(items, k).end);
}

static void propose(const struct syntax *s, struct proposals *p)
{
    for (int i = 0; i < s->count; i++) {
        const struct node *node = opens_with(s, i, "{") ? node_around(s, i) : NULL;
        bool initializers = node && !is_block(s, i) && (node->body != i || node->kind == NODE_ENUM);
        bool captures = opens_with(s, i, "[") && starts_operand(s, i);
        if (initializers || captures) {
            offer_cut(p, i + 1, mate(s, i));
            propose_items(s, p, inside(s, i));
        }
    }
    each_node(node, s) {
        if (!node->several || node->body != NOWHERE)
            continue;
        propose_items(s, p, (struct range){ node->name, node->end - 1 });
    }
}

const struct reducer drop_list_item = { "drop-list-item", STAGE_SIMPLIFY, IN_BATCHES | ANY_LANGUAGE,
                                        propose };
