/* The fast oracle: it runs only the failing tool on the preprocessed text (for ptxas, cicc and then ptxas). */
#pragma once

#include "oracle/oracle.h"
#include "oracle/recipe.h"

/* Whether failures of this tool can be replayed. */
bool replay_supports(const char *tool);

/* Replays what `invocation` would run. `wanted` and `toolchain` must outlive it. With
 * `snapshot_memory` bytes (0: none) it forks from snapshots. NULL if nvcc would not run that tool. */
struct oracle *replay_new(const struct toolchain *toolchain, const struct invocation *invocation,
                          const struct failure *wanted, size_t snapshot_memory);
