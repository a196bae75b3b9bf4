#include "base/share.h"

#include "base/files.h"

#define ENV_SHARE "CUREDUCE_SHARE"

void share_announce(struct share share)
{
    static char *path;
    if (!path) {
        g_autofree char *folder = scratch_folder();
        path = g_build_filename(folder, "share", NULL);
        g_setenv(ENV_SHARE, path, TRUE);
    }
    g_autofree char *text = g_strdup_printf("%d %zu\n", share.cores, share.memory);
    file_replace(path, text, 0600);
}

struct share share_granted(void)
{
    const char *path = g_getenv(ENV_SHARE);
    g_autofree char *text = path ? file_contents(path) : NULL;
    if (!text)
        return (struct share){ 0 };
    char *rest;
    int cores = (int)g_ascii_strtoll(text, &rest, 10);
    return (struct share){ cores, g_ascii_strtoull(rest, NULL, 10) };
}
