/* Carries an amendment of a unit to the file where that code is written. Main thread only. */
#pragma once

#include "workaround/alignment.h"
#include "workaround/amendment.h"

struct carrier {
    struct alignment *alignment;
    struct tree *tree;
    GStringChunk *texts; /* keeps those of the edits */
    enum venue venue;
    const char *comment; /* one line, for above the first edit */
};

/* Appends the edits, and returns their file. It returns NULL unless all that the amendment touches
 * is written in one context (see struct spot); of several, it takes the outermost. */
const char *carry(const struct carrier *carrier, const struct amendment *amendment, GArray *edits);
