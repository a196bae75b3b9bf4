/* Many failed compiles in, one reduced report for each bug out. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

struct triage_options {
    GPtrArray *inputs;
    GPtrArray *flags; /* for the .cu files of a folder */
    char *folder, *nvcc;
    char **toolkits, **host_compilers; /* that a log may name */
    char **sbatch_arguments;
    char **maps;  /* see builds/mapping.h */
    char **known; /* folders of result folders */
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
/* One that says what has become of a known bug that no job has shown. */
char *known_sentence(const json_t *bug);
/* Whether they have a bug that is not known, or a job that could not be checked. */
bool results_have_news(const json_t *results);
/* One task of a Slurm array: does its share of a stage ("check" or "reduce"). */
void triage_task(const char *work, const char *stage, int index, int count);

/* Runs a compiler or a build as if it were this process, and saves a job into a folder for each
 * compile that crashes or may hang. */
_Noreturn void capture_run(const char *into, char **command);
