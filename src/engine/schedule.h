/* The scheduler has reducers propose candidates for a part of the text, and makes a pass (pass.h)
 * over them. It remembers the candidates that failed, and does not try them again until it is told
 * to forget. No probe may be under way when it is called.
 *
 * Each call that makes passes returns whether a candidate was accepted. */
#pragma once

#include "engine/prober.h"
#include "reducers/reducer.h"

/* The part of the text that reducers see. */
struct view {
    size_t from;
    const struct syntax *earlier; /* a reading of what comes before; optional at the floor */
    bool freeing;                 /* see struct brief */
};

struct scheduler *scheduler_new(const struct history *history, struct guard *guard,
                                struct prober *prober);
void scheduler_free(struct scheduler *scheduler);
/* What failed on an older state, or under another guard, may work now. */
void scheduler_forget_failures(struct scheduler *scheduler);
/* The same for those that are worth it: see setbacks.h. */
void scheduler_forget_stale_failures(struct scheduler *scheduler);
/* Call it when the floor or Clang changes. */
void scheduler_forget_reading(struct scheduler *scheduler);

/* All from the floor on. */
struct view scheduler_whole_view(const struct scheduler *scheduler);

/* One pass with the reducers from STAGE_DELETE to `last`. The earlier ones clear away what the
 * later ones free. */
bool schedule_stages(struct scheduler *scheduler, struct view view, enum stage last);
/* Such passes, for one stage after another, each until it makes no progress. */
bool schedule_until_stuck(struct scheduler *scheduler, struct view view, enum stage last);
/* One pass up to STAGE_POLISH on the whole view, even with candidates whose names are in use. */
bool schedule_polish(struct scheduler *scheduler);
/* One pass with the reducers that need libclang's facts. */
bool schedule_resolvers(struct scheduler *scheduler, struct view view);
/* One pass over the large initializers in `whole`, a reading of the state. */
bool schedule_tables(struct scheduler *scheduler, const struct syntax *whole);
/* One pass over the files in `whole`, likewise. */
bool schedule_files(struct scheduler *scheduler, const struct syntax *whole);
/* Deletes stretches between brackets before the last `tail` bytes, from the outermost inwards. It
 * trusts no parser. */
bool schedule_floor(struct scheduler *scheduler, size_t tail);
/* One pass with those candidates of a reducer that make the text no smaller. */
bool schedule_growth(struct scheduler *scheduler, const struct reducer *reducer);
/* One pass with the reducers of one scrubbing stage. See engine_scrub() for `needed`. */
bool schedule_scrubbing(struct scheduler *scheduler, enum stage stage,
                        const struct scrubbing *scrubbing, GHashTable *needed);
