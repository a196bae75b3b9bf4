/* report.md */
#include "report/report.h"

#include "base/json.h"
#include "base/text.h"

enum { LONGEST_INLINE = 20000, FRAMES_SHOWN = 8 };

/* The fence is longer than any run of backticks inside it. */
static void add_block(GString *out, const char *language, const char *text)
{
    g_autoptr(GString) fence = g_string_new("```");
    while (strstr(text, fence->str))
        g_string_append_c(fence, '`');
    g_autofree char *trimmed = g_strchomp(g_strndup(text, LONGEST_INLINE));
    g_autofree char *valid = g_utf8_make_valid(trimmed, -1);
    g_string_append_printf(out, "%s%s\n%s\n%s\n\n", fence->str, language, valid, fence->str);
}

static void add_escaped(GString *out, const char *text)
{
    g_autofree char *escaped =
        text_replace(text, "[\\\\`*<>\\[\\]|&]|(?<!\\w)_|_(?!\\w)", "\\\\\\0");
    g_string_append(out, escaped);
}

static void add_command(GString *out, const json_t *report, const char *key, bool with_run)
{
    g_autoptr(GPtrArray) words = json_get_strings(report, key);
    g_autofree char *line = strings_to_shell(words);
    const char *run = with_run ? json_get_text(report, "run") : "";
    g_autofree char *whole = g_strconcat(line, *run ? " && " : "", run, NULL);
    add_block(out, "sh", whole);
}

static void add_list(GString *out, const char *lead, const GPtrArray *items, const char *close)
{
    g_autofree char *joined = strings_join(items, ", ");
    if (items->len == 0)
        return;
    g_string_append(out, lead);
    add_escaped(out, joined);
    g_string_append(out, close);
}

static void add_opening(GString *out, const json_t *report)
{
    const json_t *clang = json_object_get(report, "clang");
    const char *verdict = json_get_text(clang, "verdict");
    g_string_append(out, "# ");
    add_escaped(out, json_get_text(report, "title"));
    g_string_append(out, "\n\n");
    if (!json_get_flag(report, "finished"))
        g_string_append(out, "**This reduction is unfinished.** The source still holds much of the "
                             "original program's logic.\n\n");
    if (!strcmp(verdict, "rejects")) {
        g_autofree char *error =
            g_strdup_printf("%s:%d: error: %s", json_get_text(clang, "file"),
                            (int)json_get_number(clang, "line"), json_get_text(clang, "error"));
        g_string_append(out, "Clang rejects this code, so a diagnostic is expected here:\n\n");
        add_block(out, "", error);
    } else if (*verdict) {
        g_string_append(
            out, !strcmp(verdict, "accepts")
                     ? "Clang accepts this code."
                     : "Clang's opinion is inconclusive: the code uses what it does not support.");
        g_string_append(out, "\n\n");
    }
    if (json_object_get(report, "regression_since"))
        g_string_append_printf(out, "This is a regression since %s.\n\n",
                               json_get_text(report, "regression_since"));
    if (json_object_get(report, "fixed_in"))
        g_string_append_printf(out,
                               "This is fixed in %s, which compiles the original program too.\n\n",
                               json_get_text(report, "fixed_in"));
}

static void add_sources(GString *out, const json_t *report)
{
    const json_t *sources = json_object_get(report, "sources");
    g_string_append(out, "## Source\n\n");
    for (size_t i = 0; i < json_array_size(sources); i++) {
        const char *name = json_get_text(json_array_get(sources, i), "name"),
                   *text = json_get_text(json_array_get(sources, i), "text");
        add_escaped(out, name);
        g_string_append(out,
                        strlen(text) > LONGEST_INLINE ? " is too long to show here.\n\n" : ":\n\n");
        if (strlen(text) <= LONGEST_INLINE)
            add_block(out, g_str_has_suffix(name, ".ptx") ? "" : "cpp", text);
    }
}

static void add_commands(GString *out, const json_t *report)
{
    g_string_append(out, "## Command\n\n");
    if (!json_object_get(report, "command")) {
        g_string_append(out, "A test script, which is not included, found the failure.\n\n");
        return;
    }
    add_command(out, report, "command", true);
    g_autoptr(GPtrArray) words = json_get_strings(report, "command");
    g_autoptr(GPtrArray) needed = strings_new();
    for (guint i = 1; i < words->len; i++)
        if (text_matches(strings_at(words, i), "\\A-(?!(c|cubin|o=.*)\\z)"))
            strings_add(needed, strings_at(words, i));
    if (json_get_flag(report, "finished") && !strcmp(strings_at(words, 0), "nvcc")) {
        add_list(out, "Flags that matter: ", needed, ".\n\n");
        g_string_append(out, needed->len ? "" : "No flag matters.\n\n");
    }
    g_autoptr(GPtrArray) left_out = json_get_strings(report, "left_out_arguments");
    g_autoptr(GPtrArray) failing = json_get_strings(json_object_get(report, "targets"), "fail");
    g_autoptr(GPtrArray) others = json_get_strings(json_object_get(report, "targets"), "do_not");
    add_list(out,
             "It also needs these, which name local files and so are left to you (`repro.sh` "
             "passes its arguments on): ",
             left_out, ".\n\n");
    g_autoptr(GPtrArray) files = json_get_strings(report, "left_out_files");
    add_list(out,
             "The run names these beside `repro.sh`, which cureduce has not copied there: ", files,
             ".\n\n");
    add_list(out, "Targets that fail: ", failing, ".\n\n");
    add_list(out, "Targets that do not fail in this way: ", others, ".\n\n");
    if (json_object_get(report, "ptx_command")) {
        g_string_append(out, "The PTX alone fails in the same way:\n\n");
        add_command(out, report, "ptx_command", false);
    }
    if (json_object_get(report, "control")) {
        const char *toolkit = json_get_text(report, "control_toolkit");
        g_string_append_printf(out, "This succeeds%s%s (`repro.sh control`):\n\n",
                               *toolkit ? " with nvcc " : "", toolkit);
        add_command(out, report, "control", true);
    }
}

static void add_failure(GString *out, const json_t *report)
{
    const json_t *failure = json_object_get(report, "failure"),
                 *rate = json_object_get(report, "reproduces");
    g_string_append(out, "## Failure\n\n");
    if (text_matches(json_get_text(report, "output"), "\\S"))
        add_block(out, "", json_get_text(report, "output"));
    g_string_append(out, "- Failing tool: ");
    add_escaped(out, json_get_text(failure, "tool"));
    g_string_append_c(out, '\n');
    if (json_object_get(report, "timeout"))
        g_string_append_printf(out, "- It was still running after %g s.\n",
                               json_get_number(report, "timeout"));
    g_autoptr(GPtrArray) frames = json_get_strings(failure, "frames");
    g_ptr_array_set_size(frames, (gint)MIN(frames->len, FRAMES_SHOWN));
    add_list(out, "- Its frames, innermost first, as offsets in its executable: ", frames, "\n");
    g_string_append_printf(out, "- Reproduces in %.0f of %.0f whole runs",
                           json_get_number(rate, "failures"), json_get_number(rate, "runs"));
    if (json_get_number(rate, "tool_runs") > 0)
        g_string_append_printf(out, " and %.0f of %.0f runs of the tool alone",
                               json_get_number(rate, "tool_failures"),
                               json_get_number(rate, "tool_runs"));
    g_string_append_printf(out, "; the original program failed in %.0f of %.0f.\n\n",
                           json_get_number(rate, "original_failures"),
                           json_get_number(rate, "original_runs"));
}

static void add_versions(GString *out, const json_t *report)
{
    static const char *const labels[][2] = { { "nvcc", "nvcc" },
                                             { "host_compiler", "Host compiler" },
                                             { "os", "System" },
                                             { "cureduce", "Reduced by cureduce" } };
    const json_t *versions = json_object_get(report, "versions"),
                 *toolkits = json_object_get(report, "toolkits");
    g_string_append(out, "## Versions\n\n");
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        if (!*json_get_text(versions, labels[i][0]))
            continue;
        g_string_append_printf(out, "- %s: ", labels[i][1]);
        add_escaped(out, json_get_text(versions, labels[i][0]));
        g_string_append_c(out, '\n');
    }
    for (size_t i = 0; json_array_size(toolkits) > 1 && i < json_array_size(toolkits); i++) {
        const json_t *row = json_array_get(toolkits, i);
        g_string_append_printf(out, "%s| %s | %s%s |\n",
                               i ? "" : "\n| nvcc | the reproducer |\n|---|---|\n",
                               json_get_text(row, "version"), json_get_text(row, "verdict"),
                               json_is_false(json_object_get(row, "original_passes"))
                                   ? ", but the original program does not"
                                   : "");
    }
}

char *report_markdown(const json_t *report)
{
    GString *out = g_string_new(NULL);
    add_opening(out, report);
    add_sources(out, report);
    add_commands(out, report);
    add_failure(out, report);
    add_versions(out, report);
    return g_string_free(out, FALSE);
}
