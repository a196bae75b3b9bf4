/* Turn a kernel launch into a mere mention of the kernel:  k<int><<<1, 32>>>(p);  ->  k<int>; */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    for (int i = 0; i < s->count; i++) {
        if (!opens_with(s, i, "<<<") || !opens_with(s, skip(s, i), "("))
            continue;
        int name = chain_last_name(s, i), end = skip(s, skip(s, i));
        if (name != NOWHERE) {
            put(p, chain_start(s, name), chain_start(s, name), "(void)");
            offer_cut(p, i, end);
        }
        offer_put(p, i + 1, mate(s, i) - 2, "1, 1");
    }
}

const struct reducer launch_to_instantiation = { "launch-to-instantiation", STAGE_SIMPLIFY, 0,
                                                 propose };
