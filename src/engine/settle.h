/* The order of the passes on a small text. */
#pragma once

#include "engine/parts.h"

/* See engine_settle() and engine_scrub(). */
void settle_text(const struct parts *parts);
void settle_private_words(const struct parts *parts, const struct scrubbing *scrubbing,
                          GHashTable *needed);
