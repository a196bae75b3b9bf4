/* Who calls whom, and where the front end was when its trace ended. All is read from the trace
 * (compiler/trace.h), in which each instance of a function template is a function of its own.
 * Positions are tokens. */
#pragma once

#include "compiler/trace.h"
#include "syntax/syntax.h"

/* One step of a chain of calls. */
struct frame {
    int place;
    bool exact; /* if not, the call is at this place or later in the same function */
};

/* `s` must be a reading of the text that was traced, and outlive the calls. */
struct calls *calls_new(const struct syntax *s, const struct trace *trace);
void calls_free(struct calls *calls);

/* The furthest token that the trace tells of. */
int calls_furthest(const struct calls *calls);
/* The last one that it tells of. */
int calls_last_place(const struct calls *calls);
/* Whether the trace ends outside the function or declaration that was being read, as in a class
 * that this needed. */
bool calls_ended_elsewhere(const struct calls *calls);
/* What the front end was doing last, and what brought that about: a GArray of struct frame,
 * innermost first. */
GArray *calls_last_stack(const struct calls *calls);

/* Marks, by node, the functions that the code in a range leads to. */
void calls_mark_reached(const struct calls *calls, struct range code, bool *reached);

/* The functions (const struct node *) that the code from `roots` on leads to, each after one of its
 * callers. Those that kernels lead to come last, in the order of their distance from a kernel. */
GPtrArray *calls_in_order(struct calls *calls, int roots);
/* After that: the frames that lead from the roots to the function at a place, innermost first, with
 * that place. */
GArray *calls_path_to(const struct calls *calls, int place);
