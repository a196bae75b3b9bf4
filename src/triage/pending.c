/* What is left to do, and who does it. */
#include "triage/batch.h"

#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"

/* A group needs the first of its members that this run has not given up on. */
static json_t *member_to_reduce(const struct batch *batch, const json_t *group)
{
    json_t *untried = NULL;
    if (known_as(batch, json_object_get(json_array_get(group, 0), "check"), NULL))
        return NULL;
    for (size_t i = 0; i < json_array_size(group); i++) {
        json_t *job = json_object_get(json_array_get(group, i), "job");
        g_autoptr(json_t) outcome = job_outcome(batch, job, REDUCING);
        const char *status = json_get_text(outcome, "status");
        if (!strcmp(status, "reduced") ||
            (!strcmp(status, "unfinished") && is_of_this_run(batch, outcome)))
            return NULL;
        untried = !untried && !is_of_this_run(batch, outcome) ? job : untried;
    }
    return untried;
}

/* Each job that fails has code of its own to patch. For a known bug that has been done. */
static bool awaits_patch(const struct batch *batch, const json_t *job)
{
    if (!json_get_flag(batch->facts, "patches"))
        return false;
    g_autoptr(json_t) check = job_outcome(batch, job, CHECKING);
    g_autoptr(json_t) patch = job_outcome(batch, job, PATCHING);
    bool was_stopped =
        !strcmp(json_get_text(patch, "status"), "stopped") && !is_of_this_run(batch, patch);
    if (strcmp(json_get_text(check, "status"), "fails") != 0 || (patch && !was_stopped))
        return false;
    g_autoptr(json_t) reduction = job_outcome(batch, job, REDUCING);
    return !known_as(batch, check, json_object_get(reduction, "report"));
}

GPtrArray *pending_jobs(const struct batch *batch, enum stage_of_triage stage)
{
    GPtrArray *pending = g_ptr_array_new();
    for (size_t i = 0; stage == PATCHING && i < json_array_size(batch->jobs); i++)
        if (awaits_patch(batch, json_array_get(batch->jobs, i)))
            g_ptr_array_add(pending, json_array_get(batch->jobs, i));
    g_autoptr(json_t) groups = stage == REDUCING ? group_by_identity(batch) : NULL;
    for (size_t i = 0; i < json_array_size(groups); i++) {
        json_t *job = member_to_reduce(batch, json_array_get(groups, i));
        if (job)
            g_ptr_array_add(pending, job);
    }
    for (size_t i = 0; stage == CHECKING && i < json_array_size(batch->jobs); i++) {
        json_t *job = json_array_get(batch->jobs, i);
        g_autoptr(json_t) check = job_outcome(batch, job, CHECKING);
        bool may_be_mended = text_matches(json_get_text(check, "status"), "trouble|stopped") &&
                             !is_of_this_run(batch, check);
        if (!json_object_get(job, "refused") && (!check || may_be_mended))
            g_ptr_array_add(pending, job);
    }
    return pending;
}

static bool is_listed(GPtrArray *jobs, const json_t *job)
{
    return g_ptr_array_find(jobs, job, NULL);
}

/* The jobs that this run takes through a stage. The list stays the same while tasks work on them.
 */
static GPtrArray *work_of_this_run(const struct batch *batch, enum stage_of_triage stage)
{
    g_autoptr(GPtrArray) pending = pending_jobs(batch, stage);
    GPtrArray *jobs = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(batch->jobs); i++) {
        json_t *job = json_array_get(batch->jobs, i);
        g_autoptr(json_t) outcome = job_outcome(batch, job, stage);
        if (is_listed(pending, job) || is_of_this_run(batch, outcome))
            g_ptr_array_add(jobs, job);
    }
    return jobs;
}

/* A job's database is for one task alone, so reducing and patching are dealt out as one. Those that
 * lead a group take the longest, and come first. */
static GPtrArray *order_of_dealing(const struct batch *batch, enum stage_of_triage stage)
{
    if (stage == CHECKING)
        return work_of_this_run(batch, CHECKING);
    g_autoptr(GPtrArray) reduced = work_of_this_run(batch, REDUCING);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    g_autoptr(json_t) groups = group_by_identity(batch);
    GPtrArray *order = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        for (size_t k = 0; k < json_array_size(group); k++) {
            json_t *job = json_object_get(json_array_get(group, k), "job");
            g_ptr_array_add(k == 0 && is_listed(reduced, job) ? order : others, job);
        }
    }
    list_extend(order, others);
    return order;
}

GPtrArray *jobs_of_task(const struct batch *batch, enum stage_of_triage stage, int index, int count)
{
    g_autoptr(GPtrArray) order = order_of_dealing(batch, stage);
    g_autoptr(GPtrArray) pending = pending_jobs(batch, stage);
    GPtrArray *own = g_ptr_array_new();
    for (guint i = (guint)index; i < order->len; i += (guint)count)
        if (is_listed(pending, order->pdata[i]))
            g_ptr_array_add(own, order->pdata[i]);
    return own;
}
