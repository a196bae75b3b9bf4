/* Many failed compiles in, one reduced report for each bug out. */
#pragma once

#include <glib.h>
#include <jansson.h>

struct triage_options {
    GPtrArray *inputs;
    GPtrArray *flags; /* for the .cu files of a folder */
    char *folder, *nvcc;
    char **toolkits, **host_compilers; /* that a log may name */
    char **sbatch_arguments;
    int cores;
    double job_seconds, timeout;
    size_t memory;
    gboolean slurm, submit_only, collect_only, no_patch;
};

/* Runs the batch and writes the folder. Returns the results (see docs/triage.md), or NULL after
 * only submitting. */
json_t *triage_run(const struct triage_options *options);
/* One sentence that counts the bugs and the jobs of each class. */
char *results_tally(const json_t *results);
/* One task of a Slurm array: does its share of a stage ("check" or "reduce"). */
void triage_task(const char *work, const char *stage, int index, int count);

/* Runs a compiler as if it were this process, and saves a job into `folder` if the compiler
 * crashes. */
int capture_run(const char *folder, char **command);
