/* Inside the engine: bisection over a list of edits, of which any run at the end is expected to
 * make sense. */
#pragma once

#include "engine/trial.h"

/* The edits from an index on, as a list that a trial takes. One that lies in another is left out.
 */
GArray *edits_from(const GArray *edits, guint first);

struct search {
    const char *reducer;
    const GArray *edits;
    guint failing;      /* the edits from here on do not keep the failure */
    guint holding;      /* those from here on do */
    struct trial *held; /* that showed this, or NULL. The caller accepts or frees it. */
};

/* Narrows the two until they are neighbours or a stop is requested. The edit at `failing` must then
 * not be made. */
void search_narrow(struct engine *engine, struct search *search);
/* Accepts what has held, if the state is still the same, and frees it. Returns whether it was
 * accepted. */
bool search_accept(struct engine *engine, struct search *search);
