/* Make a function return void:  T f() { return g(); }  ->  void f() { g(); } */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        if (node->kind != NODE_FUNCTION || range_is_empty(declared_type(s, node)))
            continue;
        put_void_return(s, p, node);
        offer(p);
    }
}

const struct reducer return_void = { "return-void", STAGE_SIMPLIFY, 0, propose };
