#include "builds/log_line.h"

#include "base/text.h"
#include "compiler/nvcc/command.h"

#include <string.h>

enum { LONGEST_COMMAND = 200000 };

#define NVCC "nvcc(?:_wrapper|\\.exe|\\.EXE|\\.real|-[\\d.]+)?"

/* The program, in quotes or without, and then an option or a file. */
static const char start_pattern[] =
    "(?:\"(?:[^\"]*[/\\\\])?" NVCC "\"|'(?:[^']*[/\\\\])?" NVCC "'|"
    "(?<![^\\s\"'`(\\[>:=;&|])(?:[^\\s\"'`(\\[>=;&|]*[/\\\\])?" NVCC ")"
    "(?=,?\\s+[\"']?(?:[-@]|\\S+\\.\\w+[\"']?(?:\\s|\\z)))";

/* As Python, Rust and others print a list:  'nvcc', '-c', 'a.cu']  */
static char *without_list_marks(const char *text)
{
    if (!text_matches(text, "\\A([\"']).*?\\1, "))
        return g_strdup(text);
    g_autofree char *list = text_replace(text, "(?<=[\"'])[\\])].*", "");
    return text_replace(list, "(?<=[\"']), +(?=[\"'])", " ");
}

/* A message may close a quote or a bracket that it opened before the command. */
static GPtrArray *split_leniently(const char *text)
{
    static const char *const endings[] = {
        "\\s+\\(?(?:exited with|did not execute|returned non-zero|failed with|with args) .*",
        "\\s+\\[\\S+proj\\]\\z",
        "\\s*\\)\\z",
        "(?<=\\.cu|\\.o|\\.cubin|\\.ptx)\\]\\z",
    };
    g_autofree char *command = without_list_marks(text);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *before = command;
        command = text_replace(before, endings[i], "");
    }
    GPtrArray *words = strings_from_shell(command);
    g_autofree char *unclosed = words ? NULL : text_replace(command, "[\"'`][^\"'`]*\\z", "");
    return words ? words : strings_from_shell(unclosed);
}

/* A message in any language may quote the command as a whole. */
static char *command_at(const char *line, int start)
{
    static const char *const quotes[][2] = { { "\"", "\"" }, { "“", "”" }, { "« ", " »" } };
    g_autofree char *before = g_strndup(line, (size_t)start);
    const char *command = line + start;
    for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++) {
        const char *end = g_strrstr(command, quotes[i][1]);
        if (end && g_str_has_suffix(before, quotes[i][0]))
            return g_strndup(command, (size_t)(end - command));
    }
    return g_strdup(command);
}

/* What concerns Microsoft's compiler goes. */
static void translate(GPtrArray *words)
{
    for (guint i = words->len; i-- > 1;) {
        const char *word = strings_at(words, i);
        if (i + 1 < words->len &&
            text_matches(word, "\\A(-ccbin|--compiler-bindir|-Xcompiler|--compiler-options)\\z"))
            g_ptr_array_remove_range(words, i, 2);
        else if (text_matches(
                     word, "\\A(-ccbin=|--compiler-(bindir|options)=|-Xcompiler=|--?use-local-env|"
                           "--?cl-version|-D_?WIN(32|64|DOWS)\\z)"))
            g_ptr_array_remove_index(words, i);
    }
}

static bool names_a_source(const GPtrArray *words)
{
    for (guint i = 1; i < words->len; i++) {
        const char *word = strings_at(words, i);
        if (is_source_name(word) ||
            text_matches(word, "\\A(@|-optf|--options-file|--?x\\b|-dlink|--device-link)"))
            return true;
    }
    return false;
}

static char *directory_before(const char *line, int end)
{
    g_autofree char *before = g_strndup(line, (size_t)end);
    g_autofree char *written = text_capture(
        before,
        ".*(?<![\\w./-])cd\\s+(?:/[dD]\\s+)?(\"[^\"]*\"|'[^']*'|(?:\\\\ |[^\\s;&])+)\\s*(?:&&|;)");
    g_autoptr(GPtrArray) words = written ? strings_from_shell(written) : NULL;
    if (words && words->len == 1)
        return g_strdup(strings_at(words, 0));
    return text_capture(before, "\\b([A-Za-z]:/[^>]*)>\\z"); /* the prompt of cmd.exe */
}

bool line_command_find(struct line_command *found, const char *line)
{
    *found = (struct line_command){ 0 };
    if (!strstr(line, "nvcc") || strlen(line) > LONGEST_COMMAND)
        return false;
    found->translated = text_matches(line, "(?i)nvcc\\.exe|[A-Z]:\\\\[^\"]*\\\\nvcc");
    g_autofree char *plain =
        found->translated ? text_replace(line, "\\\\(?!\"\\S)", "/") : g_strdup(line);
    g_autoptr(GMatchInfo) match = NULL;
    int start;
    if (!g_regex_match(text_pattern(start_pattern), plain, 0, &match) ||
        !g_match_info_fetch_pos(match, 0, &start, NULL))
        return false;
    g_autofree char *whole = command_at(plain, start);
    g_autofree char *command = text_replace(whole, "\\s(`[^`]*`|\\$\\([^()]*\\))(?=\\s|\\z)", "");
    found->lacks_words = strcmp(whole, command) != 0;
    g_autoptr(GPtrArray) words = split_leniently(command);
    if (words ? !names_a_source(words) : !strstr(plain + start, ".cu"))
        return false;
    if (words && found->translated)
        translate(words);
    found->words = g_steal_pointer(&words);
    found->directory = directory_before(plain, start);
    return true;
}

void line_command_release(struct line_command *found)
{
    g_clear_pointer(&found->words, g_ptr_array_unref);
    g_clear_pointer(&found->directory, g_free);
}
