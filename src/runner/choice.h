/* The runners of a problem, and single questions to them. Thread-safe. */
#pragma once

#include "problem/problem.h"
#include "runner/runner.h"

/* The fastest first. */
enum runner_kind {
    RUNNER_SNAPSHOTS,
    RUNNER_REPLAY,
    RUNNER_OBJECTS, /* cold, but only changed sources are compiled */
    RUNNER_COLD,
};

struct manner {
    enum runner_kind kind;
    enum form form; /* of a cold run */
    bool patient;   /* a replay waits for memory or the stack to run out */
};

static inline bool manner_replays(struct manner manner)
{
    return manner.kind <= RUNNER_REPLAY;
}

/* Each is NULL if the flags do not allow that manner. `problem` must outlive it. */

/* The build alone. That of a kernel launch has its control in it, and always replays. */
struct runner *build_runner(const struct problem *problem, const struct settings *settings,
                            struct manner manner);
struct runner *control_runner(const struct problem *problem, const struct settings *settings,
                              struct manner manner);
/* The build with the change that a witness (store/settings.h) stands for, cold. */
struct runner *witness_runner(const struct problem *problem, const struct settings *settings,
                              const char *witness, enum form form);
/* The build, held by the control and the witnesses. */
struct runner *problem_runner(const struct problem *problem, const struct settings *settings,
                              struct manner manner);

/* One run on a text, with the whole time limit. */
struct outcome *runner_ask(struct runner *runner, const struct problem *problem, GBytes *text);
/* As many as the predicate wants. Takes over `runner`; without one the verdict is VERDICT_ERRORS.
 */
enum verdict verdict_on(struct runner *runner, const struct problem *problem, GBytes *text);
