/* Where each spelling (syntax/spellings.h) of a text stands. */
#pragma once

#include "reducers/reducer.h"

struct places {
    char *spelling;
    GArray *all;    /* of struct edit */
    GArray *names;  /* those of them that lie in a name, not in a string or a directive */
    bool is_suffix; /* of a literal, as in 12_km. Its replacement must start with an underscore too.
                     */
};

/* Of struct places, in the order of their first use. `*taken` gets the set of their spellings. */
GPtrArray *places_by_spelling(const struct syntax *s, GHashTable **taken);
