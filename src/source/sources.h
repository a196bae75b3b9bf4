/* A unit of several files, not preprocessed: for failures that take more than one compile to show.
 */
#pragma once

#include "source/unit.h"

struct source {
    const char *path;
    const char *name; /* of its section */
    enum {
        SOURCE_HEADER,
        SOURCE_FORCED_HEADER /* the command puts it in front of each */,
        SOURCE_COMPILED
    } role;
    bool is_library; /* such a source must come before the others */
};

/* `sources` is a GArray of struct source. With `renamed`, each #include of one of them is made to
 * use its new name. The unit's `includes` are the lines that bring in anything else. */
bool unit_from_sources(struct unit *unit, const GArray *sources, bool renamed, GError **error);
/* repro.cu, repro2.cpp and so on: the name for the file at `index`, with the ending of `path`. */
char *neutral_file_name(guint index, const char *path);
