/* The engine chooses which edits to try, runs them on workers, and stores those that keep the failure.
 *
 * Its state is always a text that an oracle has seen fail as wanted. The long calls return early on a stop
 * request (base/stop.h). Every one of them ends: a step lowers the text's cost (syntax/word.h), or is undone
 * unless the steps after it do.
 */
#pragma once

#include "oracle/oracle.h"
#include "store/store.h"
#include "syntax/clang.h"
#include "syntax/lexer.h"

struct progress {
    int64_t tokens, probes;
    double seconds;
    const char *reducer;
};

struct engine_setup {
    struct store *store; /* with a current reduction that has a step */
    const struct failure *wanted;
    int workers;
    int repeats; /* runs that a candidate gets to show a failure that does not always happen */
    bool guard;  /* a step may not add to Clang's errors */
    void (*report)(const struct progress *progress); /* optional; called often */
};

struct state {
    GBytes *text;
    int64_t step;
    struct size size;
    char *flags; /* nvcc's, as a shell line; the engine only stores them */
};

/* Starts from the reduction's latest step. */
struct engine *engine_new(const struct engine_setup *setup);
void engine_free(struct engine *engine);
const struct state *engine_state(const struct engine *engine);
int64_t engine_probes(const struct engine *engine);

/* Takes over `oracle`. A cold probe of the whole text takes about `seconds`. */
void engine_use_oracle(struct engine *engine, struct oracle *oracle, double seconds);
bool engine_has_oracle(const struct engine *engine);
/* An oracle's hasty verdicts are confirmed from time to time. This tells whether one was wrong, as when a recursion
 * is merely deep. The state may then not fail at all, and nothing succeeds until there is another oracle. */
bool engine_misled(const struct engine *engine);
/* The text before `floor` is left alone from now on, and is the context of `clang` (optional, taken over). */
void engine_use_clang(struct engine *engine, struct clang *clang, size_t floor);
/* How much Clang checks, beyond the steps on a small text. Code that is invalid on the way mostly ends valid, since
 * what is wrong with it is not needed. So a reduction starts with the least. */
enum vigilance { GUARD_SMALL_TEXTS, GUARD_GUESSES, GUARD_ALL };
void engine_set_vigilance(struct engine *engine, enum vigilance vigilance);
struct clang *engine_clang(const struct engine *engine);

/* Whether the state after `edits` (optional) fails as wanted. If so, and there are edits, they are accepted. */
bool engine_try(struct engine *engine, const char *reducer, const GArray *edits);
void engine_return_to(struct engine *engine, int64_t step);
void engine_set_flags(struct engine *engine, const char *flags);

/* Deletes most of what the failure does not need. The user's own code begins at `own_code`. Its first guess takes
 * no probe of the whole text, so it can come first. Returns false if it finds that the text does not fail as
 * wanted. */
bool engine_prune(struct engine *engine, size_t own_code);
/* Where engine_prune() is not called: the sweep starts with this many bytes at the end (0: a usual window). */
void engine_note_own_code(struct engine *engine, size_t bytes);
/* Deletes from back to front until the text is small. */
void engine_sweep(struct engine *engine);
/* Runs every reducer until none makes progress. */
void engine_settle(struct engine *engine);
/* Removes or replaces names, strings and directives, but those in the set `public_words` (optional). Returns
 * false if it was stopped with some left that no probe has shown to be needed. */
bool engine_scrub(struct engine *engine, GHashTable *public_words, bool keep_names);
