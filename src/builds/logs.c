#include "builds/logs.h"

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"

#include <string.h>

enum { LONGEST_COMMAND = 200000 };

static char *cleaned(const char *log)
{
    /* Padding, time stamps, prefixes of build tools, and continued lines. */
    static const char *const noise[] = {
        "(?<![ \\t])[ \\t]++$",
        "^(\\[?\\d{4}-\\d\\d-\\d\\d[T "
        "])?\\[?\\d\\d:\\d\\d:\\d\\d([.,]\\d+)?(Z|[+-]\\d\\d:?\\d\\d)?\\]? ?",
        "^(#\\d+ \\d+\\.\\d+ |\\[ *\\d+(%|/\\d+)\\] |\\+ )",
        "\\\\\\n",
    };
    g_autofree char *colourless = text_replace(log, "\\x1b\\[[0-9;?]*[A-Za-z]", "");
    char *text = text_replace(colourless, "\\r++\\n?", "\n");
    for (size_t i = 0; i < G_N_ELEMENTS(noise); i++) {
        g_autofree char *before = text;
        text = text_replace(before, noise[i], "");
    }
    return text;
}

static bool is_compile(const char *line)
{
    return strstr(line, "nvcc") && strlen(line) < LONGEST_COMMAND &&
           text_matches(line, "(\\A|[\\s/\"'])nvcc(_wrapper)?[\"']?\\s+[-@\\w\"'./]") &&
           !text_matches(line, "\\A\\s*nvcc +(error|fatal|warning)|\\A\\s*(--|#)");
}

/* Make names the target that failed. Its command is the one that writes it, or else the latest. */
static void blame(const char *line, json_t *seen, json_t *failing)
{
    g_autofree char *target =
        text_capture(line, "\\*\\*\\* \\[(?:.*: )?(.+?)\\] (?:Error|Segm|Abort|Killed)");
    size_t count = json_array_size(seen);
    for (size_t i = count; target && i-- > 0;) {
        if (strstr(json_get_text(json_array_get(seen, i), "line"),
                   strrchr(target, '/') ? strrchr(target, '/') + 1 : target)) {
            json_array_append(failing, json_array_get(seen, i));
            return;
        }
    }
    if (target && count > 0 && json_array_size(failing) == 0)
        json_array_append(failing, json_array_get(seen, count - 1));
}

json_t *commands_in_log(const char *log, const char *directory)
{
    g_autofree char *text = cleaned(log);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GPtrArray) folders = strings_new();
    g_autoptr(json_t) seen = json_array();
    json_t *failing = json_array();
    strings_add(folders, directory);
    for (char **line = lines; *line; line++) {
        const char *here = strings_at(folders, folders->len - 1);
        g_autofree char *entered =
            strstr(*line, "Entering directory")
                ? text_capture(*line, "Entering directory [`'‘\"]+(.*?)['’\"]+$")
                : NULL;
        if (entered) {
            g_ptr_array_add(folders, path_absolute(entered, here));
        } else if (strstr(*line, ": Leaving directory") && folders->len > 1) {
            g_ptr_array_remove_index(folders, folders->len - 1);
        } else if (is_compile(*line)) {
            bool after_failed = line > lines && g_str_has_prefix(line[-1], "FAILED: ");
            json_array_append_new(
                after_failed ? failing : seen,
                json_pack("{so so}", "line", json_text(*line), "directory", json_text(here)));
        } else if (strstr(*line, "*** [")) {
            blame(*line, seen, failing);
        }
    }
    /* A log of neither tool does not say which failed. */
    if (json_array_size(failing) == 0 &&
        !text_matches(text, "^FAILED: |^(g?make|ninja)(\\[\\d+\\])?: "))
        json_array_extend(failing, seen);
    return failing;
}
