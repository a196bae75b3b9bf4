/* Runs a build, and sees each compiler that it starts. That is done with ptrace, so a script may
 * clear the environment or wrap the compiler as it likes. */
#pragma once

#include "builds/programs.h"

#include <sys/types.h>

/* One run of a compiler that no other compiler has started. */
struct compile {
    enum program_kind kind;
    pid_t id;
    char *directory;
    GPtrArray *words; /* its real program first */
    char **environment;
    double started; /* by clock_now() */
    int status;     /* once it ends: its exit status, or 128 + the signal */
    bool faulted;   /* one of its processes got a fatal signal for what it did */
    bool overdue;   /* it was ended for taking longer than the timeout */
};

/* The calls are made in a process of the watcher's own, and so can only leave files. */
struct watcher {
    /* Each second, and whether the build has been told to end. Optional. */
    void (*running)(const struct compile *compile, bool ending, void *data);
    /* Before the build learns of its end, so its files are still there. Returns whether there is
     * more to do, */
    bool (*ended)(const struct compile *compile, void *data);
    /* which is done in a fork. The rest of the build goes on meanwhile. */
    void (*attend)(const struct compile *compile, void *data);
    void *data;
    double timeout;    /* for each compile; 0: none */
    bool keeps_output; /* else its standard output goes to standard error */
};

/* `words` is a command, or one line for the shell. Returns its wait status. Call it before any
 * thread is started. */
int watch_build(const GPtrArray *words, const struct watcher *watcher);
/* Its words as a command of nvcc, which takes flags from an `environment` too; or NULL. */
struct command *compile_command(const struct compile *compile, char **environment);
