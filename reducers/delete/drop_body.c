/* Turn a definition into a declaration:  void f() { g(); }  ->  void f(); */
#include "reducers/reducer.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        if (node->body == NOWHERE)
            continue;
        int first = head_end(s, node);
        if (node->kind == NODE_FUNCTION)
            offer_put(p, first, node->end, ";");
        else if (node->kind == NODE_CLASS && node->name != NOWHERE && !node->several)
            offer_cut(p, first, skip(s, node->body));
    }
}

const struct reducer drop_body = { "drop-body", STAGE_DELETE, IN_BATCHES, propose };
