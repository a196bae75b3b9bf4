/* Replace a type by a plain one from deep in its arguments:
 *     element<1, list<int, half>>::type  ->  half */
#include "reducers/reducer.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    for (int i = 0; i < s->count; i++) {
        int end = starts_type(s, i) ? type_end(s, i) : i;
        for (int k = i + 1; k < end; k++)
            if (is_one_of(s, k - 1, "<,") && starts_type(s, k) && is_one_of(s, k + 1, ",>"))
                offer_put(p, i, end, word_at(s, k)->text);
    }
}

const struct reducer type_to_innermost = { "type-to-innermost", STAGE_REWRITE, 0, propose };
