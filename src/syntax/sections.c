#include "syntax/sections.h"

#include "base/files.h"

#include <string.h>

void section_open(GString *text, const char *name)
{
    g_string_append_printf(text, "\n" BOUNDARY_MARK "%s\n", name);
}

static void release_section(void *section)
{
    g_free(((struct section *)section)->name);
}

GArray *sections_of(GBytes *text)
{
    static const char opening[] = "\n" BOUNDARY_MARK;
    const char *base = bytes_text(text);
    GArray *sections = g_array_new(FALSE, FALSE, sizeof(struct section));
    g_array_set_clear_func(sections, release_section);
    for (const char *at = strstr(base, opening), *next; at; at = next) {
        const char *name = at + strlen(opening), *newline = strchrnul(name, '\n'),
                   *start = newline + (*newline != 0);
        next = strstr(start, opening);
        struct section section = { g_strndup(name, (size_t)(newline - name)), (size_t)(at - base),
                                   (size_t)(start - base),
                                   next ? (size_t)(next - base) : g_bytes_get_size(text) };
        g_array_append_val(sections, section);
    }
    return sections;
}

char *section_text(GBytes *text, const struct section *section)
{
    return g_strndup(bytes_text(text) + section->start, section->end - section->start);
}

size_t prelude_end(GBytes *text)
{
    if (!g_str_has_prefix(bytes_text(text), "\n" BOUNDARY_MARK SECTION_PRELUDE "\n"))
        return 0;
    g_autoptr(GArray) sections = sections_of(text);
    return sections_at(sections, 0)->end;
}
