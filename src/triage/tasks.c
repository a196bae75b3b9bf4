/* Checks and reduces jobs, each in a cureduce process of its own, so that a bad job cannot stop the
 * batch. */
#include "triage/batch.h"

#include "base/files.h"
#include "base/json.h"
#include "base/message.h"

#include "base/self.h"
#include "base/stop.h"
#include "base/text.h"

#include <sys/stat.h>

/* After its time limit a job still has to verify and write its result. */
enum { GRACE_SECONDS = 600 };

/* Changes when any of the files that a check read does. */
static char *stamp_of(const json_t *check)
{
    g_autoptr(GPtrArray) files = json_get_strings(check, "files");
    GString *stamp = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++) {
        struct stat status = { 0 };
        stat(strings_at(files, i), &status);
        g_string_append_printf(stamp, "%lx.%lx.%lx ", (long)status.st_size,
                               (long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    }
    return g_string_free(stamp, FALSE);
}

void forget_stale_jobs(const struct batch *batch)
{
    for (size_t i = 0; i < json_array_size(batch->jobs); i++) {
        const json_t *job = json_array_get(batch->jobs, i);
        g_autoptr(json_t) check = job_outcome(batch, job, CHECKING);
        g_autofree char *stamp = check ? stamp_of(check) : NULL;
        g_autofree char *folder = job_file(batch, job, NULL);
        if (check && strcmp(stamp, json_get_text(check, "stamp")) != 0)
            folder_remove(folder);
    }
}

static bool is_of_this_run(const struct batch *batch, const json_t *outcome)
{
    return strcmp(json_get_text(outcome, "run"), json_get_text(batch->facts, "run")) == 0;
}

/* A group needs the first of its members that this run has not given up on. */
static json_t *member_to_reduce(const struct batch *batch, const json_t *group)
{
    json_t *untried = NULL;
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

/* Each job that fails has code of its own to patch. */
static bool awaits_patch(const struct batch *batch, const json_t *job)
{
    if (!json_get_flag(batch->facts, "patches"))
        return false;
    g_autoptr(json_t) check = job_outcome(batch, job, CHECKING);
    g_autoptr(json_t) patch = job_outcome(batch, job, PATCHING);
    bool was_stopped =
        !strcmp(json_get_text(patch, "status"), "stopped") && !is_of_this_run(batch, patch);
    return !strcmp(json_get_text(check, "status"), "fails") && (!patch || was_stopped);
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

struct task {
    const struct batch *batch;
    enum stage_of_triage stage;
    int workers;
};

static GPtrArray *arguments_for(const struct task *task, const json_t *job)
{
    const json_t *facts = task->batch->facts;
    bool from_database = task->stage != CHECKING || json_object_get(job, "database");
    g_autofree char *database = job_file(task->batch, job, "history.db");
    g_autofree char *result = job_file(task->batch, job, "result");
    GPtrArray *arguments = strings_new();
    if (from_database)
        strings_add(arguments, task->stage == PATCHING ? "patch" : "resume");
    strings_add(arguments, "--json");
    strings_addf(arguments, "--db=%s", database);
    strings_addf(arguments, "--time-limit=%g", json_get_number(facts, "job_seconds"));
    strings_addf(arguments, "--jobs=%d", task->workers);
    strings_addf(arguments, task->stage == CHECKING ? "--check" : "--output=%s", result);
    if (from_database)
        return arguments;
    if (json_get_number(facts, "timeout") > 0)
        strings_addf(arguments, "--timeout=%g", json_get_number(facts, "timeout"));
    if (json_get_number(facts, "memory") > 0)
        strings_addf(arguments, "--memory=%.0fK", json_get_number(facts, "memory") / 1024);
    g_autoptr(GPtrArray) words = json_get_strings(job, "words");
    strings_add(arguments, "--");
    strings_extend(arguments, words);
    return arguments;
}

/* The user's own copy is never written to. */
static void copy_captured(const struct batch *batch, const json_t *job, const char *folder)
{
    g_autofree char *copy = job_file(batch, job, "history.db");
    g_autofree char *contents = NULL;
    gsize size;
    if (json_object_get(job, "database") &&
        g_file_get_contents(json_get_text(job, "database"), &contents, &size, NULL))
        file_write(folder, strrchr(copy, '/') + 1, contents, size);
}

static void run_job(void *job, void *data)
{
    const struct task *task = data;
    const struct batch *batch = task->batch;
    if (stop_requested())
        return;
    g_autofree char *folder = job_file(batch, job, NULL);
    folder_make(folder, 0700);
    if (task->stage == CHECKING)
        copy_captured(batch, job, folder);
    g_autoptr(GPtrArray) arguments = arguments_for(task, job);
    const char *directory = task->stage == CHECKING && json_object_get(job, "directory")
                                ? json_get_text(job, "directory")
                                : folder;
    g_autoptr(json_t) outcome = ask_cureduce(
        arguments, directory, json_get_number(batch->facts, "job_seconds") + GRACE_SECONDS);
    if (!outcome)
        return;
    json_set_text(outcome, "run", json_get_text(batch->facts, "run"));
    json_object_set_new(outcome, "stamp", json_take_text(stamp_of(outcome)));
    g_autofree char *path = job_outcome_path(batch, job, task->stage);
    g_autofree char *text = json_format(outcome, false);
    file_replace(path, text, 0600);
    say("%s %s: %s", stage_names[task->stage], json_get_text(job, "name"),
        json_get_text(outcome, "status"));
}

void run_jobs(const struct batch *batch, enum stage_of_triage stage, const GPtrArray *jobs,
              int cores)
{
    int at_once = CLAMP((int)jobs->len, 1, cores);
    struct task task = { batch, stage, MAX(cores / at_once, 1) };
    GThreadPool *pool = g_thread_pool_new(run_job, &task, at_once, FALSE, NULL);
    for (guint i = 0; i < jobs->len; i++)
        g_thread_pool_push(pool, jobs->pdata[i], NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
}
