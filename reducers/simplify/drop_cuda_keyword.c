/* Drop execution spaces, memory spaces and launch bounds:
 *     __host__ __device__ int f();  ->  int f(); */
#include "reducers/reducer.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    /* Callers and callees must agree, so all at once is tried too. */
    for (int i = 0; i < s->count; i++)
        if (is(s, i, "__host__") || is(s, i, "__device__") || is(s, i, "__global__"))
            cut(p, i, i + 1);
        else if (opens_with(s, i, "<<<"))
            cut(p, i, skip(s, i));
    offer(p);
    for (int i = 0; i < s->count; i++)
        if (has_trait(s, i, IS_CUDA))
            offer_cut(p, i, MAX(attribute_end(s, i), i + 1));
}

const struct reducer drop_cuda_keyword = { "drop-cuda-keyword", STAGE_SIMPLIFY, IN_BATCHES,
                                           propose };
