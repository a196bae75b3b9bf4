#include "base/files.h"

#include "base/message.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#define SCRATCH_PREFIX "cureduce-scratch-"

static char *scratch;

GBytes *file_read(const char *path)
{
    char *text;
    gsize size;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &text, &size, &error))
        die("%s", error->message);
    return g_bytes_new_take(text, size);
}

void file_replace(const char *path, const char *text, int mode)
{
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, mode, &error))
        die("%s", error->message);
}

void file_write(const char *folder, const char *name, const char *text, size_t size)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    folder_make(parent, 0700);
    FILE *file = fopen(path, "we");
    if (!file || fwrite(text, 1, size, file) != size || fclose(file) != 0)
        die("cannot write %s: %s", path, strerror(errno));
}

bool file_exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static char *resolve(const char *path)
{
    char *real = realpath(path, NULL);
    if (real || strcmp(path, ".") == 0)
        return real ? real : g_strdup(path);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *parent = g_path_get_dirname(absolute);
    g_autofree char *real_parent = resolve(parent);
    return g_build_filename(real_parent, strrchr(absolute, '/') + 1, NULL);
}

bool path_is_within(const char *path, const char *folder)
{
    g_autofree char *inner = resolve(path);
    g_autofree char *outer = resolve(folder);
    return g_str_has_prefix(inner, outer) && (inner[strlen(outer)] == '/' || strcmp(outer, "/") == 0);
}

GPtrArray *folder_entries(const char *folder)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &error);
    if (!listing)
        die("%s", error->message);
    GPtrArray *entries = strings_new();
    for (const char *name; (name = g_dir_read_name(listing));)
        if (*name != '.')
            g_ptr_array_add(entries, g_build_filename(folder, name, NULL));
    strings_sort(entries);
    return entries;
}

void folder_make(const char *path, int mode)
{
    if (g_mkdir_with_parents(path, mode) != 0)
        die("cannot create the folder %s: %s", path, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/* A run holds a lock on the file `alive` in its scratch space, so a free lock means a dead run. */
static void remove_abandoned_scratch(void)
{
    g_autoptr(GDir) entries = g_dir_open(g_get_tmp_dir(), 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), name, NULL);
        g_autofree char *alive = g_build_filename(path, "alive", NULL);
        struct stat status;
        if (!g_str_has_prefix(name, SCRATCH_PREFIX) || lstat(path, &status) != 0 || status.st_uid != geteuid())
            continue;
        int lock = open(alive, O_RDWR | O_CLOEXEC);
        if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0)
            folder_remove(path);
        if (lock >= 0)
            close(lock);
    }
}

static void remove_scratch(void)
{
    folder_remove(scratch);
}

static void *create_scratch(void *unused)
{
    remove_abandoned_scratch();
    g_autofree char *parent = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    if (text_matches(parent, "[\"$`\\\\,]"))
        die("nvcc cannot work in %s, whose name holds one of \" $ ` \\ and the comma. Set TMPDIR.", parent);
    scratch = g_build_filename(parent, SCRATCH_PREFIX "XXXXXX", NULL);
    if (!g_mkdtemp(scratch))
        die("cannot create a scratch folder in %s: %s. Set TMPDIR.", parent, strerror(errno));
    atexit(remove_scratch);
    g_autofree char *locking = g_build_filename(scratch, "locking", NULL);
    g_autofree char *alive = g_build_filename(scratch, "alive", NULL);
    int lock = open(locking, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock >= 0 && flock(lock, LOCK_EX) == 0)
        rename(locking, alive);
    return unused;
}

char *scratch_folder(void)
{
    static GOnce once = G_ONCE_INIT;
    static int count;
    g_once(&once, create_scratch, NULL);
    char *path = g_strdup_printf("%s/%d", scratch, g_atomic_int_add(&count, 1));
    folder_make(path, 0700);
    return path;
}

char *companion_path(const char *name)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    if (!self)
        die("cannot read /proc/self/exe. Is /proc mounted?");
    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *built = g_build_filename(folder, name, NULL);
    char *path =
        file_exists(built) ? g_strdup(built) : g_build_filename(folder, COMPANIONS_FROM_BINDIR, name, NULL);
    if (!file_exists(path))
        die("%s is missing. Install cureduce again.", path);
    return path;
}

char *bytes_hash(GBytes *bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes_text(bytes), g_bytes_get_size(bytes));
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", hash.high64, hash.low64);
}
