/* Print with a plainer call, where a program's output is its failure:
 *     fprintf(stderr, "%s\n", s)  ->  puts(s) */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    for (int i = 0; i < s->count; i++) {
        bool to_stream = is(s, i, "fprintf") && is(s, i + 3, ",");
        if ((!to_stream && !is(s, i, "printf")) || !opens_with(s, i + 1, "("))
            continue;
        int pattern = i + (to_stream ? 4 : 2);
        if (is(s, pattern + 1, ","))
            offer_put(p, chain_start(s, i), pattern + 2, "puts(");
        offer_put(p, chain_start(s, i), pattern, "printf(");
    }
}

const struct reducer plain_print = { "plain-print", STAGE_POLISH, 0, propose };
