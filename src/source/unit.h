/* A unit: the text that a reduction starts from, in normal form and in sections (see
 * syntax/sections.h). */
#pragma once

#include "source/origins.h"

#define MAIN_FILE "repro.cu"
/* Normal form can double a text, and SQLite takes at most 1,000,000,000 bytes in a row. */
#define LARGEST_UNIT ((size_t)400 * 1000 * 1000)
#define TOO_LARGE "larger than 400 MB, the most that cureduce takes."

struct unit {
    GBytes *text;
    struct origins *origins;
    GPtrArray *includes; /* with UNIT_KEEP_INCLUDES: the lines that stand for the prelude section */
};

enum unit_option {
    /* Keeps which parts are system headers, where the front end forgives more. */
    UNIT_MARK_SYSTEM = 1 << 0,
    /* Moves what `#include <...>` brought in into the prelude. The input must come from `-E -dI`.
     */
    UNIT_KEEP_INCLUDES = 1 << 1,
};

/* Makes the prelude and the section `name` from what nvcc preprocessed, with CUDA's keywords as
 * people write them. Headers under `own_folders` (optional) are the user's own, even if they count
 * as system headers. */
struct unit unit_from_preprocessed(GBytes *preprocessed, const char *name, unsigned options,
                                   const GPtrArray *own_folders);
void unit_release(struct unit *unit);

/* The macros that turn those keywords back into what nvcc's tools read. */
extern const char keyword_macros[];
