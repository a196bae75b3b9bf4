/* An nvcc, and the conditions that it runs under for a whole reduction. Thread-safe. */
#pragma once

#include "compiler/nvcc/pipeline.h"
#include "compiler/outcome.h"

enum { WHOLE_RUN_SPIN_MS = 400 };

struct toolchain {
    const char *nvcc;
    char **environment;
    double timeout; /* for one whole run, in seconds */
    size_t memory;  /* for each process; fixed, since a cap changes the symptom */
};

/* A copy of `environment` that loads our library into the tools, with spin notes each `spin_ms` (0:
 * none), and that keeps temporary files in `folder`. */
char **watched_environment(char **environment, const char *folder, int spin_ms);

/* Runs nvcc -v on `arguments` in `directory`, cold. Stores its steps in `*pipeline` if that is
 * given. */
struct outcome *toolchain_run(const struct toolchain *toolchain, const GPtrArray *arguments,
                              const char *directory, const struct patience *patience,
                              struct pipeline **pipeline);
/* The steps that nvcc would run, or NULL if it refuses the arguments. */
struct pipeline *toolchain_plan(const struct toolchain *toolchain, const GPtrArray *arguments,
                                const char *directory);
/* The path of a program as nvcc would find it, or NULL. nvcc may be a script that is far from its
 * toolkit. */
char *toolchain_program(const struct toolchain *toolchain, const char *name);
/* Such as "13.0.88". */
char *toolchain_version(const struct toolchain *toolchain);
/* The first line of --version of the host compiler that a pipeline uses. */
char *toolchain_host_version(const struct toolchain *toolchain, const struct pipeline *pipeline);
