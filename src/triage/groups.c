/* Decides which jobs are one bug. When in doubt they are two. */
#include "triage/batch.h"

#include "base/files.h"
#include "base/json.h"
#include "base/self.h"
#include "base/text.h"
#include "compiler/outcome.h"

enum { CROSS_CHECK_SECONDS = 900 };

static const json_t *check_of(const json_t *member)
{
    return json_object_get(member, "check");
}

static int cheapest_first(const void *left, const void *right)
{
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    double difference =
        json_get_number(check_of(a), "bytes") - json_get_number(check_of(b), "bytes");
    if (difference != 0)
        return difference < 0 ? -1 : 1;
    return strcmp(json_get_text(json_object_get(a, "job"), "id"),
                  json_get_text(json_object_get(b, "job"), "id"));
}

static bool is_telling(const json_t *check)
{
    g_autoptr(Outcome) failure = outcome_from_json(json_object_get(check, "failure"));
    return outcome_is_telling(failure);
}

json_t *group_by_identity(const struct batch *batch)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    for (size_t i = 0; i < json_array_size(batch->jobs); i++) {
        json_t *job = json_array_get(batch->jobs, i);
        g_autoptr(json_t) check = job_outcome(batch, job, CHECKING);
        if (strcmp(json_get_text(check, "status"), "fails") == 0)
            g_ptr_array_add(members, json_pack("{sO sO}", "job", job, "check", check));
    }
    g_ptr_array_sort(members, cheapest_first);
    g_autoptr(json_t) by_key = json_object();
    json_t *groups = json_array();
    for (guint i = 0; i < members->len; i++) {
        json_t *member = members->pdata[i];
        const json_t *check = check_of(member);
        g_autofree char *key =
            g_strconcat(json_get_text(check, "toolkit"), " ", json_get_text(check, "key"), NULL);
        json_t *group = is_telling(check) ? json_object_get(by_key, key) : NULL;
        if (!group) {
            json_array_append_new(groups, group = json_array());
            json_object_set(by_key, key, group);
        }
        json_array_append(group, member);
    }
    return groups;
}

/* A group with its best reduction: {members, check, and if there is one reduction and folder}. */
static json_t *with_result(const struct batch *batch, json_t *members)
{
    json_t *group = json_pack("{sO sO s{}}", "members", members, "check",
                              check_of(json_array_get(members, 0)), "elsewhere");
    for (size_t i = 0; i < json_array_size(members); i++) {
        const json_t *job = json_object_get(json_array_get(members, i), "job");
        g_autoptr(json_t) outcome = job_outcome(batch, job, REDUCING);
        const json_t *best = json_object_get(group, "reduction");
        if (json_object_get(outcome, "report") &&
            (!best || json_get_number(outcome, "tokens") < json_get_number(best, "tokens")))
            json_object_update_new(group,
                                   json_pack("{sO so}", "reduction", outcome, "folder",
                                             json_take_text(job_file(batch, job, "result"))));
    }
    return group;
}

static json_t *report_of(const json_t *group)
{
    return json_object_get(json_object_get(group, "reduction"), "report");
}

/* Whether one group's reproducer, on the other's toolkit, fails as the other does. */
static bool brings_about(json_t *group, const json_t *other)
{
    const char *nvcc = json_get_text(check_of(other), "nvcc");
    json_t *elsewhere = json_object_get(group, "elsewhere");
    if (!json_object_get(elsewhere, nvcc)) {
        g_autoptr(GPtrArray) command = json_get_strings(report_of(group), "command");
        g_autoptr(GPtrArray) arguments = strings_from_shell("--check --json --timeout=20");
        strings_addf(arguments, "--nvcc=%s", nvcc);
        strings_add(arguments, "--");
        strings_extend(arguments, command);
        g_autoptr(json_t) check =
            ask_cureduce(arguments, json_get_text(group, "folder"), CROSS_CHECK_SECONDS);
        json_set_text(elsewhere, nvcc, json_get_text(check, "key"));
    }
    return strcmp(json_get_text(elsewhere, nvcc), json_get_text(check_of(other), "key")) == 0;
}

static bool same_bug(json_t *a, json_t *b)
{
    if (!report_of(a) || !report_of(b))
        return false;
    const json_t *first = check_of(a), *second = check_of(b);
    bool same_code = json_equal(json_object_get(report_of(a), "sources"),
                                json_object_get(report_of(b), "sources"));
    if (strcmp(json_get_text(first, "toolkit"), json_get_text(second, "toolkit")) == 0)
        return same_code &&
               strcmp(json_get_text(first, "title"), json_get_text(second, "title")) == 0;
    return (same_code || (is_telling(first) && is_telling(second))) && brings_about(a, b) &&
           brings_about(b, a);
}

/* Lists of groups, in which each is the same bug as the first. */
static json_t *merge_by_results(const struct batch *batch)
{
    g_autoptr(json_t) groups = group_by_identity(batch);
    json_t *bugs = json_array();
    for (size_t i = 0; i < json_array_size(groups); i++) {
        json_t *group = with_result(batch, json_array_get(groups, i));
        size_t k = 0;
        while (k < json_array_size(bugs) &&
               !same_bug(json_array_get(json_array_get(bugs, k), 0), group))
            k++;
        if (k == json_array_size(bugs))
            json_array_append_new(bugs, json_array());
        json_array_append_new(json_array_get(bugs, k), group);
    }
    return bugs;
}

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

static json_t *describe_bug(const struct batch *batch, const json_t *groups, json_t *known,
                            json_t *bug_of_job)
{
    const char *run = json_get_text(batch->facts, "run");
    g_autoptr(json_t) record = first_record(groups, known, run);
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
    return bug;
}

static json_t *describe_job(const struct batch *batch, const json_t *job, const json_t *bug_of_job)
{
    g_autoptr(json_t) check = job_outcome(batch, job, CHECKING);
    const char *status = json_get_text(check, "status"), *class = "environment error";
    if (!strcmp(status, "fails"))
        class = "compiler failure";
    else if (!strcmp(status, "errors"))
        class = "ordinary error";
    else if (!strcmp(status, "passes"))
        class = json_get_flag(job, "failed") ? "no longer reproduces" : "passes";
    else if (!check && !json_object_get(job, "refused"))
        class = "not checked";
    json_t *row = json_pack("{ss ss ss}", "id", json_get_text(job, "id"), "name",
                            json_get_text(job, "name"), "class", class);
    if (json_object_get(bug_of_job, json_get_text(job, "id")))
        json_set_text(row, "bug", json_get_text(bug_of_job, json_get_text(job, "id")));
    g_autofree char *patch = job_file(batch, job, "result.patch");
    if (file_exists(patch))
        json_set_text(row, "patch", patch);
    if (!strcmp(class, "environment error"))
        json_set_text(row, "reason",
                      !check                              ? json_get_text(job, "refused")
                      : json_object_get(check, "message") ? json_get_text(check, "message")
                                                          : "it took too long");
    return row;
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
    g_autofree char *text = json_format(known, true);
    file_replace(path, text, 0600);
    return json_pack("{ss so so}", "run", json_get_text(batch->facts, "run"), "bugs", bugs, "jobs",
                     jobs);
}
