/* The shell command of --run, without what is private in it. */
#pragma once

#include <glib.h>

/* It runs PROGRAM_NAME in place of `output` (NULL: a.out). NULL if it does not run that. */
char *run_renamed(const char *run, const char *output, GError **error);
/* It names files beside repro.sh in place of the user's own. Adds those to `paths`, and their
 * stand-ins to `names`.
 */
char *run_portable(const char *run, GPtrArray *paths, GPtrArray *names);
