/* Bisection over a list of edits, of which those from any index on are expected to make sense. */
#pragma once

#include "engine/prober.h"

/* The edits from an index on, as a list that a probe takes, without those that lie in others. */
GArray *edits_from(const GArray *edits, guint first);

struct search {
    const char *reducer;
    const GArray *edits;
    guint failing;      /* the edits from here on do not keep the failure */
    guint holding;      /* those from here on do */
    struct probe *held; /* that showed this, or NULL. search_accept() must follow. */
};

/* Narrows the two until they are neighbours or a stop is requested. The edit at `failing` must then
 * not be made. No probe may be under way. */
void search_narrow(struct search *search, struct prober *prober);
/* Accepts what has held, if the state is still the same, and frees it. Returns whether it was
 * accepted. */
bool search_accept(struct search *search, struct prober *prober);
