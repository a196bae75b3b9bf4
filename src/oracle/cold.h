/* The slow oracles. What they are given must outlive them. */
#pragma once

#include "oracle/oracle.h"
#include "oracle/recipe.h"

/* Runs the whole of an invocation on each candidate, in `form`. With `objects`, only changed sources are compiled.
 */
struct oracle *cold_new(const struct toolchain *toolchain, const struct recipe *recipe,
                        const struct invocation *invocation, enum form form, struct objects *objects);

/* Lets the `wanted` failure of `main` count only where `control` succeeds. Takes over both. */
struct oracle *controlled_new(struct oracle *main, struct oracle *control, const struct failure *wanted);
