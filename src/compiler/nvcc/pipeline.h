/* The tools that nvcc runs, as it prints them under -v or -dryrun. Their order and flags differ
 * between releases, so they are always read and never assumed. */
#pragma once

#include "compiler/outcome.h"

#include <glib.h>
#include <stdbool.h>

/* Whether a tool's name is one of those that work on a single text, and so can be run without nvcc.
 */
bool tool_runs_alone(const char *tool);

struct step {
    char *tool;           /* cudafe++, cicc, ptxas, nvlink, ..., or TOOL_HOST */
    GPtrArray *arguments; /* the program first */
};

struct pipeline {
    GPtrArray *steps;
    GPtrArray *variables; /* NAME=value, set by nvcc for the tools */
};

struct pipeline *pipeline_parse(const char *output);
/* That of a tool that is run without nvcc. */
struct pipeline *pipeline_of_one(const char *program, const GPtrArray *arguments);
void pipeline_free(struct pipeline *pipeline);
typedef struct pipeline Pipeline;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pipeline, pipeline_free)

/* `output` without the lines that -v added. */
char *pipeline_strip(const char *output);
/* The last step, which is the one that failed if nvcc did; NULL if there is none. */
const struct step *pipeline_last(const struct pipeline *pipeline);
/* The nearest step of `tool` at or before `from`, or NULL. */
const struct step *pipeline_back_to(const struct pipeline *pipeline, const struct step *from,
                                    const char *tool);
/* Takes an environment, and returns it with nvcc's variables set. */
char **pipeline_environment(const struct pipeline *pipeline, char **environment);

/* The value of `option`, whether it follows a space or =; or NULL. */
const char *step_value(const struct step *step, const char *option);
/* The preprocessed file that cudafe++ or cicc reads, or the PTX file of ptxas; or NULL. */
const char *step_input(const struct step *step);
