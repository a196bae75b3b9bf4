/* Runs the program that a build made. Thread-safe. */
#pragma once

#include "compiler/compiler.h"

struct program_run {
    const char *line;         /* a shell command */
    const char *signature;    /* the output that counts, or NULL */
    const GPtrArray *wrapper; /* words to put before it, or NULL */
    const struct conditions *conditions;
    const struct patience *patience; /* NULL: the whole time limit */
};

/* `folder` holds the program, and the compilers said `build_output` of it. */
struct outcome *program_run(const struct program_run *how, const char *folder,
                            const char *build_output);
