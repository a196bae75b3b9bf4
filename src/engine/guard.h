/* Code after the point of a crash is never checked by nvcc, and Clang cannot read a large text for
 * each step. So for a window at the end, it gets all that comes before as a context, which it
 * parses once. */
#pragma once

#include "engine/trial.h"

/* Has that context parsed while other work goes on. `whole` is a reading of the state. */
void guard_prepare(struct engine *engine, const struct syntax *whole, size_t from);
/* Between these, Clang judges the text from `from` on if it can, and the text before must stay. */
void guard_begin(struct engine *engine, const struct syntax *whole, size_t from);
void guard_end(struct engine *engine);
void guard_release(struct engine *engine);
