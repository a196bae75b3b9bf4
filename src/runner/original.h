/* Runs the user's own command, and what it builds. The user's tree is not written to. Thread-safe.
 */
#pragma once

#include "compiler/compiler.h"

/* `variation` is optional, and needs the compiler's `run_original`. With `pipeline`, its steps are
 * stored there and their files kept. NULL if it cannot be run. */
struct outcome *original_run(const struct original *original, const struct variation *variation,
                             struct pipeline **pipeline, GError **error);
/* Runs only the program that such a run has built. See struct program_run. */
struct outcome *original_rerun(const struct original *original, const struct pipeline *pipeline,
                               const GPtrArray *wrapper, int more_runs);
/* Whether it succeeds with that change. Where its `failure` is a hang, it gets a minute at most. */
bool original_succeeds(const struct original *original, const struct variation *variation,
                       const struct outcome *failure);
/* Runs the control that the user has given. NULL if it cannot be run. */
struct outcome *control_run(const struct observation *observation, GError **error);
