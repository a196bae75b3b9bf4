/* The bugs of --known: result folders of earlier runs. */
#include "triage/batch.h"

#include "base/files.h"
#include "base/json.h"
#include "base/message.h"
#include "base/text.h"
#include "compiler/nvcc/toolkit.h"
#include "report/render.h"

#include <string.h>

static char *note_in(const char *folder)
{
    g_autoptr(GPtrArray) entries = folder_entries(folder);
    for (guint i = 0; i < entries->len; i++) {
        const char *path = strings_at(entries, i);
        if (text_matches(path, "(?i)/notes?(\\.(txt|md))?\\z") &&
            g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            g_autofree char *text = file_read_text(path);
            return g_strstrip(text_replace(text, "\\s+", " "));
        }
    }
    return NULL;
}

static void add_bug(json_t *known, const char *folder, const char *facts)
{
    g_autofree char *text = file_read_text(facts);
    json_error_t error;
    json_t *report = json_loads(text, 0, &error);
    if (!json_object_get(report, "sources"))
        die("%s is no report of cureduce's%s%s", facts, report ? "." : ": ",
            report ? "" : error.text);
    g_autofree char *absolute = path_absolute(folder, NULL);
    json_array_append_new(known, json_pack("{so so so}", "bug",
                                           json_take_text(g_path_get_basename(absolute)), "report",
                                           report, "note", json_take_text(note_in(folder))));
}

static void add_folder(json_t *known, const char *folder)
{
    g_autofree char *facts = g_build_filename(folder, FACTS_FILE, NULL);
    g_autofree char *reproducer = g_build_filename(folder, "repro.sh", NULL);
    if (file_exists(facts)) {
        add_bug(known, folder, facts);
        return;
    }
    if (file_exists(reproducer))
        die("%s lacks its " FACTS_FILE ", by which a bug is known.", folder);
    g_autoptr(GPtrArray) entries = folder_entries(folder);
    for (guint i = 0; i < entries->len; i++) {
        const char *entry = strings_at(entries, i);
        bool leads_back =
            g_file_test(entry, G_FILE_TEST_IS_SYMLINK) && path_is_within(facts, entry);
        if (g_file_test(entry, G_FILE_TEST_IS_DIR) && !leads_back)
            add_folder(known, entry);
    }
}

/* Git keeps no empty folder, so one that is missing has no bugs. The gate is the stricter for it.
 */
json_t *read_known(char **folders)
{
    json_t *known = json_array();
    for (char **folder = folders; folder && *folder; folder++) {
        if (file_exists(*folder))
            add_folder(known, *folder);
        else
            say("there is no folder %s, so no bug is known from there", *folder);
    }
    return known;
}

const json_t *known_as(const struct batch *batch, const json_t *check, const json_t *report)
{
    const json_t *known = json_object_get(batch->facts, "known");
    for (size_t i = 0; i < json_array_size(known); i++) {
        const json_t *bug = json_array_get(known, i), *theirs = json_object_get(bug, "report");
        bool may_be = is_telling(check) || (report && same_code(report, theirs));
        if (may_be && brings_about(batch, theirs, check))
            return bug;
    }
    return NULL;
}

/* The toolkits of this run's jobs, or else the default one, as checks by their versions. */
static json_t *toolkits_in_use(const struct batch *batch)
{
    json_t *toolkits = json_object();
    for (size_t i = 0; i < json_array_size(batch->jobs); i++) {
        g_autoptr(json_t) check = job_outcome(batch, json_array_get(batch->jobs, i), CHECKING);
        if (*json_get_text(check, "toolkit"))
            json_object_set(toolkits, json_get_text(check, "toolkit"), check);
    }
    if (json_object_size(toolkits) > 0)
        return toolkits;
    const char *nvcc = json_get_text(batch->facts, "nvcc");
    g_autofree char *version = nvcc_version(
        &(struct invocation){ .program = nvcc, .conditions = &(struct conditions){ 0 } });
    if (version)
        json_object_set_new(toolkits, version,
                            json_pack("{ss ss}", "toolkit", version, "nvcc", nvcc));
    return toolkits;
}

/* A program that was to be run is only built here. */
static const char *state_on(const struct batch *batch, const json_t *report, json_t *toolkits)
{
    const char *state = "not tried";
    const char *found_on = json_get_text(json_object_get(report, "versions"), "nvcc");
    if (json_object_get(report, "run") || !json_object_get(report, "command"))
        return state;
    bool is_newer = false;
    for (void *at = json_object_iter(toolkits); at; at = json_object_iter_next(toolkits, at)) {
        g_autoptr(json_t) summary = trial_on_toolkit(batch, report, json_object_iter_value(at));
        if (!json_object_get(summary, "failure"))
            return "not tried";
        if (strcmp(json_get_text(summary, "status"), "passes") != 0)
            return "not fixed";
        is_newer |= strverscmp(json_object_iter_key(at), found_on) >= 0;
        state = is_newer ? "fixed" : "too old";
    }
    return state;
}

json_t *describe_known(const struct batch *batch, const json_t *bugs)
{
    const json_t *known = json_object_get(batch->facts, "known");
    json_t *rows = json_array();
    g_autoptr(json_t) toolkits = json_array_size(known) > 0 ? toolkits_in_use(batch) : NULL;
    g_autoptr(GPtrArray) versions = strings_new();
    for (void *at = json_object_iter(toolkits); at; at = json_object_iter_next(toolkits, at))
        strings_add(versions, json_object_iter_key(at));
    strings_sort(versions);
    for (size_t i = 0; i < json_array_size(known); i++) {
        const json_t *bug = json_array_get(known, i), *report = json_object_get(bug, "report");
        const char *name = json_get_text(bug, "bug");
        const char *state = bug_named(bugs, name) ? "seen" : state_on(batch, report, toolkits);
        json_array_append_new(rows, json_pack("{ss ss sO ss so}", "bug", name, "title",
                                              json_get_text(report, "title"), "note",
                                              json_object_get(bug, "note"), "state", state,
                                              "toolkits", json_from_strings(versions)));
    }
    return rows;
}

char *known_sentence(const json_t *bug)
{
    const char *state = json_get_text(bug, "state"), *note = json_get_text(bug, "note");
    g_autoptr(GPtrArray) toolkits = json_get_strings(bug, "toolkits");
    g_autofree char *versions = strings_join(toolkits, ", ");
    GString *sentence = g_string_new(NULL);
    g_string_printf(sentence, "The known bug %s ", json_get_text(bug, "bug"));
    if (*note)
        g_string_append_printf(sentence, "(%s) ", note);
    if (strcmp(state, "fixed") == 0)
        g_string_append_printf(sentence, "is fixed: its reproducer passes on %s.", versions);
    else if (strcmp(state, "too old") == 0)
        g_string_append_printf(sentence,
                               "failed no job, and is not on %s, which is older than the release "
                               "that it was found on.",
                               versions);
    else if (strcmp(state, "not fixed") == 0)
        g_string_append(sentence, "failed no job, but its reproducer still fails.");
    else
        g_string_append(sentence, "failed no job, and its reproducer was not tried.");
    return g_string_free(sentence, FALSE);
}
