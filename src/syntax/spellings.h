/* Spellings: the runs of letters and digits in a text, wherever they stand. One name of the user's
 * can be a token, or lie in a directive, in inline assembly or in a literal's suffix. */
#pragma once

#include "syntax/lexer.h"

/* Bytes of a text. */
struct spelling {
    const char *start;
    size_t length;
};

/* The first one from `at` up to `end`; its `start` is NULL if there is none. It begins with no
 * digit, so a number is none, and `12_km` has `_km`. The letter after a backslash belongs to none.
 * Thread-safe. */
struct spelling spelling_next(const char *at, const char *end);

/* Adds each of them to a set that owns its strings. Thread-safe. */
void spellings_gather(GHashTable *set, const char *at, const char *end);

/* Calls `take` for each spelling in the token that a lexer has just returned, unless the language
 * itself gives that: a keyword, a directive's name, a literal's prefix, or what follows a dot in
 * PTX. */
void spellings_of_token(const struct lexer *lexer, const struct word *word,
                        void (*take)(struct spelling, const struct word *, void *), void *data);

/* Whether it is of the kind that scrubbing gives: a, T, v12, hidden_3, _a. */
bool spelling_is_neutral(const char *spelling);
