/* Where in its input a failure says that it is. */
#pragma once

#include "compiler/outcome.h"

/* The line (int) of the `wanted` message in a tool's output, then those of the instantiations that
 * led to it, the innermost first. Only lines of the file `input` count. */
GArray *reported_lines(const struct outcome *wanted, const char *output, const char *input);
/* The line of the input that the end of the C++ which the front end wrote stands for; or 0. */
int last_generated_line(const char *generated);
