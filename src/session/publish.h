/* Writes a result's folder. */
#pragma once

#include "problem/result.h"
#include "report/facts.h"
#include "session/origins.h"
#include "session/reduction.h"

struct publication {
    char *folder;
    struct facts *facts;
    struct provenance *provenance; /* NULL for a long result */
    GPtrArray *kept;               /* what it holds of the user's */
};

/* It is written as soon as it can be, and again with the extras. `original` is optional. */
struct publication *publish(struct reduction *reduction, const struct result *result,
                            const struct original *original, const struct options *options,
                            GError **error);
void publication_free(struct publication *publication);
typedef struct publication Publication;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Publication, publication_free)
