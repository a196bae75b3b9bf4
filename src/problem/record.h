/* A problem in the database. Each of these makes it the store's current reduction. */
#pragma once

#include "problem/problem.h"
#include "store/store.h"

/* Finds it there, or else adds it with its source as the first step, under `plan` and after
 * `seconds`. Returns whether it is new. `original` is optional. */
bool problem_store(const struct problem *problem, const struct original *original,
                   struct store *store, const char *plan, double seconds);
/* That of a reduction (0: the latest). With `program` (optional), that compiler takes the place of
 * the stored one. */
struct problem *problem_load(struct store *store, int64_t reduction, const char *program,
                             GError **error);
/* Another crash that a reduction met, from the probe that showed it. It is not stored yet. */
struct problem *problem_of_sighting(struct store *store, int64_t sighting, const char *program,
                                    GError **error);

/* The absolute paths of the sources that a reduction was made from; empty if that is not known. */
GPtrArray *stored_inputs(struct store *store, int64_t reduction);
GPtrArray *original_inputs(const struct original *original);
/* The user's command, with its folder and variables, as the words of a request; NULL if that is not
 * stored. */
GPtrArray *stored_command(struct store *store, int64_t reduction, GError **error);
