/* Takes a reduction to a result: one plan after another, until the end of one holds in a cold run.
 */
#pragma once

#include "problem/result.h"
#include "session/reduction.h"

/* After a stop request it is an unfinished one, if there is time for that. The state must have a
 * plan. */
struct result *solve(struct reduction *reduction, GError **error);
/* A result of the state as it is. The state stays the same. */
struct result *solve_as_it_is(struct reduction *reduction, GError **error);
