/* What the files share that make a job's unit and recipe: intake.c and subject_*.c. */
#pragma once

#include "job/work.h"

/* A file's name without its folder and its ending. */
char *stem_of(const char *path);
struct command *parse_or_die(const GPtrArray *words, const char *directory);
/* These take over their lists and the unit. */
void set_invocation(struct invocation *invocation, const char *program, bool is_nvcc,
                    GPtrArray *flags, GPtrArray *inputs);
void set_unit(struct job *job, struct unit unit);
/* Sets the control that is the build with another nvcc or more flags, if one was asked for. */
void derive_control(struct job *job);
