/* The steps of a compile that a replay runs: a front end, and perhaps one tool behind it. All names
 * of files are relative to the folder that they run in. */
#pragma once

#include "compiler/pipeline.h"

#include <stdbool.h>

struct steps {
    struct pipeline *pipeline; /* which owns these two, and the names below */
    const struct step *front,
        *back; /* `front` stops soon after the failure's own errors; `back` may be NULL */
    GPtrArray *talkative; /* the arguments of `front` without that limit */
    GPtrArray *traced;    /* the same, with a trace written; or NULL */
    bool traces_back;  /* `back` runs after those too, since its messages name lines of the text */
    const char *input; /* that `front` reads, once, through fopen() */
    const char *preamble;          /* comes before the text in it */
    const char *placeholder;       /* a file that must exist, and may be empty; or NULL */
    const char *assembly, *module; /* what `back` reads and writes, if it assembles; else NULL */
    const char *outputs[2];        /* that `front` opens late, in this order; each may be NULL */
};

void steps_free(struct steps *steps);
