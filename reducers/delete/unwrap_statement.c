/* Replace a block, loop or branch by what it holds:  if constexpr (c) a(); else b();  ->  a(); */
#include "reducers/reducer.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        if (node->kind != NODE_STATEMENT)
            continue;
        if (node->body != NOWHERE && node->scope == IN_BLOCK) {
            cut(p, node->first, node->first + 1);
            offer_cut(p, node->end - 1, node->end);
        }
        each_child(child, s, node) {
            if (child->scope != IN_CONTROL)
                continue;
            int brace =
                child->kind == NODE_STATEMENT && child->body != NOWHERE && node->scope == IN_BLOCK;
            cut(p, node->first, child->first + brace);
            offer_cut(p, child->end - brace, node->end);
        }
    }
}

const struct reducer unwrap_statement = { "unwrap-statement", STAGE_DELETE, 0, propose };
