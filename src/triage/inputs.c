/* Turns what the user names into jobs. */
#include "triage/batch.h"

#include "base/files.h"
#include "base/json.h"
#include "base/message.h"
#include "base/text.h"
#include "builds/logs.h"
#include "builds/trust.h"
#include "compiler/nvcc/command.h"

#include <string.h>

struct gathering {
    const struct triage_options *options;
    json_t *jobs;
    GHashTable *ids;
};

/* Takes over `job`. Equal jobs count once. */
static void add_job(struct gathering *g, json_t *job, const char *name, bool failed)
{
    g_autofree char *text = json_format(job, false);
    char *id = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    id[16] = '\0';
    json_object_update_new(
        job, json_pack("{ss so sb}", "id", id, "name", json_text(name), "failed", failed));
    if (g_hash_table_add(g->ids, id))
        json_array_append(g->jobs, job);
    json_decref(job);
}

static void add_command(struct gathering *g, const GPtrArray *words, const char *directory,
                        const char *name, bool failed)
{
    add_job(
        g,
        json_pack("{so so}", "words", json_from_strings(words), "directory", json_text(directory)),
        name, failed);
}

static void add_source(struct gathering *g, const char *path)
{
    g_autofree char *directory = g_get_current_dir();
    g_autoptr(GPtrArray) words = strings_new();
    strings_add(words, g->options->nvcc);
    strings_add(words, "-c");
    strings_extend(words, g->options->flags);
    g_ptr_array_add(words, path_absolute(path, directory));
    add_command(g, words, directory, path, false);
}

static void add_captured(struct gathering *g, const char *path)
{
    g_autofree char *absolute = path_absolute(path, NULL);
    add_job(g, json_pack("{so}", "database", json_text(absolute)), path, true);
}

static void add_compile_commands(struct gathering *g, const char *path)
{
    json_error_t error;
    g_autoptr(json_t) entries = json_load_file(path, 0, &error);
    if (!json_is_array(entries))
        die("%s is no list of compile commands%s%s", path, entries ? "." : ": ",
            entries ? "" : error.text);
    g_autofree char *absolute = path_absolute(path, NULL);
    g_autofree char *beside = g_path_get_dirname(absolute);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        g_autoptr(GPtrArray) words = json_get_strings(entry, "arguments");
        if (words->len == 0)
            strings_add(words, json_get_text(entry, "command"));
        g_autofree char *line = strings_join(words, " ");
        g_autofree char *directory = path_absolute(json_get_text(entry, "directory"), beside);
        if (text_matches(line, "(\\A|[\\s/\"])nvcc(_wrapper)?\"?\\s"))
            add_command(g, words, directory, json_get_text(entry, "file"), false);
        else if (g_str_has_suffix(json_get_text(entry, "file"), ".cu"))
            add_job(
                g, json_pack("{ss sO}", "refused", "its command does not run nvcc", "entry", entry),
                json_get_text(entry, "file"), false);
    }
}

static void add_logged(struct gathering *g, const json_t *found, const char *log)
{
    g_autoptr(GPtrArray) line = strings_new();
    g_autofree char *reason = NULL;
    strings_add(line, json_get_text(found, "line"));
    struct command *command = command_parse(line, json_get_text(found, "directory"), &reason);
    struct trusted trusted = { g->options->nvcc, g->options->toolkits, g->options->host_compilers };
    g_autoptr(GPtrArray) words = command ? trusted_words(command, &trusted, &reason) : NULL;
    const char *name = command && command->inputs->len ? strings_at(command->inputs, 0) : log;
    if (words)
        add_command(g, words, command->directory, name, true);
    else
        add_job(g,
                json_pack("{so sO}", "refused", json_text(reason), "line",
                          json_object_get(found, "line")),
                name, true);
    if (command)
        command_free(command);
}

static void add_log(struct gathering *g, const char *path)
{
    g_autoptr(GBytes) raw = file_read(path);
    bool wide = g_str_has_prefix(bytes_text(raw), "\xff\xfe"); /* as PowerShell redirects */
    g_autofree char *text = wide
                                ? g_convert(bytes_text(raw), (gssize)g_bytes_get_size(raw), "UTF-8",
                                            "UTF-16", NULL, NULL, NULL)
                                : g_utf8_make_valid(bytes_text(raw), (gssize)g_bytes_get_size(raw));
    g_autofree char *absolute = path_absolute(path, NULL);
    g_autofree char *beside = g_path_get_dirname(absolute);
    g_autoptr(json_t) commands = commands_in_log(text ? text : "", beside);
    if (json_array_size(commands) == 0)
        say("%s holds no failing nvcc command. Make prints commands only without -s, and CMake's "
            "with VERBOSE=1.",
            path);
    for (size_t i = 0; i < json_array_size(commands); i++)
        add_logged(g, json_array_get(commands, i), path);
}

static void add_path(struct gathering *g, const char *path, bool named)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autoptr(GPtrArray) entries = named || !g_file_test(path, G_FILE_TEST_IS_SYMLINK)
                                           ? folder_entries(path)
                                           : strings_new();
        g_autofree char *work = g_strconcat(g->options->folder, ".work", NULL);
        for (guint i = 0; i < entries->len; i++)
            if (!path_is_within(strings_at(entries, i), g->options->folder) &&
                !path_is_within(strings_at(entries, i), work))
                add_path(g, strings_at(entries, i), false);
    } else if (named && !file_exists(path)) {
        die("%s: no such file or folder", path);
    } else if (g_str_has_suffix(path, ".cureduce.db")) {
        add_captured(g, path);
    } else if (g_str_has_suffix(path, ".cu")) {
        add_source(g, path);
    } else if (named) {
        (text_matches(path, "(?i)\\.json\\z") ? add_compile_commands : add_log)(g, path);
    }
}

json_t *gather_jobs(const struct triage_options *options)
{
    g_autoptr(GHashTable) ids = string_set_new();
    struct gathering gathering = { options, json_array(), ids };
    for (guint i = 0; i < options->inputs->len; i++)
        add_path(&gathering, strings_at(options->inputs, i), true);
    return gathering.jobs;
}
