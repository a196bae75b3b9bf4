/* Turns what the user names into jobs. */
#include "triage/batch.h"

#include "base/files.h"
#include "base/json.h"
#include "base/message.h"
#include "base/text.h"
#include "builds/database.h"
#include "builds/logs.h"
#include "builds/mapping.h"
#include "builds/trust.h"
#include "triage/saving.h"

#include <string.h>

struct gathering {
    const struct triage_options *options;
    json_t *jobs;
    GHashTable *ids;
    struct trusted *trusted; /* once a log is read */
};

/* Takes over `job`, and returns it. Equal jobs count once: then it returns NULL. */
static json_t *add_job(struct gathering *g, json_t *job, const char *name, bool failed)
{
    g_autofree char *text = json_format(job, false);
    char *id = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    id[16] = '\0';
    json_object_update_new(
        job, json_pack("{ss so sb}", "id", id, "name", json_text(name), "failed", failed));
    if (!g_hash_table_add(g->ids, id)) {
        json_decref(job);
        return NULL;
    }
    json_array_append_new(g->jobs, job);
    return job;
}

static json_t *add_command(struct gathering *g, const GPtrArray *words, const char *directory,
                           const char *name, bool failed)
{
    return add_job(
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

static void add_refused(struct gathering *g, const char *reason, const char *name, bool failed)
{
    add_job(g, json_pack("{so so}", "refused", json_text(reason), "name", json_text(name)), name,
            failed);
}

/* See triage/saving.h. */
static void add_saved_command(struct gathering *g, const char *path)
{
    g_autoptr(json_t) saved = json_load_file(path, 0, NULL);
    g_autoptr(GPtrArray) words = json_get_strings(saved, "words");
    g_autoptr(GPtrArray) copy = json_get_strings(saved, "copy");
    g_autofree char *absolute = path_absolute(path, NULL);
    g_autofree char *beside = g_path_get_dirname(absolute);
    const char *name = json_get_text(saved, "name"), *directory = json_get_text(saved, "directory");
    bool failed = json_get_flag(saved, "failed");
    if (words->len == 0)
        add_refused(g, "the file is damaged", path, true);
    else if (copy->len == 0 || (file_exists(name) && file_exists(directory)))
        add_command(g, words, directory, name, failed);
    else
        add_command(g, copy, beside, name, failed);
}

static void add_compile_commands(struct gathering *g, const char *path)
{
    g_autoptr(GPtrArray) entries = database_read(path, g->options->maps);
    for (guint i = 0; i < entries->len; i++) {
        const struct entry *entry = entries->pdata[i];
        if (entry_runs_nvcc(entry))
            add_command(g, entry->words, entry->directory, entry->file, false);
        else if (g_str_has_suffix(entry->file, ".cu"))
            add_refused(g, "its command does not run nvcc", entry->file, false);
    }
}

/* Why a command of a log cannot be run here, or NULL. */
static char *missing_input(const struct command *command)
{
    g_autofree char *here = g_get_current_dir();
    for (guint i = 0; i < command->inputs->len; i++) {
        const char *input = strings_at(command->inputs, i);
        g_autofree char *path =
            text_matches(input, "\\A[A-Za-z]:/") ? g_strdup(input) : command_input_path(command, i);
        if (file_exists(path))
            continue;
        g_autofree char *map = suggest_map(path, here);
        return g_strdup_printf("%s is not here. If the log is of another machine, give --map %s",
                               path, map ? map : "FROM=TO");
    }
    return NULL;
}

static void add_logged(struct gathering *g, const struct log *log, const struct logged *logged,
                       const char *log_name, bool lacks_headers)
{
    const struct command *command = logged->command;
    const char *name = logged->name ? logged->name : log_name;
    g_autofree char *reason = command ? missing_input(command) : g_strdup(logged->problem);
    g_autofree char *doubt = NULL;
    g_autoptr(GPtrArray) words =
        command && !reason ? trusted_words(g->trusted, command, log->release, &reason, &doubt)
                           : NULL;
    if (!words) {
        add_refused(g, reason, name, logged->failed);
        return;
    }
    json_t *job = add_command(g, words, command->directory, name, logged->failed);
    if (job && logged->translated) {
        say("%s: its command is for Windows, and is translated for a try on Linux", name);
        json_set_text(
            job, "doubt",
            "its command is for Windows, and shows no bug when it is translated for Linux");
    } else if (job && logged->lacks_words) {
        json_set_text(
            job, "doubt",
            "it shows no bug without its command substitution, which is not run for a log");
    } else if (job && doubt) {
        json_set_text(job, "doubt", doubt);
    }
    if (job)
        json_object_set_new(job, "may_lack_headers", json_boolean(!lacks_headers));
}

/* Where a log's build may have been started. */
static GPtrArray *homes_of(const char *path, char **maps)
{
    g_autofree char *absolute = path_absolute(path, NULL);
    GPtrArray *homes = strings_new();
    g_ptr_array_add(homes, g_path_get_dirname(absolute));
    g_ptr_array_add(homes, g_get_current_dir());
    for (char **map = maps; map && *map; map++)
        strings_add(homes, strchr(*map, '=') + 1);
    return homes;
}

static void add_log(struct gathering *g, const char *path)
{
    const struct triage_options *options = g->options;
    const char *name = strcmp(path, "-") == 0 ? "the standard input" : path;
    if (!g->trusted)
        g->trusted = trusted_new(options->nvcc, options->toolkits, options->host_compilers);
    g_autofree char *text = file_read_text(path);
    g_autoptr(GPtrArray) homes = homes_of(path, options->maps);
    struct log log = log_read(text, homes, options->maps);
    bool lacks_headers = text_matches(text, "fatal error: .*: No such file");
    if (log.commands->len == 0)
        say("%s shows no nvcc command that failed. Make prints commands only without -s, and "
            "CMake's with VERBOSE=1.",
            name);
    for (guint i = 0; i < log.commands->len; i++)
        add_logged(g, &log, log.commands->pdata[i], name, lacks_headers);
    log_release(&log);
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
    } else if (named && !file_exists(path) && strcmp(path, "-") != 0) {
        die("%s: no such file or folder", path);
    } else if (g_str_has_suffix(path, DATABASE_ENDING)) {
        add_captured(g, path);
    } else if (g_str_has_suffix(path, COMMAND_ENDING)) {
        add_saved_command(g, path);
    } else if (g_str_has_suffix(path, ".cu")) {
        add_source(g, path);
    } else if (named) {
        (text_matches(path, "(?i)\\.json\\z") ? add_compile_commands : add_log)(g, path);
    }
}

json_t *gather_jobs(const struct triage_options *options)
{
    g_autoptr(GHashTable) ids = string_set_new();
    struct gathering gathering = { options, json_array(), ids, NULL };
    for (guint i = 0; i < options->inputs->len; i++)
        add_path(&gathering, strings_at(options->inputs, i), true);
    g_clear_pointer(&gathering.trusted, trusted_free);
    return gathering.jobs;
}
