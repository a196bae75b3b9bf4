/* Make a local variable a parameter:  void f() { int x; g(x); }  ->  void f(int x) { g(x); } */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        const struct node *function = node_parent(s, node);
        if (node->kind != NODE_VARIABLE || !function || function->kind != NODE_FUNCTION)
            continue;
        int closer = mate(s, function->parameters),
            end = node->value == NOWHERE ? node->end - 1 : node->value;
        put(p, closer, closer,
            format(p, "%s%s", is(s, closer - 1, "(") ? "" : ",", spell(p, node->first, end)));
        offer_cut(p, node->first, node->end);
    }
}

const struct reducer local_to_parameter = { "local-to-parameter", STAGE_POLISH, 0, propose };
