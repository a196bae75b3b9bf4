#pragma once

#include <glib.h>

/* Lays out a part of a text in normal form for people: indented, one statement a line. The tokens
 * stay the same. If `origins` is given, it gets for each line the offset (a size_t) of its first
 * token in `text`. */
char *layout(GBytes *text, size_t start, size_t end, GArray *origins);
