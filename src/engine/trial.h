/* Inside the engine: a trial is one candidate text on its way through the cache, a runner and
 * Clang.
 *
 * Trials come back in the order in which they were started, whichever ends first. So a reduction
 * takes the same path on every run with as many workers, however busy the machine is.
 */
#pragma once

#include "engine/engine.h"
#include "reducers/reducer.h"

struct engine {
    struct engine_setup setup;
    struct state state;
    struct runner *runner;
    struct clang *clang;
    struct clang *spare_clang; /* see guard.h */
    char *spare_context;
    size_t floor, clang_floor; /* where the text begins that reducers see, and that Clang does */
    int64_t floor_tokens;
    struct syntax *context; /* a reading of what is before the floor, or NULL */
    struct syntax *reading; /* the latest that reducers got, or NULL */
    struct opinion opinion; /* of the state, if known; while it is not, Clang guards nothing */
    uint64_t error_kinds;   /* of all states so far: one error can hide another, which may then come
                               back */
    enum vigilance vigilance;
    struct pool *pool;
    GQueue under_way;        /* trials, oldest first */
    GHashTable *verdicts;    /* by key: what nvcc and Clang said */
    GArray *prefix_hashes;   /* of the state's first blocks */
    GHashTable *failed;      /* the keys of candidates that failed, perhaps on an older state */
    struct lessons *lessons; /* of wrong guesses */
    struct study *study;     /* see study.h */
    size_t anchor;    /* an offset in the declaration that leads to the failure (see focus.h), or
                         SIZE_MAX */
    size_t own_bytes; /* the user's own code at the end, until the sweep has taken it in */
    double slowest_success;   /* lately */
    double next_confirmation; /* by clock_now(): see engine_misled() */
    bool misled;
    double epoch; /* when the reduction began, by clock_now() */
    struct progress progress;
};

struct trial {
    const char *reducer;
    GArray *edits;
    int64_t step;       /* that the edits apply to */
    void *data;         /* the caller's */
    atomic_bool cancel; /* once it is set, the verdict is VERDICT_CANCELLED */
    enum verdict verdict;
    struct outcome *outcome; /* NULL if the runner was not asked */
    /* The rest is trial.c's own. */
    const struct engine *engine;
    struct draft draft;
    char key[33];
    struct opinion allowed, opinion;
    double limit, started, seconds;
    unsigned options;
    bool cached, done;
    bool confirming, refuted; /* a success is to be confirmed; it was not */
};

void trials_open(struct engine *engine);
void trials_close(struct engine *engine);

/* More are started than there are workers, so that a slow one at the head leaves none idle. Whole
 * runs differ most in length. */
static inline bool has_room(const struct engine *engine)
{
    int ahead = (engine->runner->slow ? 4 : 1) * (engine->setup.workers - 1);
    return (int)engine->under_way.length < engine->setup.workers + ahead;
}

enum trial_option {
    TRIAL_UNGUARDED = 1 << 0, /* Clang is not asked */
    TRIAL_EXPLAINED = 1 << 1, /* `outcome` tells of all the errors */
    TRIAL_PATIENT = 1 << 2,   /* it gets many times the usual limit */
};

/* Takes over `edits`, whose strings must outlive the trial. */
struct trial *trial_start(struct engine *engine, const char *reducer, GArray *edits, void *data,
                          unsigned options);
/* The oldest trial, once it has its verdict; or NULL if none is under way. */
struct trial *trial_wait(struct engine *engine);
/* Makes a trial's text the state. It must have been made from the present one. */
void trial_accept(struct engine *engine, const struct trial *trial);
void trial_free(struct trial *trial);

/* Stores and takes up a new state, `edits` (optional) away from the step `parent`. Takes over
 * `text`. */
void state_advance(struct engine *engine, GBytes *text, struct size size, int64_t parent,
                   const char *reducer, const GArray *edits);
static inline int64_t open_tokens(const struct engine *engine)
{
    return engine->state.size.tokens - engine->floor_tokens;
}
/* A reading of the state from the floor on. */
struct syntax *state_read(const struct engine *engine);
/* The seconds that a probe gets. */
double probe_limit(const struct engine *engine);
/* Whether Clang is quick enough on a text of this many bytes to be asked all the time. */
bool clang_affordable(const struct engine *engine, size_t size);
