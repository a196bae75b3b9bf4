/* Give an operator that is not used as one a name:  int operator()(int);  ->  int call(int); */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s)
        if (node->kind == NODE_FUNCTION && is(s, node->name, "operator"))
            offer_put(p, node->name, node->parameters, fresh_name(s, p, "call"));
}

const struct reducer operator_to_function = { "operator-to-function", STAGE_REWRITE, 0, propose };
