/* Saves a compile as a job, in a folder that `cureduce triage` takes. A crash becomes a database.
 * A compile of which that is not known becomes a command, NAME.cureduce.json, with these members:
 * "name", "directory" and "words"; "failed"; and "copy", the words that compile its preprocessed
 * source, which lies beside it. */
#pragma once

#include "builds/watch.h"

#include <jansson.h>

#define DATABASE_ENDING ".cureduce.db"
#define COMMAND_ENDING ".cureduce.json"

/* Whether a compile that has ended is worth running again to see how it fails. */
bool compile_may_be_bug(const struct compile *compile);
/* Its command with its folder, as the words of a request. */
GPtrArray *compile_request(const struct compile *compile);

/* Runs it again in its environment, which this process takes on, with more `arguments` for
 * cureduce. Returns the summary, with "database" if that was saved; NULL after a stop request. */
json_t *save_crash(const char *folder, const struct compile *compile, const GPtrArray *arguments);
/* Both return the file's path, or NULL if it cannot be written. */
char *save_command(const char *folder, const struct compile *compile, bool failed);
/* The same with a copy of its source, so that it needs no tree. */
char *save_command_with_copy(const char *folder, const struct compile *compile, bool failed);
bool has_saved_command(const char *folder, const struct compile *compile);
/* Deletes what one of those two has written. */
void forget_command(const char *folder, const struct compile *compile);

/* Changes if one of the files does that a check has read. */
char *stamp_of(const json_t *check);
