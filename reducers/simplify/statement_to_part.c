/* Replace a statement by its condition or its value, or keep only a loop's variable:
 *     if (f()) g();  ->  f(); */
#include "reducers/reducer.h"

static void propose_loop_variable(const struct syntax *s, struct proposals *p,
                                  const struct node *loop)
{
    int end = loop->parameters + 1, closer = mate(s, loop->parameters);
    while (end < closer && !is_one_of(s, end, ";:"))
        end = skip(s, end);
    const char *variable = spell(p, loop->parameters + 1, end);
    offer_put(p, loop->first, closer + 1, format(p, "%s;", variable));
    if (is(s, end, ":"))
        offer_put(p, loop->first, loop->end, format(p, "%s;", spell(p, end + 1, closer)));
}

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        if (node->kind == NODE_STATEMENT && node->parameters != NOWHERE) {
            if (is(s, node->first, "for"))
                propose_loop_variable(s, p, node);
            else
                offer_put(p, node->first, node->end,
                          format(p, "%s;", spell_range(p, inside(s, node->parameters))));
        } else if (is(s, node->first, "return") && !is(s, node->first + 1, "{")) {
            offer_cut(p, node->first, node->first + 1);
        } else if (node->kind == NODE_VARIABLE && node->scope >= IN_BLOCK &&
                   is(s, node->value, "=")) {
            await_unused(p, node);
            offer_cut(p, node->first, node->value + 1);
        }
    }
}

const struct reducer statement_to_part = { "statement-to-part", STAGE_SIMPLIFY, 0, propose };
