/* The pruner tries guesses (analysis/guess.h) on the present state, and keeps the lessons of the
 * wrong ones. No probe may be under way when it is called. */
#pragma once

#include "analysis/guess.h"
#include "engine/study.h"

/* How much is done for a guess that does not hold. */
enum effort {
    TRY_ONCE,
    REPAIR, /* it is tried again with Clang's links, and with what the errors name */
    SEARCH, /* and with what bisection finds. Failing that, the part that holds is accepted. */
};

struct pruner *pruner_new(const struct history *history, const struct guard *guard,
                          struct prober *prober, struct study *study);
void pruner_free(struct pruner *pruner);
/* Forgets the names that errors have pinned. Call it when the code that needed them is to go. */
void pruner_forget_pins(struct pruner *pruner);

/* A guess that keeps nothing of the present state yet, with its trace if one is to be had. */
struct guess pruner_empty_guess(struct pruner *pruner);
/* Tries a guess from a few places with the caution NAMED, which costs little, and then with a
 * `likely` one. The state must have a trace. Returns whether either held. */
bool prune_leanly(struct pruner *pruner, const char *reducer, struct guess guess,
                  enum caution likely, enum effort effort);

/* The rest keep the last `tail` bytes and the history's anchor. All but the first return whether a
 * guess held. */

/* For a program that is still whole: the one guess that needs no run on all of it. */
enum verdict prune_quickly(struct pruner *pruner, size_t tail);
/* The leanest guess that holds. */
bool prune(struct pruner *pruner, size_t tail);
/* The same, of those that keep all the bodies that are called. */
bool prune_safely(struct pruner *pruner, size_t tail);
/* For where those fail. It takes many probes. */
bool prune_by_search(struct pruner *pruner, size_t tail);
