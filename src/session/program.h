#pragma once

#include "problem/problem.h"
#include "problem/result.h"

/* Makes a program that checks itself of a result that is device code alone. Returns false if that
 * cannot be done, or the program has a fault of its own. */
bool complete_program(const struct problem *problem, struct result *result);
