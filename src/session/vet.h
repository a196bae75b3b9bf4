/* Decides whether what was observed is a bug of the compiler's, and the one that the user asks
 * about. */
#pragma once

#include "problem/problem.h"

bool vet(const struct observation *observation, GError **error);

/* Clang's word on a mistake in the user's own code, in whole lines; or NULL if it finds none. */
char *mistake_in_source(const struct problem *problem, const char **verdict);
