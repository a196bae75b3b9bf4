/* Compilation databases. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct entry {
    char *file; /* as the database names it */
    char *directory;
    GPtrArray *words; /* or one shell line */
};

/* The entries of a compile_commands.json, or of that in a folder. `maps` is as for map_paths(). One
 * that cannot be read is fatal. */
GPtrArray *database_read(const char *path, char **maps);
/* Whether its compiler is nvcc. */
bool entry_runs_nvcc(const struct entry *entry);
/* The command for a file, with its folder, as the words of a request. It is fatal if there is
 * none. */
GPtrArray *database_command(const char *path, const char *file);
