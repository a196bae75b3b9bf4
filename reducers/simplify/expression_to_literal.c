/* Replace an expression or an operand by a literal:  x = a.size() + 1;  ->  x = 0; */
#include "reducers/reducer.h"

static bool is_whole_statement(const struct syntax *s, int i)
{
    return is_one_of(s, i - 1, ";}") || (is(s, i - 1, "{") && is_block(s, i - 1));
}

static void propose_for(const struct syntax *s, struct proposals *p, int first, int end)
{
    const struct node *node = node_around(s, first);
    bool is_condition = node->kind == NODE_CONCEPT || is(s, first - 1, "requires") ||
                        is(s, first - 1, "&&") || is(s, first - 2, "static_assert");
    offer_put(p, first, end, is_condition ? "true" : "0");
    if (end - first > 2 &&
        (is_one_of(s, first - 1, "<[") || is(s, end, ">") || node->value == first - 1))
        offer_put(p, first, end, "1");
    if (end - first > 2 && !is_condition &&
        (is_one_of(s, first - 1, "(,{=") || is(s, first - 1, "return")) &&
        is_one_of(s, end, "),;}"))
        offer_put(p, first, end, "{}");
}

static void propose(const struct syntax *s, struct proposals *p)
{
    for (int i = 0; i < s->count; i++) {
        if (!starts_operand(s, i) || is_whole_statement(s, i))
            continue;
        int end = operand_end(s, i);
        bool leads = has_trait(s, i - 1, IS_OPENER) || opens(s, i - 1) ||
                     is_one_of(s, i - 1, "=,") || is(s, i - 1, "return");
        if (leads && expression_end(s, i) > end)
            propose_for(s, p, i, expression_end(s, i));
        if (!is(s, end, "=") && !is_kind(s, i, WORD_STRING))
            propose_for(s, p, i, end);
    }
}

const struct reducer expression_to_literal = { "expression-to-literal", STAGE_SIMPLIFY, IN_BATCHES,
                                               propose };
