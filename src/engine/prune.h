/* Inside the engine: tries guesses (analysis/guess.h) on the present state, and learns from the
 * wrong ones. */
#pragma once

#include "analysis/guess.h"
#include "engine/trial.h"

/* How much is done for a guess that does not hold. */
enum effort {
    TRY_ONCE,
    REPAIR, /* it is tried again with Clang's links, and with what the errors name */
    SEARCH, /* and with what bisection finds. Failing that, the part that holds is accepted. */
};

/* One that keeps nothing of the present state yet. It has a trace if `traced`, and one is to be
 * had. */
struct guess prune_guess(struct engine *engine, enum caution caution, bool traced);
/* The places (int) at which the front end crashed, which nothing need name; none if the trace does
 * not end so. */
GArray *prune_crash_places(struct engine *engine);
/* Tries a guess from a few places with the caution NAMED, which costs little, and then with a
 * `likely` one. Returns whether either held. */
bool prune_leanly(struct engine *engine, const char *reducer, struct guess guess,
                  enum caution likely, enum effort effort);

/* These keep the last `tail` bytes and the engine's anchor. All but the first return whether a
 * guess held. */

/* For a program that is still whole: the one guess that needs no run on all of it. */
enum verdict prune_quickly(struct engine *engine, size_t tail);
/* The leanest guess that holds. */
bool prune(struct engine *engine, size_t tail);
/* The same, of those that keep all the bodies that are called. */
bool prune_safely(struct engine *engine, size_t tail);
/* For where those fail. It takes many probes. */
bool prune_by_search(struct engine *engine, size_t tail);
