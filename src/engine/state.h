/* What an engine is given, and what it tells. */
#pragma once

#include "predicate/predicate.h"
#include "store/store.h"
#include "syntax/lexer.h"

struct progress {
    int64_t tokens, probes;
    double seconds;
    const char *reducer;
};

struct engine_setup {
    struct store *store; /* with a current reduction that has a step */
    const struct predicate *predicate;
    int workers;
    bool guard;                                      /* a step may not add to Clang's errors */
    void (*report)(const struct progress *progress); /* optional; called often */
};

struct state {
    GBytes *text;
    int64_t step;
    struct size size;
    struct settings settings; /* the engine only stores them */
};

/* How much Clang checks, beyond the steps on a small text. Code that is invalid on the way mostly
 * ends valid, since what is wrong with it is not needed. So a reduction starts with the least. */
enum vigilance { GUARD_SMALL_TEXTS, GUARD_GUESSES, GUARD_ALL };
