/* A build of several commands: compiles, libraries and a last link. One invocation stands for them
 * all. Its flags are those of every part, and its inputs are the sources and the files that are
 * only linked, in the order in which they are. So flags and sources are dropped, added and
 * reordered as for one command. */
#pragma once

#include <glib.h>
#include <jansson.h>

struct part {
    char *output;
    GPtrArray *fixed;  /* the flags that say what it makes */
    GPtrArray *flags;  /* those of the invocation that are for this part */
    GPtrArray *inputs; /* the invocation's, and the outputs of earlier parts */
};

/* An empty list, which owns its parts. */
GPtrArray *parts_new(void);
/* Adds one with empty lists. */
struct part *parts_add(GPtrArray *parts, const char *output);
/* A copy in which each input that is among `before` has the name at that index of `after`. */
GPtrArray *parts_renamed(const GPtrArray *parts, const GPtrArray *before, const GPtrArray *after);

/* The parts as they are run for these flags and inputs. A flag that no part has goes to each, and a
 * part without inputs is left out. All flags are in `flags`, but for the one that names the output.
 */
GPtrArray *parts_for(const GPtrArray *parts, const GPtrArray *flags, const GPtrArray *inputs);

json_t *parts_to_json(const GPtrArray *parts);
/* NULL if there are none. */
GPtrArray *parts_from_json(const json_t *json);
