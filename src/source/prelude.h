/* The prelude: the section of a text that holds what the compiler puts in front of every source. A
 * reduction shrinks it with the rest, unless its plan leaves it alone. `source` is the text that
 * the reduction began with. */
#pragma once

#include "base/edit.h"

bool has_prelude(GBytes *text);
/* Whether a text has one that is still the source's, byte for byte. */
bool prelude_is_intact(GBytes *text, GBytes *source);
/* Whether it has one that is neither intact nor empty. */
bool prelude_has_remains(GBytes *text, GBytes *source);
/* Whether what is left of it still declares the source's names, so that the whole prelude can stand
 * for it. */
bool prelude_keeps_names(GBytes *text, GBytes *source);
/* The set of the words (syntax/word.h) in it. */
GHashTable *prelude_words(GBytes *text);

/* The edit that puts the source's prelude back. With `keeps_renamed`, the declarations of the
 * present one that have other names by now follow it. `strings` keeps the edit's text. */
GArray *prelude_restoring(GBytes *text, GBytes *source, bool keeps_renamed, GStringChunk *strings);
