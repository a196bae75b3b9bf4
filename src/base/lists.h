/* Copies of GLib's containers. GLib's own calls for this are newer than the 2.56 of RHEL 8. */
#pragma once

#include <glib.h>
#include <string.h>

static inline void *copy_of(const void *data, size_t size)
{
    return memcpy(g_malloc(size), data, size);
}

static inline GArray *array_copy(const GArray *array)
{
    GArray *copy = g_array_new(FALSE, FALSE, g_array_get_element_size((GArray *)array));
    return g_array_append_vals(copy, array->data, array->len);
}

/* These two copy the pointers, not what they point to. */
static inline void list_extend(GPtrArray *list, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++)
        g_ptr_array_add(list, more->pdata[i]);
}

static inline GPtrArray *list_copy(const GPtrArray *list)
{
    GPtrArray *copy = g_ptr_array_sized_new(list->len);
    list_extend(copy, list);
    return copy;
}
