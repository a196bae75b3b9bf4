/* Drop a base class or a member initializer:  struct A : B, C {};  ->  struct A : C {}; */
#include "reducers/reducer.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        if (node->colon == NOWHERE || node->body < node->colon)
            continue;
        g_autoptr(GArray) items = list_items(s, (struct range){ node->colon + 1, node->body });
        offer_cut(p, node->colon, node->body);
        for (guint k = 0; items->len > 1 && k < items->len; k++)
            offer_cut(p, item_with_comma(items, k).first, item_with_comma(items, k).end);
    }
}

const struct reducer drop_base = { "drop-base", STAGE_DELETE, IN_BATCHES, propose };
