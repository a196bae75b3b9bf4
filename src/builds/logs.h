/* Finds the nvcc commands that may have failed in what a build or a CI system printed. */
#pragma once

#include "compiler/command.h"

struct logged {
    struct command *command; /* NULL if it cannot be had */
    char *problem;           /* why not */
    char *name;              /* its source, or else what is known of it; may be NULL */
    bool failed;             /* the log says so; else only running it can tell */
    bool translated;         /* from Windows */
    bool lacks_words;        /* a command substitution is left out */
};

struct log {
    GPtrArray *commands; /* of struct logged */
    char *release;       /* of its nvcc, such as 12.4, if it says; or NULL */
};

/* Relative folders are sought in `homes`, the likeliest first. `maps` is as for map_paths(). */
struct log log_read(const char *text, const GPtrArray *homes, char **maps);
void log_release(struct log *log);
