/* Files and folders. A failure is fatal, with a message that names the file and the cause. */
#pragma once

#include <glib.h>
#include <stdbool.h>

GBytes *file_read(const char *path);
/* The same, or NULL if it cannot be read. */
char *file_contents(const char *path);
/* The strings of a file in which each ends in a NUL; none if it cannot be read. */
GPtrArray *file_strings(const char *path);
/* What an editor or a shell saved, as UTF-8 without a byte-order mark. "-" is standard input. */
char *file_read_text(const char *path);
/* Replaces the file in one step, so that a reader sees the old contents or the new. */
void file_replace(const char *path, const char *text, int mode);
/* Copies a file to a name that is free, readable by its owner only. Returns whether it could. */
bool file_copy(const char *from, const char *to);
/* Writes a scratch file, and the folders above it. */
void file_write(const char *folder, const char *name, const char *text, size_t size);
/* Makes a symbolic link in a scratch folder, and returns its path. */
char *file_link(const char *target, const char *folder, const char *name);
/* Writes it all, or returns false. */
bool descriptor_write(int descriptor, const char *data, size_t size);
bool file_exists(const char *path);
/* `path` as seen from `directory` (NULL: the current one), without `.` and `..`. A link is followed
 * only where `..` comes after it, since that leads to the parent of its target. */
char *path_absolute(const char *path, const char *directory);
/* The same with all links followed, as far as they exist. */
char *path_resolved(const char *path);
/* A file's name without its folder and its ending. */
char *path_stem(const char *path);
/* Whether a path is in a folder, with links followed as far as they exist. */
bool path_is_within(const char *path, const char *folder);
/* The paths of what is in a folder, in order, without hidden files. */
GPtrArray *folder_entries(const char *folder);
void folder_make(const char *path, int mode);
/* Removes what it can, and follows no link. */
void folder_remove(const char *path);

/* A new empty folder in this process's private scratch space, which goes when the process exits.
 * The first call also removes the scratch space of killed runs. Thread-safe. */
char *scratch_folder(void);

/* One that is removed at the end of its scope: g_autoptr(Scratch) folder = scratch_folder(); */
typedef char Scratch;
void scratch_remove(char *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_remove)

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
