/* A guess: one set of edits that deletes all that the failure seems not to need.
 *
 * It starts from roots and places, and keeps what they name, directly or through what they name,
 * member by member. Where libclang has resolved a name, that decides. Elsewhere names are matched
 * by spelling and scope.
 */
#pragma once

#include "analysis/lessons.h"
#include "compiler/trace.h"
#include "syntax/links.h"

/* Which of the declarations of a name a guess keeps. */
enum caution {
    NAMED,       /* as TRACED, but operators and their like only where Clang links to them */
    TRACED,      /* of templates, only those that the trace shows in use */
    IN_SCOPE,    /* all that lookup can find */
    BY_SPELLING, /* all, with their bodies */
};

/* Positions are tokens. */
struct guess {
    enum caution caution;
    int roots;            /* all from here on stays as it is */
    int horizon;          /* what starts between here and the roots goes */
    const GArray *places; /* optional, of int: what is at each stays (see slice.h) */
    int lifted;           /* the statement here becomes a function (see slice.h); or NOWHERE */
    bool lifts_to_kernel;
    const char *ending; /* optional: a declaration in normal form that is added at the end */
    /* Optional, by node: the functions that keep their bodies (see calls.h), beside those that the
     * front end needs. */
    const bool *called;
    const struct lessons *lessons;
    const struct trace *trace; /* optional, from IN_SCOPE on */
    const struct links *links; /* optional */
};

/* One that keeps nothing yet. */
struct guess guess_init(const struct syntax *s, enum caution caution,
                        const struct lessons *lessons);
/* One edit for each declaration, body and statement that goes. `texts` keeps their strings. */
GArray *guess_edits(const struct syntax *s, const struct guess *guess, GStringChunk *texts);
