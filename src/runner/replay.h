/* The fast runner: it runs only the failing tool on the preprocessed text
 * (for ptxas, cicc and then ptxas; for the host compiler, cudafe++ and then that). */
#pragma once

#include "runner/recipe.h"
#include "runner/runner.h"

/* Whether it is worth trying on a failure of one compile. A replay has no stubs for the host
 * compiler to fail on.
 */
bool replay_supports(const struct outcome *failure);

/* Replays what `invocation` would run. `wanted` and `toolchain` must outlive it. With
 * `snapshot_memory` bytes (0: none) it forks from snapshots. If it is `hasty`, it does not wait for
 * memory or the stack to run out. NULL if nvcc would not run that tool. */
struct runner *replay_new(const struct toolchain *toolchain, const struct invocation *invocation,
                          const struct outcome *wanted, size_t snapshot_memory, bool hasty);
