/* The compiles of NVRTC that have crashed inside a program. */
#pragma once

#include "compiler/request.h"

#include <stdbool.h>

/* Has the programs that are started from now on leave those in a folder; with NULL, no longer.
 * A compile that outlasts a `timeout` other than 0 ends its program. */
void catch_nvrtc_into(const char *folder, double timeout);
/* Sets the request's library, memory folder, files and words, which the caller frees, to those of
 * the first one there. Returns how many there are. */
unsigned take_caught(const char *folder, struct request *request);
