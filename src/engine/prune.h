#pragma once

#include "engine/trial.h"

/* Deletes what the text from the offset `roots` on seems not to need. `whole` is a reading of the present state.
 * If that cannot all go and `search` is set, deletes from the back up to the first part that must stay.
 * Returns the offset from which nothing unneeded is known to be left. */
size_t prune(struct engine *engine, const struct syntax *whole, size_t roots, bool search);
