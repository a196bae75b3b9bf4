/* Expands macros as the preprocessor most likely did, to learn where each token is written. It
 * knows no #if and no ##, and need not be right: what comes of it is checked. Main thread only. */
#pragma once

#include "workaround/written.h"

/* Finds the definitions in these files of the tree, which must not change while it is in use. */
struct macros *macros_new(struct tree *tree, const GPtrArray *paths);
void macros_free(struct macros *macros);

/* `expected` is the set of words that the preprocessor really gave. It tells which names are no
 * macros, and which of several definitions was in force. */
GArray *macros_expand(struct macros *macros, const GArray *pieces, GHashTable *expected);
