/* Inside the engine: what is known of the whole of the present state. Each part is found when it is
 * first asked for, and lasts until one of these is called on another state. */
#pragma once

#include "analysis/calls.h"
#include "engine/trial.h"
#include "syntax/links.h"

/* A reading from the floor on. */
const struct syntax *study_syntax(struct engine *engine);
/* NULL if the runner gives none. It takes about one probe. */
const struct trace *study_trace(struct engine *engine);
/* NULL if there is no trace. */
struct calls *study_calls(struct engine *engine);

/* Has Clang find the links while other work goes on, if there is a worker to spare. */
void study_start_links(struct engine *engine);
/* NULL if Clang gives none. It takes about two probes. */
const struct links *study_links(struct engine *engine);
/* The same, but NULL too if the text is large and they have not been waited for yet. */
const struct links *study_quick_links(struct engine *engine);

/* Clang's, which there must be. */
struct opinion study_opinion(struct engine *engine);

/* Call it before the engine's runner, Clang or floor changes. */
void study_forget(struct engine *engine);
