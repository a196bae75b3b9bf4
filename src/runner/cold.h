/* The slow runners. What they are given must outlive them. */
#pragma once

#include "runner/recipe.h"
#include "runner/runner.h"

/* Runs the whole of an invocation on each candidate, in `form`. With `objects`, only changed
 * sources are compiled.
 */
struct runner *cold_new(const struct toolchain *toolchain, const struct recipe *recipe,
                        const struct invocation *invocation, enum form form,
                        struct objects *objects);

/* Lets the `wanted` failure of `main` count only where `control` succeeds. Takes over both. */
struct runner *controlled_new(struct runner *main, struct runner *control,
                              const struct outcome *wanted);
