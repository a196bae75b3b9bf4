/* The summary: one JSON object about a session, for the user's programs. */
#pragma once

#include "session/publish.h"

void summarize_failure(json_t *summary, const struct outcome *failure,
                       const struct toolkit *toolkit);
/* What the original reads. */
void summarize_files(json_t *summary, const struct original *original);
/* For a reduction that has only been seen to fail. */
void summarize_saved(json_t *summary, const struct reduction *reduction);
/* Says in a line what was written, too. */
void summarize_result(json_t *summary, const struct reduction *reduction,
                      const struct result *result, const struct publication *publication,
                      double seconds);
