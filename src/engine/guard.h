/* The guard keeps valid code valid: no step may add to Clang's errors, or bring a new kind. The
 * failing tool cannot see to that, since it reads nothing after its crash.
 *
 * Clang is too slow to read a large text for each probe, so only small ones are guarded, and
 * windows. For a window at the end of a large text, a second Clang gets all that comes before as a
 * context, which it parses once.
 *
 *     guard_use_clang  { guard_prepare_window | guard_enter_window  guard_leave_window
 *                      | guard_drop_window }
 *
 * No probe may be under way during any of those. Main thread only, but for check_passes(). */
#pragma once

#include "engine/history.h"
#include "syntax/clang.h"

/* One that is not `enabled` checks nothing, and only holds the Clang that others ask. */
struct guard *guard_new(const struct history *history, bool enabled, int workers);
void guard_free(struct guard *guard);

/* Takes over `clang` (optional), whose context is the text before the history's floor. */
void guard_use_clang(struct guard *guard, struct clang *clang);
/* That one, or NULL. */
struct clang *guard_clang(const struct guard *guard);
/* A Clang that reads the state from the offset `from` on, and quickly; or NULL. */
struct clang *guard_quick_clang(const struct guard *guard, size_t from);

void guard_set_vigilance(struct guard *guard, enum vigilance vigilance);
bool guard_checks_guesses(const struct guard *guard);

/* Probes are checked against Clang's opinion of the state, and not at all while there is none. This
 * gets one if it is missing and Clang is quick enough. */
void guard_consult(struct guard *guard);
/* The state has changed. `opinion` is Clang's of the new one, or NULL. */
void guard_note_state(struct guard *guard, const struct opinion *opinion);

/* All that a worker needs to check one text. */
struct check {
    struct clang *clang;
    size_t from;            /* where the text begins that it reads */
    struct opinion allowed; /* at worst. If this is not known, there is nothing to check. */
};

/* That for a text of this many bytes which is made from the state. */
struct check guard_check_for(struct guard *guard, size_t bytes);
/* Asks Clang, and sets `*opinion` to its answer. Thread-safe. */
bool check_passes(const struct check *check, const struct draft *draft, struct opinion *opinion);

/* Has the context of a window parsed while other work goes on. `whole` is a reading of the state,
 * and the window begins at the offset `from`. */
void guard_prepare_window(struct guard *guard, const struct syntax *whole, size_t from);
/* Between these two, Clang judges only the window if it can, and the text before it must stay. */
void guard_enter_window(struct guard *guard, const struct syntax *whole, size_t from);
void guard_leave_window(struct guard *guard);
/* Frees the latest window's context, which is otherwise kept for the next. */
void guard_drop_window(struct guard *guard);
