/* Gathers the facts of a report that take no run of a compiler, and tells the privacy check where
 * each text among them comes from. */
#pragma once

#include "problem/problem.h"
#include "problem/result.h"
#include "report/facts.h"
#include "report/privacy.h"

struct facts *survey(const struct problem *problem, const struct result *result,
                     struct clearance *clearance);
/* The part of that for a recipe that runs a program. */
void survey_program(struct facts *facts, const struct problem *problem, const struct result *result,
                    struct clearance *clearance);
