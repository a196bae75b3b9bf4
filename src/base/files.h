/* Files and folders. A failure is fatal, with a message that names the file and the cause. */
#pragma once

#include <glib.h>
#include <stdbool.h>

GBytes *file_read(const char *path);
/* Replaces the file in one step, so that a reader sees the old contents or the new. */
void file_replace(const char *path, const char *text, int mode);
/* Writes a scratch file, and the folders above it. */
void file_write(const char *folder, const char *name, const char *text, size_t size);
bool file_exists(const char *path);
/* Whether a path is in a folder, with links followed as far as they exist. */
bool path_is_within(const char *path, const char *folder);
/* The paths of what is in a folder, in order, without hidden files. */
GPtrArray *folder_entries(const char *folder);
void folder_make(const char *path, int mode);
/* Removes what it can, and follows no link. */
void folder_remove(const char *path);

/* A new empty folder in this process's private scratch space, which goes when the process exits. The
 * first call also removes the scratch space of killed runs. Thread-safe. */
char *scratch_folder(void);

/* The path of a program or library that is installed with this one. */
char *companion_path(const char *name);

/* A quick 128-bit hash, in hexadecimal. */
char *bytes_hash(GBytes *bytes);
/* All texts are followed by a NUL that their size leaves out. */
static inline const char *bytes_text(GBytes *bytes)
{
    const char *text = g_bytes_get_data(bytes, NULL);
    return text ? text : "";
}
