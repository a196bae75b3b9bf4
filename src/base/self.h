/* Another cureduce, for work whose failure must not be ours. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* Runs it on `arguments`, which hold --json, and returns its summary; NULL after a stop request. */
json_t *ask_cureduce(const GPtrArray *arguments, const char *directory, double seconds);
