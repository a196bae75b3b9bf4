#include "store/settings.h"

#include "base/text.h"

#include <string.h>

struct settings settings_new(void)
{
    return (struct settings){ "", strings_new(), strings_new(), strings_new(), strings_new() };
}

struct settings settings_copy(const struct settings *settings)
{
    return (struct settings){ settings->plan, g_ptr_array_ref(settings->flags),
                              g_ptr_array_ref(settings->control_flags),
                              g_ptr_array_ref(settings->includes),
                              g_ptr_array_ref(settings->witnesses) };
}

void settings_release(struct settings *settings)
{
    g_clear_pointer(&settings->flags, g_ptr_array_unref);
    g_clear_pointer(&settings->control_flags, g_ptr_array_unref);
    g_clear_pointer(&settings->includes, g_ptr_array_unref);
    g_clear_pointer(&settings->witnesses, g_ptr_array_unref);
}

void settings_replace(GPtrArray **member, GPtrArray *list)
{
    g_ptr_array_unref(*member);
    *member = list;
}

bool settings_equal(const struct settings *a, const struct settings *b)
{
    if (strcmp(a->plan, b->plan) != 0 || !strings_equal(a->witnesses, b->witnesses))
        return false;
    return strings_equal(a->flags, b->flags) && strings_equal(a->control_flags, b->control_flags) &&
           strings_equal(a->includes, b->includes);
}
