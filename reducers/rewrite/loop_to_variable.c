/* Keep only the variable of a loop over a range:  for (auto &x : v) f(x);  ->  float x; f(x); */
#include "reducers/rewrite.h"

#include "syntax/facts.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(loop, s) {
        if (!is(s, loop->first, "for") || loop->parameters == NOWHERE)
            continue;
        int colon = loop->parameters + 1, closer = mate(s, loop->parameters);
        while (colon < closer && !is(s, colon, ":"))
            colon = skip(s, colon);
        each_fact(fact, s)
            if (colon < closer && fact->kind == FACT_EXPRESSION &&
                node_holds(loop, fact->range.first) && fact->range.end == fact->range.first + 1 &&
                same_word(s, fact->range.first, colon - 1))
                offer_put(p, loop->first, closer + 1,
                          format(p, "%s %s;", fact->text, word_at(s, colon - 1)->text));
    }
}

const struct reducer loop_to_variable = { "loop-to-variable", STAGE_REWRITE, NEEDS_FACTS, propose };
