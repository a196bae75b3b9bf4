/* repro.sh */
#include "report/report.h"

#include "base/json.h"
#include "base/text.h"

/* The program is a variable, so that another release can be tried. */
static void add_command(GString *script, const json_t *report, const char *key, const char *prefix,
                        const char *variable)
{
    g_autoptr(GPtrArray) words = json_get_strings(report, key);
    g_autofree char *program = g_strdup(strings_at(words, 0));
    g_ptr_array_remove_index(words, 0);
    g_autofree char *safe = text_replace(program, "[^\\w+.-]", "_");
    g_autofree char *bare = text_replace(program, "[^A-Za-z]", "");
    g_autofree char *own = g_ascii_strup(bare, -1);
    g_autofree char *arguments = strings_to_shell(words);
    g_string_append_printf(script, "%s\"${%s:-%s}\" %s \"$@\"", prefix, variable ? variable : own,
                           safe, arguments);
    if (json_object_get(report, "run"))
        g_string_append_printf(script, " && (\n%s\n)", json_get_text(report, "run"));
    g_string_append_c(script, '\n');
}

char *report_script(const json_t *report)
{
    GString *script = g_string_new("#!/bin/sh\n# Shows the failure that report.md describes.\ncd "
                                   "\"$(dirname \"$0\")\" || exit\n");
    if (!json_object_get(report, "command")) {
        g_string_append(script,
                        "exec \"${TEST:?set TEST to the absolute path of the test script}\"\n");
        return g_string_free(script, FALSE);
    }
    if (json_object_get(report, "control")) {
        g_string_append(script, "if [ \"$1\" = control ]; then # this one succeeds\nshift\n");
        add_command(script, report, "control", "", "GOOD");
        g_string_append(script, "exit\nfi\n");
    }
    if (json_object_get(report, "stack_kb"))
        g_string_append_printf(script, "ulimit -s %.0f # the stack that it overflowed\n",
                               json_get_number(report, "stack_kb"));
    if (json_object_get(report, "memory_kb"))
        g_string_append_printf(script,
                               "ulimit -v %.0f # it would take all the memory that there is\n",
                               json_get_number(report, "memory_kb"));
    g_autofree char *limit = g_strdup_printf("timeout %g ", json_get_number(report, "timeout"));
    add_command(script, report, "command", json_object_get(report, "timeout") ? limit : "", NULL);
    return g_string_free(script, FALSE);
}
