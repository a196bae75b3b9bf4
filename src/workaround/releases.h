/* Other releases of the compiler, and what they do with a result. */
#pragma once

#include "problem/problem.h"
#include "problem/result.h"
#include "report/facts.h"

/* Fails unless each of `paths` (optional) names or holds a release. */
bool releases_exist(const struct compiler *compiler, char **paths, GError **error);
/* The problem's own, its control's, those of `paths` and those in the usual places, oldest first: a
 * list of struct release, none of which has been run. It is empty if the compiler has no releases.
 */
GArray *releases_known(const struct problem *problem, char **paths);

/* Runs the result on each, and the `original` (optional) too. */
void releases_try(GArray *releases, const struct problem *problem, const struct result *result,
                  const struct original *original, int workers);
