/* What a run has found, as triage.json has it. */
#include "triage/batch.h"

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"

/* What a group is known by from one night to the next. */
static char *name_of(const json_t *group)
{
    const json_t *check = check_of(group);
    g_autofree char *code =
        report_of(group) ? json_format(json_object_get(report_of(group), "sources"), false) : NULL;
    const char *job = json_get_text(
        json_object_get(json_array_get(json_object_get(group, "members"), 0), "job"), "id");
    g_autofree char *text = g_strconcat(json_get_text(check, "toolkit"),
                                        json_get_text(check, is_telling(check) ? "key" : "title"),
                                        is_telling(check) ? ""
                                        : code            ? code
                                                          : job,
                                        NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return g_strdup_printf("bug-%.8s", hash);
}

/* A bug keeps the name and the date of the first of its groups that was ever seen. */
static json_t *first_record(const json_t *groups, json_t *known, const char *run)
{
    g_autoptr(GPtrArray) names = strings_new();
    json_t *record = NULL;
    for (size_t i = 0; i < json_array_size(groups); i++) {
        g_ptr_array_add(names, name_of(json_array_get(groups, i)));
        record = record ? record : json_incref(json_object_get(known, strings_at(names, (guint)i)));
    }
    record = record ? record : json_pack("{ss ss}", "bug", strings_at(names, 0), "first_seen", run);
    for (guint i = 0; i < names->len; i++)
        json_object_set(known, strings_at(names, i), record);
    return record;
}

/* Its folder is the user's own, and is not written again. */
static void take_known(json_t *bug, const json_t *known)
{
    json_t *report = json_object_get(known, "report");
    json_object_update_new(bug,
                           json_pack("{ss ss sO sO sO? sn s[]}", "status", "known", "title",
                                     json_get_text(report, "title"), "note",
                                     json_object_get(known, "note"), "report", report, "tokens",
                                     json_object_get(report, "tokens"), "folder", "kept"));
}

static json_t *describe_bug(const struct batch *batch, const json_t *groups, json_t *known,
                            json_t *bug_of_job)
{
    const char *run = json_get_text(batch->facts, "run");
    const json_t *told = json_object_get(json_array_get(groups, 0), "known");
    g_autoptr(json_t) record =
        told ? json_pack("{sO ss}", "bug", json_object_get(told, "bug"), "first_seen", "")
             : first_record(groups, known, run);
    const json_t *lead = json_array_get(groups, 0), *reduction = json_object_get(lead, "reduction");
    g_autoptr(GPtrArray) toolkits = strings_new();
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i),
                     *members = json_object_get(group, "members");
        if (strings_find(toolkits, json_get_text(check_of(group), "toolkit")) < 0)
            strings_add(toolkits, json_get_text(check_of(group), "toolkit"));
        for (size_t k = 0; k < json_array_size(members); k++, count++)
            json_set_text(bug_of_job,
                          json_get_text(json_object_get(json_array_get(members, k), "job"), "id"),
                          json_get_text(record, "bug"));
    }
    strings_sort(toolkits);
    const char *title = json_get_text(reduction ? report_of(lead) : check_of(lead), "title");
    json_t *bug = json_pack(
        "{ss ss sb ss sI so ss sO? sO? sO? sO?}", "bug", json_get_text(record, "bug"), "title",
        title, "new", strcmp(json_get_text(record, "first_seen"), run) == 0, "first_seen",
        json_get_text(record, "first_seen"), "count", (json_int_t)count, "toolkits",
        json_from_strings(toolkits), "status",
        reduction ? json_get_text(reduction, "status") : "not reduced", "tokens",
        json_object_get(reduction, "tokens"), "curve", json_object_get(reduction, "curve"),
        "report", report_of(lead), "folder", json_object_get(lead, "folder"));
    const json_t *failure = json_object_get(check_of(lead), "failure");
    json_set_text(bug, "tool", json_get_text(failure, "tool"));
    json_set_text(bug, "kind", json_get_text(failure, "kind"));
    g_autoptr(GPtrArray) kept = json_get_strings(reduction, "kept");
    json_object_set_new(bug, "kept", json_from_strings(kept));
    json_object_set_new(bug, "known", json_boolean(told));
    if (told)
        take_known(bug, told);
    return bug;
}

static bool lacks_header(const json_t *check)
{
    return strstr(json_get_text(check, "title"), "No such file") != NULL;
}

/* Why there is no verdict on a job; NULL if there is one. */
static char *why_unchecked(const json_t *job, const json_t *check)
{
    const char *status = json_get_text(check, "status");
    if (json_object_get(job, "refused"))
        return json_copy_text(job, "refused");
    if (!check)
        return g_strdup("the run ended before its turn");
    if (!text_matches(status, "fails|errors|passes"))
        return json_object_get(check, "message") ? json_copy_text(check, "message")
                                                 : g_strdup("it took too long");
    if (strcmp(status, "fails") == 0)
        return NULL;
    if (json_get_flag(job, "may_lack_headers") && lacks_header(check))
        return g_strdup_printf("it lacks a header here (see --map): %s",
                               json_get_text(check, "title"));
    return json_copy_text(job, "doubt");
}

static const char *class_of(const json_t *job, const json_t *check, bool is_unchecked)
{
    const char *status = json_get_text(check, "status");
    if (is_unchecked)
        return json_object_get(job, "refused") || text_matches(status, "trouble|stopped")
                   ? "environment error"
                   : "not checked";
    if (strcmp(status, "passes") == 0)
        return json_get_flag(job, "failed") ? "no longer reproduces" : "passes";
    return strcmp(status, "fails") == 0 ? "compiler failure" : "ordinary error";
}

static json_t *describe_job(const struct batch *batch, const json_t *job, const json_t *bug_of_job)
{
    g_autoptr(json_t) check = job_outcome(batch, job, CHECKING);
    g_autofree char *reason = why_unchecked(job, check);
    const char *id = json_get_text(job, "id");
    bool has_source = json_object_get(job, "database") && json_object_get(check, "source");
    json_t *row =
        json_pack("{ss ss ss}", "id", id, "name",
                  has_source ? json_get_text(check, "source") : json_get_text(job, "name"), "class",
                  class_of(job, check, reason != NULL));
    if (json_object_get(job, "database"))
        json_set_text(row, "database", json_get_text(job, "database"));
    if (json_object_get(bug_of_job, id))
        json_set_text(row, "bug", json_get_text(bug_of_job, id));
    g_autofree char *patch = job_file(batch, job, "result.patch");
    if (file_exists(patch))
        json_set_text(row, "patch", patch);
    if (reason)
        json_set_text(row, "reason", reason);
    return row;
}

static size_t count_with(const json_t *rows, const char *key)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *value = json_object_get(json_array_get(rows, i), key);
        count += value && !json_is_false(value);
    }
    return count;
}

json_t *collect_results(const struct batch *batch)
{
    g_autofree char *path = g_build_filename(batch->work, "known.json", NULL);
    g_autoptr(json_t) known = file_exists(path) ? json_load_file(path, 0, NULL) : NULL;
    known = known ? known : json_object();
    g_autoptr(json_t) merged = merge_by_results(batch);
    g_autoptr(json_t) bug_of_job = json_object();
    json_t *bugs = json_array(), *jobs = json_array();
    for (size_t i = 0; i < json_array_size(merged); i++)
        json_array_append_new(bugs,
                              describe_bug(batch, json_array_get(merged, i), known, bug_of_job));
    for (size_t i = 0; i < json_array_size(batch->jobs); i++)
        json_array_append_new(jobs,
                              describe_job(batch, json_array_get(batch->jobs, i), bug_of_job));
    json_save(known, path);
    return json_pack("{ss sI so so so}", "run", json_get_text(batch->facts, "run"), "unchecked",
                     (json_int_t)count_with(jobs, "reason"), "bugs", bugs, "known",
                     describe_known(batch, bugs), "jobs", jobs);
}

bool results_have_news(const json_t *results)
{
    const json_t *bugs = json_object_get(results, "bugs");
    return json_get_number(results, "unchecked") > 0 ||
           count_with(bugs, "known") < json_array_size(bugs);
}

char *results_tally(const json_t *results)
{
    const json_t *jobs = json_object_get(results, "jobs");
    g_autoptr(json_t) counts = json_object();
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        const char *class = json_get_text(json_array_get(jobs, i), "class");
        json_object_set_new(counts, class,
                            json_integer((json_int_t)json_get_number(counts, class) + 1));
    }
    GString *tally = g_string_new(NULL);
    const json_t *bugs = json_object_get(results, "bugs");
    if (json_get_number(results, "unchecked") > 0)
        g_string_printf(tally, "NOT CHECKED: %.0f of the jobs, which may hide bugs. ",
                        json_get_number(results, "unchecked"));
    g_string_append_printf(tally, "Bugs: %zu", json_array_size(bugs));
    if (count_with(bugs, "known") > 0)
        g_string_append_printf(tally, ", of which known: %zu", count_with(bugs, "known"));
    g_string_append_printf(tally, ". Jobs: %zu", json_array_size(jobs));
    const char *class;
    json_t *count;
    json_object_foreach(counts, class, count)
        g_string_append_printf(tally, "; %s: %.0f", class, json_number_value(count));
    return g_string_free(g_string_append_c(tally, '.'), FALSE);
}
