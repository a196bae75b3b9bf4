/* One reduction, from the user's command to the result folder. */
#pragma once

#include "engine/engine.h"

struct options {
    GPtrArray *files; /* given before -- */
    GPtrArray *words; /* given after it */
    char *signature, *folder, *database, *nvcc;
    char *good_flags, *good_nvcc, *good, *run, *test;
    char **toolkits;
    int workers;    /* 0: as many as fit */
    double timeout; /* 0: the default */
    size_t memory;  /* likewise */
    gboolean no_snapshots, keep_names, keep_includes, allow_invalid, archive;
    void (*report)(const struct progress *progress);
};

/* Frees its strings. */
void options_release(struct options *options);

/* Each returns the exit status, and adds what it found to `summary`. */
int job_reduce(const struct options *options, json_t *summary);
/* Only identifies the failure, and asks Clang's opinion. */
int job_check(const struct options *options, json_t *summary);
/* Writes a result from the database alone: from a step (0: the latest), or from another crash that
 * was met. */
int job_export(const struct options *options, int64_t step, int64_t crash, json_t *summary);

/* Goes on with a reduction (0: the latest) from the database alone, or `only_checks` that it still
 * fails. */
int job_resume(const struct options *options, int64_t reduction, bool only_checks, json_t *summary);

/* The nvcc that a path names or holds. Fatal if there is none. */
char *toolkit_nvcc(const char *path);

/* A step (0: the latest) laid out as its files. With `origins`, each line with where it came from,
 * and each new name with the old. */
char *job_show(struct store *store, int64_t step, bool origins);
