/* Give an operator that is not used as one a name:  int operator()(int);  ->  int call(int); */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        if (node->kind != NODE_FUNCTION || !is(s, node->name, "operator"))
            continue;
        const char *name = fresh_name(s, p, "call");
        offer_put_everywhere(s, p, (struct range){ node->name, node->parameters }, name);
        offer_put(p, node->name, node->parameters, name);
    }
}

const struct reducer operator_to_function = { "operator-to-function", STAGE_REWRITE, 0, propose };
