#include "compiler/headers.h"

#include "base/files.h"
#include "base/text.h"

#include <string.h>

struct headers *headers_new(void)
{
    struct headers *headers = g_new(struct headers, 1);
    *headers = (struct headers){ strings_new(), string_set_new() };
    return headers;
}

void headers_free(struct headers *headers)
{
    g_ptr_array_unref(headers->folders);
    g_hash_table_unref(headers->files);
    g_free(headers);
}

bool headers_contain(const struct headers *headers, const char *path)
{
    g_autofree char *real = path_resolved(path);
    for (guint i = 0; i < headers->folders->len; i++) {
        const char *folder = strings_at(headers->folders, i);
        if (g_str_has_prefix(real, folder) && real[strlen(folder)] == '/')
            return true;
    }
    return g_hash_table_contains(headers->files, real);
}
