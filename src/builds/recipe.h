/* How a build made a program, as commands of nvcc: see compiler/parts.h. nvcc stands in for the
 * host compiler and the archiver. */
#pragma once

#include "builds/watch.h"

#include <jansson.h>

/* What a compile that has succeeded made, and from what; NULL if it is none that a program needs.
 */
json_t *step_of_compile(const struct compile *compile);
/* The parts of the program that `run` starts, from a list of such `steps`, in which other objects
 * are ignored. Adds to `words` the command that stands for them. */
GPtrArray *recipe_of_build(const json_t *steps, const char *run, GPtrArray *words, GError **error);
