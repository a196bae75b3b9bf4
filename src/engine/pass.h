/* A pass tries a list of candidates that were all proposed for one state, and accepts as many as
 * hold together. */
#pragma once

#include "engine/prober.h"
#include "engine/setbacks.h"
#include "reducers/reducer.h"

enum pass_option {
    PASS_ANY_COST = 1 << 0, /* candidates need not lower the cost */
    PASS_THOROUGH = 1 << 1, /* also those whose names are still in use */
    PASS_PATIENT = 1 << 2,  /* one that fails counts as needed, so none may fail for being slow */
};

/* Tries candidates for the present state from back to front, and returns whether any was accepted.
 * It sorts them, skips those among the `setbacks`, and adds to those. No probe may be
 * under way, and none is afterwards. */
bool pass_try(struct prober *prober, GPtrArray *candidates, struct setbacks *setbacks,
              unsigned options);
