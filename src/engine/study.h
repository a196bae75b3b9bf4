/* The study holds what is known of the whole of the present state. Each part is found when it is
 * first asked for, and lasts until study_forget() or until a part of another state is asked for. */
#pragma once

#include "analysis/calls.h"
#include "engine/prober.h"
#include "syntax/links.h"

struct study *study_new(const struct history *history, const struct guard *guard,
                        struct prober *prober);
void study_free(struct study *study);
/* Call it before the runner, Clang or floor changes. It also ends Clang's work on the links. */
void study_forget(struct study *study);

/* A reading from the floor on. */
const struct syntax *study_syntax(struct study *study);
/* The first token of the last `tail` bytes. */
int study_tail_start(struct study *study, size_t tail);

/* NULL if the runner gives none. It takes about one probe. */
const struct trace *study_trace(struct study *study);
/* NULL if there is no trace. */
struct calls *study_calls(struct study *study);
/* By node, whether the code in a range leads to it. There must be a trace. Free it. */
bool *study_called_from(struct study *study, struct range code);
/* The places (int) at which the front end crashed, which nothing need name; none if the trace does
 * not end so. Free it. */
GArray *study_crash_places(struct study *study);

/* Has Clang find the links while other work goes on, if there is a worker to spare. */
void study_start_links(struct study *study);
/* NULL if Clang gives none. It takes about two probes. */
const struct links *study_links(struct study *study);
/* The same, but NULL too if the text is large and they have not been waited for yet. */
const struct links *study_quick_links(struct study *study);

/* That of the guard's Clang, which there must be. */
struct opinion study_opinion(struct study *study);
