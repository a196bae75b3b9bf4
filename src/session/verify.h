/* Cold runs of a state, as the user and the vendor will make them. */
#pragma once

#include "problem/problem.h"
#include "problem/result.h"

/* Takes over `bundle`. Returns a result with only that, its settings and its runs filled in, if it
 * fails as wanted and the control succeeds on it; else NULL. */
struct result *verify(const struct problem *problem, const struct settings *settings,
                      struct bundle *bundle);
bool fails_cold(const struct problem *problem, const struct settings *settings, GBytes *text,
                enum form form);
