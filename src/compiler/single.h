/* What compilers share that are given one source, and have no prelude to preprocess. Thread-safe
 * but for the making of units. */
#pragma once

#include "compiler/compiler.h"

/* What a preprocessor's command writes with -o, or NULL. */
GBytes *preprocessed_by(const GPtrArray *command, const char *directory,
                        const struct conditions *conditions);
/* The absolute paths of the headers that such a text (optional, taken over) is from, the last
 * first. */
GPtrArray *headers_of_preprocessed(GBytes *text, const char *directory);
/* A subject of such a text, under `name` and with these flags, which it both takes over. It has the
 * original's control. NULL if there is no text. */
struct subject *subject_of_preprocessed(const struct original *original, GBytes *text,
                                        const char *name, GPtrArray *flags, unsigned options);
/* The text of that unit. */
GBytes *normal_of_preprocessed(GBytes *text, const char *name);

/* A pipeline of one tool. Takes over `arguments`. */
struct pipeline *pipeline_of_tool(const char *tool, GPtrArray *arguments);
/* The steps of that, which reads `input`. Takes over `pipeline`. */
struct steps *steps_of_tool(struct pipeline *pipeline, const char *input, const char *preamble);

/* Takes the request's control and the command's one source, and refuses what needs a whole build.
 */
bool single_complete(struct original *original, const char *compiler_name, GError **error);
