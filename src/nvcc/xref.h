/* The front end's cross-reference listing (--xref), which tells what a run really instantiated and used. It misses
 * what is only tested for, in a requirement or a decltype, so it guides guesses and proves nothing. */
#pragma once

#include <glib.h>

enum evidence {
    WAS_DEDUCED = 1 << 0,      /* a template whose arguments were found at least once */
    WAS_INSTANTIATED = 1 << 1, /* with its body */
    WAS_REFERENCED = 1 << 2,
};

/* Maps the offset in `text` of each declared name, plus one, to its evidence. The tool read `skipped_lines`
 * before `text`. */
GHashTable *xref_read(const char *listing, GBytes *text, int skipped_lines);
