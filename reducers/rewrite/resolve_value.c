/* Replace a trait or a constant expression by its value:  tuple_size<V>::value  ->  3 */
#include "reducers/reducer.h"

#include "syntax/facts.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_fact(fact, s)
        if (fact->kind == FACT_VALUE)
            offer_put(p, fact->range.first, fact->range.end, fact->text);
}

const struct reducer resolve_value = { "resolve-value", STAGE_REWRITE, IN_BATCHES | NEEDS_FACTS,
                                       propose };
