/* Delete a namespace, a declaration or a member:  struct A { int x; };  ->  struct A {}; */
#include "reducers/reducer.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        if (node->scope >= IN_BLOCK || node->kind == NODE_DIRECTIVE || node->kind == NODE_LABEL)
            continue;
        await_unused(p, node);
        offer_cut(p, node->first, node->end);
    }
}

const struct reducer drop_declaration = { "drop-declaration", STAGE_DELETE,
                                          IN_BATCHES | ANY_LANGUAGE, propose };
