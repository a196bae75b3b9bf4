/* The folders that a log says its build was in. Parallel builds are in several at once. */
#pragma once

#include <glib.h>

struct log_folders {
    GPtrArray *open, *open_keys; /* those that were entered and not left */
    GPtrArray *others;           /* all that were named, and the homes */
    const GPtrArray *homes;
    char **maps;
};

/* See log_read(). */
struct log_folders log_folders_new(const GPtrArray *homes, char **maps);
void log_folders_release(struct log_folders *folders);
/* Give it each line that is no command. */
void log_folders_note(struct log_folders *folders, const char *line);
/* All that a command may have run in, the likeliest first: the open ones, then the others. */
GPtrArray *log_folders_list(const struct log_folders *folders);
