/* Keep one side of an operator, or one branch of ?:   a + b  ->  a */
#include "reducers/reducer.h"

static void propose_branches(const struct syntax *s, struct proposals *p, int question)
{
    int first = question, end = expression_end(s, question), colon = question + 1;
    while (first > 0 && !opens(s, first - 1) && !is_one_of(s, first - 1, "=,;?:") &&
           !is(s, first - 1, "return"))
        first = closes(s, first - 1) ? mate(s, first - 1) : first - 1;
    for (int depth = 1; colon < end && (depth += is(s, colon, "?") - is(s, colon, ":")) > 0;)
        colon = skip(s, colon);
    if (colon >= end)
        return;
    cut(p, first, question + 1);
    offer_cut(p, colon, end);
    offer_cut(p, first, colon + 1);
    offer_cut(p, question, end);
}

static void propose(const struct syntax *s, struct proposals *p)
{
    for (int i = 0; i < s->count; i++) {
        if (is(s, i, "?"))
            propose_branches(s, p, i);
        if (!starts_operand(s, i))
            continue;
        int end = operand_end(s, i);
        if (has_trait(s, i, IS_PREFIX))
            offer_cut(p, i, i + 1);
        if (!has_trait(s, end, IS_BINARY) || mate(s, end) != NOWHERE)
            continue;
        int right = end + 1 + (is(s, end, ">") && is(s, end + 1, ">"));
        if (operand_end(s, right) > right) {
            offer_cut(p, end, operand_end(s, right));
            offer_cut(p, i, right);
        }
    }
}

const struct reducer drop_operand = { "drop-operand", STAGE_SIMPLIFY, 0, propose };
