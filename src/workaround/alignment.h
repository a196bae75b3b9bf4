/* Where the tokens of a preprocessed unit are written in the user's files. Main thread only. */
#pragma once

#include "compiler/original.h"
#include "source/origins.h"
#include "syntax/syntax.h"
#include "workaround/written.h"

/* `s` is a reading of the unit that the `original` gave on the `tree`. It borrows all, and the tree
 * must be as it was then whenever it is asked. */
struct alignment *alignment_new(const struct syntax *s, const struct origins *origins,
                                const struct original *original, struct tree *tree);
void alignment_free(struct alignment *alignment);

/* NULL if the token is not found, as when ## has made it. */
const struct piece *alignment_find(struct alignment *alignment, int token);
