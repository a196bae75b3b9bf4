/* Inside the engine: passes over a part of the text, which sweep.c chooses. */
#pragma once

#include "engine/trial.h"

/* The part of the text that reducers see. */
struct view {
    size_t from;
    const struct syntax *earlier;
    bool freeing; /* see struct brief */
};

/* One pass with the reducers of all stages up to `last`. The earlier ones clear away what the later
 * ones free. */
bool run_stages(struct engine *engine, struct view view, enum stage last, unsigned options);
/* One pass with the reducers that need libclang's facts. */
bool run_resolvers(struct engine *engine, struct view view);
/* One pass over the large initializers of the whole text. */
bool run_on_tables(struct engine *engine);
/* Deletes runs between brackets before the last `tail` bytes, from the outermost inwards. It trusts
 * no parser. */
bool run_floor(struct engine *engine, size_t tail);
/* Such passes, stage after stage, until they make no progress. All of these return whether there
 * was any. */
bool exhaust(struct engine *engine, struct view view, enum stage last);
