/* ptxas ends several bugs with one message and one stack. If more than one kernel fails like that,
 * only its name tells the one that fails first from the others. So a flag holds ptxas to that
 * kernel until the others are gone. */
#pragma once

#include "compiler/compiler.h"

/* ptxas's own flag for that, or NULL if there is no need. The `pipeline` ended in the `failure` in
 * `directory`. */
char *ptxas_pin(const struct pipeline *pipeline, const char *directory,
                const struct outcome *failure, const struct conditions *conditions);
