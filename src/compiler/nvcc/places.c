/* The front end writes what led to a message after it, and the host compiler before it:
 *
 *     a.ii(7): error: ...                              a.ii: In instantiation of ...
 *       detected during instantiation of ... at line 9   a.ii:9:3:   required from here
 *                                                      a.ii:7:5: error: ...
 */
#include "compiler/nvcc/places.h"

#include "base/text.h"
#include "compiler/nvcc/diagnosis.h"

#include <string.h>

static bool is_wanted(const struct outcome *wanted, const char *line)
{
    if (wanted->kind != OUTCOME_ERRORS)
        return !g_ascii_isspace(*line) && text_matches(line, "(?i)internal (compiler )?error");
    g_autofree char *kind = outcome_error_kind(line);
    return g_strcmp0(kind, wanted->message) == 0;
}

static void add_number(GArray *lines, const char *line, const char *pattern)
{
    g_autofree char *number = text_capture(line, pattern);
    if (number)
        g_array_append_vals(lines, &(int){ (int)g_ascii_strtoll(number, NULL, 10) }, 1);
}

GArray *reported_lines(const struct outcome *wanted, const char *output, const char *input)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(int));
    g_auto(GStrv) all = g_strsplit(output, "\n", -1);
    int found = 0, context = 0;
    for (; all[found] && !(strstr(all[found], input) && is_wanted(wanted, all[found])); found++)
        if (text_matches(all[found], "\\A\\S+: (In |At global)"))
            context = found;
    if (!all[found])
        return lines;
    add_number(lines, all[found], "\\A[^(:]+[(:](\\d+)");
    for (int i = context; i < found; i++)
        if (strstr(all[i], input))
            add_number(lines, all[i],
                       "\\A[^:]+:(\\d+):\\d+:  +(?:recursively )?(?:required|in .* expansion)");
    for (int i = found + 1; all[i] && (!*all[i] || g_ascii_isspace(*all[i])); i++)
        add_number(lines, all[i], "(?:instantiation|generation|processing) of .* at line (\\d+)");
    return lines;
}

int last_generated_line(const char *generated)
{
    const char *marker = g_strrstr(generated, "\n# ");
    if (!marker)
        return 0;
    int line = (int)g_ascii_strtoll(marker + strlen("\n# "), NULL, 10) - 1;
    for (const char *at = marker + 1; (at = strchr(at, '\n')); at++)
        line++;
    return line;
}
