/* Decides which jobs are one bug. When in doubt they are two. */
#include "triage/batch.h"

#include "base/json.h"

const json_t *check_of(const json_t *member)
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

static json_t *with_result(const struct batch *batch, json_t *members)
{
    json_t *group =
        json_pack("{sO sO}", "members", members, "check", check_of(json_array_get(members, 0)));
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

json_t *report_of(const json_t *group)
{
    return json_object_get(json_object_get(group, "reduction"), "report");
}

static bool same_member(const json_t *a, const json_t *b, const char *key)
{
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

static bool same_bug(const struct batch *batch, const json_t *a, const json_t *b)
{
    if (json_object_get(a, "known") || json_object_get(b, "known"))
        return same_member(a, b, "known");
    if (!report_of(a) || !report_of(b))
        return false;
    const json_t *first = check_of(a), *second = check_of(b);
    bool same_toolkit = same_member(first, second, "toolkit");
    bool is_one_code = same_code(report_of(a), report_of(b));
    if (same_toolkit && is_one_code && same_member(first, second, "title"))
        return true;
    if (same_toolkit && same_member(first, second, "targets"))
        return false;
    return (is_one_code || (is_telling(first) && is_telling(second))) &&
           brings_about(batch, report_of(a), second) && brings_about(batch, report_of(b), first);
}

json_t *merge_by_results(const struct batch *batch)
{
    g_autoptr(json_t) groups = group_by_identity(batch);
    json_t *bugs = json_array();
    for (size_t i = 0; i < json_array_size(groups); i++) {
        json_t *group = with_result(batch, json_array_get(groups, i));
        const json_t *known = known_as(batch, check_of(group), report_of(group));
        if (known)
            json_object_set(group, "known", (json_t *)known);
        size_t k = 0;
        while (k < json_array_size(bugs) &&
               !same_bug(batch, json_array_get(json_array_get(bugs, k), 0), group))
            k++;
        if (k == json_array_size(bugs))
            json_array_append_new(bugs, json_array());
        json_array_append_new(json_array_get(bugs, k), group);
    }
    return bugs;
}
