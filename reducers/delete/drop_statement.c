/* Delete a statement:  { f(); g(); }  ->  { f(); } */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        if (node->scope < IN_BLOCK || node->kind == NODE_DIRECTIVE)
            continue;
        await_unused(p, node);
        if (is(s, node->first - 1, "else"))
            cut(p, node->first - 1, node->end);
        else
            cut_node(p, node);
        offer(p);
    }
}

const struct reducer drop_statement = { "drop-statement", STAGE_DELETE, IN_BATCHES | ANY_LANGUAGE,
                                        propose };
