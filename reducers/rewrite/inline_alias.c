/* Replace a typedef or an alias template by what it stands for:
 *     template <class T> using P = T *; P<int>  ->  int * */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s)
        if (node->kind == NODE_ALIAS)
            offer_expansion(s, p, node, value_of(s, node), AS_TYPE);
}

const struct reducer inline_alias = { "inline-alias", STAGE_REWRITE, MAY_GROW, propose };
