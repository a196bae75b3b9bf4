/* Deletes in bulk what the back of the text seems not to need (reducers/liveness.h), and learns from wrong guesses.
 */
#pragma once

#include "engine/trial.h"

/* Both keep the last `tail` bytes, and take a reading of the present state, which they may replace by a newer. */

/* For a program that is still whole: the guesses that nearly always hold, without a search. */
void prune_safely(struct engine *engine, struct syntax **whole, size_t tail);
/* The leanest guess that holds, or with `search` that can be made to. */
void prune(struct engine *engine, struct syntax **whole, size_t tail, bool search);
