/* The sweeper takes a large text down to a small one. C++ declares before it uses. So the back is
 * reduced first, while the front is still in snapshots, and what the back no longer names is then
 * deleted in bulk.
 *
 *     [sweeper_prune | sweeper_note_own_code]  sweeper_sweep
 */
#pragma once

#include "engine/parts.h"

/* `parts` must outlive it. */
struct sweeper *sweeper_new(const struct parts *parts);
void sweeper_free(struct sweeper *sweeper);

/* See engine_prune(), engine_note_own_code() and engine_sweep(). */
bool sweeper_prune(struct sweeper *sweeper, size_t own_code);
void sweeper_note_own_code(struct sweeper *sweeper, size_t bytes);
void sweeper_sweep(struct sweeper *sweeper);
