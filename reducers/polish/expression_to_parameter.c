/* Replace an expression that must not be constant by a parameter:
 *     void f(int a) { g(v[0]); }  ->  void f(int a) { g(a); } */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        if (node->kind != NODE_FUNCTION || node->body == NOWHERE)
            continue;
        g_autoptr(GArray) items = list_items(s, inside(s, node->parameters));
        int name = items->len ? parameter_of(s, item_at(items, 0)).name : NOWHERE;
        for (int i = node->body + 1; name != NOWHERE && i < node->end; i++)
            if (starts_operand(s, i))
                offer_put(p, i, operand_end(s, i), word_at(s, name)->text);
    }
}

const struct reducer expression_to_parameter = { "expression-to-parameter", STAGE_POLISH, 0,
                                                 propose };
