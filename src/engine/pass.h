#pragma once

#include "engine/trial.h"

enum pass_option {
    PASS_ANY_COST = 1 << 0, /* candidates need not lower the cost */
    PASS_THOROUGH = 1 << 1, /* also those whose names are still in use */
    PASS_PATIENT =
        1 << 2, /* a candidate that fails is taken to be needed, so none may fail for being slow */
};

/* Tries candidates for the present state from back to front, and returns whether any was accepted.
 * It skips those in engine->failed, and adds to it. */
bool pass_run(struct engine *engine, GPtrArray *candidates, unsigned options);
