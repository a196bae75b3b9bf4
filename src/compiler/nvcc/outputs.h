/* A flag that nvcc passes on can name a file that a tool writes: -Xlinker=-Map=app.map,
 * -Xcudafe=--list=a.lst. No list of such options would be whole, so no tool is given any file of
 * the user's there. */
#pragma once

#include <glib.h>

/* Nvcc's `flags`, in which each such file is one in `folder`: a copy, if it exists as seen from
 * `directory`. Objects and libraries stay as they are. */
GPtrArray *flags_sparing_files(const GPtrArray *flags, const char *directory, const char *folder);
/* The same for the words of a tool's own command. */
GPtrArray *words_sparing_files(const GPtrArray *words, const char *directory, const char *folder);
