/* The user's files as a patch leaves them. Those that it changes are kept in an overlay, a folder
 * from which the preloaded library serves them to the compiler. The real ones are only read. Each
 * path is absolute, with its links followed. */
#pragma once

#include <glib.h>

struct tree *tree_new(void);
void tree_free(struct tree *tree);
typedef struct tree Tree;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

/* For `overlay` in struct request. */
const char *tree_overlay(const struct tree *tree);
/* Empty if there is no such file. It lasts until that file is set. */
GBytes *tree_text(struct tree *tree, const char *path);
void tree_set(struct tree *tree, const char *path, GBytes *text);

/* The deepest folder that holds `start` and all changed files. */
char *tree_root(const struct tree *tree, const char *start);
/* What `patch -p1` takes in such a folder; NULL if diff fails. */
char *tree_difference(const struct tree *tree, const char *root);
