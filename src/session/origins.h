/* Maps a result back to the user's own files and names. */
#pragma once

#include "source/bundle.h"
#include "source/origins.h"
#include "store/store.h"

/* "file:line" for an offset in the source, or in a step's text; NULL if that is not known. */
char *place_in_source(const struct origins *origins, size_t offset);
char *place_in_step(struct store *store, const struct origins *origins, int64_t step,
                    size_t offset);

/* Appends a step's files, each line with where it came from, and each new name with the old. */
void describe_origins(struct store *store, const struct origins *origins, int64_t step,
                      const struct bundle *bundle, GString *out);
/* A step laid out as its files, with that or without. */
char *describe_step(struct store *store, int64_t step, bool with_origins);
