/* The line of a user's file on which a word really stands. */
#pragma once

#include "source/origins.h"

/* A preprocessor puts all of a macro's call, and at times a line with those that a backslash joins
 * to it, on the first line. Returns the line of those that has `word`; or the first, if the word is
 * a macro's own or the file is gone. `files` keeps the files' lines: see lines_new(). */
uint32_t line_with_word(GHashTable *files, struct origin origin, const char *word);
GHashTable *lines_new(void);
