/* Slow compiles: the failing tool must take so many times the CPU time that it takes under the
 * control. Thread-safe. */
#pragma once

#include "problem/problem.h"
#include "runner/runner.h"

/* A shorter time says too little. */
#define NOISE_SECONDS 0.25

/* Takes over both. A text is held to more than it has to show, so that a cold run shows it too.
 * `fixed_seconds` is what the control's tool takes on an empty source. */
struct runner *slower_new(struct runner *build, struct runner *control,
                          const struct outcome *failure, double fixed_seconds);

/* What the build must take at least, where the control has had this outcome. */
double slowdown_needed(const struct outcome *failure, const struct outcome *control);
/* Makes a slow compile of an outcome. */
void slowdown_blame(struct outcome *outcome, const char *tool, const char *factor);
