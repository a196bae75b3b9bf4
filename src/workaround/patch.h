/* A patch in the making: treatments of one site after another, in an overlay of the user's tree.
 * Main thread only. */
#pragma once

#include "workaround/site.h"
#include "workaround/tree.h"

/* One amendment that the patch holds. */
struct hunk {
    const struct remedy *remedy;
    const char *path;               /* interned */
    uint32_t first_line, last_line; /* in the file as it was right afterwards */
    bool assumes, changes_strings;
};

struct patch {
    struct tree *tree;
    struct request request;    /* the user's, on the tree */
    struct original *original; /* of that */
    GArray *hunks;
    int workers;
    int refused; /* treatments that seemed to help, and were not shown to keep the meaning */
};

/* An empty one. NULL if the command can no longer be opened. `original` must outlive it. */
struct patch *patch_new(const struct original *original, int workers);
void patch_free(struct patch *patch);
typedef struct patch Patch;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Patch, patch_free)

/* What is asked about each treatment that has been made in the tree and keeps the meaning. Its
 * hunks are the last `count`. It is undone unless this returns true. */
typedef bool patch_judge(const struct patch *patch, guint count, void *data);

/* Tries the treatments of a site, which was seen in the `observation` on the tree as it is, and
 * keeps the first that the judge takes. Each gets the `comment`. Returns whether there is one. */
bool patch_site(struct patch *patch, const struct site *site, const struct observation *observation,
                const char *comment, patch_judge *judge, void *data);
