/* A failure's identity: what must stay the same through a reduction. Thread-safe. */
#pragma once

#include "base/process.h"
#include "preload/protocol.h"

#include <jansson.h>

#define STACK_OVERFLOW "stack overflow"

enum failure_kind {
    FAILURE_NONE,
    FAILURE_ERRORS,   /* ordinary errors only */
    FAILURE_INTERNAL, /* an assertion or an internal error */
    FAILURE_SIGNAL,
    FAILURE_HANG,
    FAILURE_MEMORY, /* out of memory, or of stack: then the message is STACK_OVERFLOW */
    FAILURE_RUN,    /* the program that was built fails */
    FAILURE_SCRIPT, /* the user's script says so */
    /* No verdict on the input: */
    FAILURE_ENVIRONMENT, /* a kill from outside, a full disk, a broken toolkit */
    FAILURE_CANCELLED,
};

struct failure {
    enum failure_kind kind;
    char *tool;
    char *message; /* without paths, temporary names and input line numbers; may be "" */
    int number;    /* the signal, or the program's exit status */
    int frame_count;
    uint64_t frames[NOTE_FRAMES]; /* offsets in the tool, innermost first */
    GPtrArray *errors;            /* the kinds of ordinary error that came with it */
    int error_count;
    char *output; /* as a user would have seen it */
};

/* Reads a run of `tool`, or of nvcc -v if that is NULL. */
struct failure *failure_read(const struct run *run, const char *tool);
struct failure *failure_new(enum failure_kind kind, const char *tool, const char *message);
void failure_free(struct failure *failure);
typedef struct failure Failure;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Failure, failure_free)

/* Whether `found` is the `wanted` failure, with no kind of ordinary error that `wanted` lacks. */
bool failure_same(const struct failure *wanted, const struct failure *found);
/* Whether `found` has such a kind of error. */
bool failure_has_other_errors(const struct failure *wanted, const struct failure *found);
/* Whether it is the compiler's fault on the face of it. */
bool failure_is_crash(const struct failure *failure);
/* Whether it is a hang or runaway memory, which are known by where the tool spins. */
bool failure_is_runaway(const struct failure *failure);
/* Whether it is the stack that runs out. */
bool failure_is_overflow(const struct failure *failure);
/* Whether its identity is particular enough that another bug is unlikely to share it. */
bool failure_is_telling(const struct failure *failure);
/* Whether the last two stack samples in a running tool's output show the `wanted` hang or runaway. */
bool failure_spins_alike(const struct failure *wanted, const char *output);
/* The kind of the ordinary error on a line, with names left out; or NULL. */
char *failure_error_kind(const char *line);

/* How many of its ordinary errors are the front end's. */
int failure_front_errors(const struct failure *failure);

/* One line for people. */
char *failure_title(const struct failure *failure);
/* Equal for equal identities on one toolkit, but for hangs and runaways, whose frames vary. */
char *failure_key(const struct failure *failure);
/* All but the output. */
json_t *failure_to_json(const struct failure *failure);
struct failure *failure_from_json(const json_t *json);
