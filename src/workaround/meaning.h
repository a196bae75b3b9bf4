/* The checks that a patch keeps the meaning. Main thread only. */
#pragma once

#include "workaround/site.h"

/* Whether libclang sees the assumptions in a unit hold, and none fail. */
bool assumptions_hold(const struct problem *problem, GBytes *amended);

enum likeness { CODE_UNKNOWN, CODE_SAME, CODE_OTHER };

/* Compares the machine code of two originals under a variation that compiles both. */
enum likeness compare_code(const struct original *before, const struct original *after,
                           const struct variation *variation, int workers);
