/* Join two blocks of one namespace:
 *     namespace n { int a; } namespace n { int b; }  ->  namespace n { int a; int b; } */
#include "reducers/reducer.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        const struct node *next = node->after < s->node_count ? &s->nodes[node->after] : NULL;
        if (node->kind == NODE_NAMESPACE && next && next->kind == NODE_NAMESPACE &&
            next->first == node->end && same_word(s, node->name, next->name))
            offer_cut(p, node->end - 1, next->body + 1);
    }
}

const struct reducer merge_namespaces = { "merge-namespaces", STAGE_REWRITE, IN_BATCHES, propose };
