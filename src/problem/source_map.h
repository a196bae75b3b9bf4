/* The source map: where each token of a step's text was in an earlier one, to the byte.
 *
 * A token that no edit touches keeps its place, and so does one that is only renamed. One that an
 * edit writes is looked for in the text before, by the tokens around it: so it is followed when a
 * reducer moves or copies it, and has no origin when a reducer has made it up. */
#pragma once

#include "source/bundle.h"
#include "store/store.h"

/* Replaces each of `offsets` (size_t), which start tokens of `step`, by its place in the `earlier`
 * step (0: the source), or by NO_ORIGIN. */
void map_back(struct store *store, int64_t step, int64_t earlier, GArray *offsets);
