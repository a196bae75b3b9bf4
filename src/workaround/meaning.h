/* The checks that a patch keeps the meaning. Main thread only. */
#pragma once

#include "workaround/site.h"

/* `amended` is the unit that the files give with a treatment carried to them IN_CHECK. Returns
 * whether it has each change as it was meant, and libclang has seen each assumption hold and none
 * fail. */
bool meaning_is_kept(const struct site *site, const struct treatment *treatment, GBytes *amended);

enum likeness { CODE_UNKNOWN, CODE_SAME, CODE_OTHER };

/* Compares the machine code of two originals under a variation that compiles both. */
enum likeness compare_code(const struct original *before, const struct original *after,
                           const struct variation *variation, int workers);
