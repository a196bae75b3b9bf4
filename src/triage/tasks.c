/* Checks and reduces jobs, each in a cureduce process of its own, so that a bad job cannot stop the
 * batch. */
#include "triage/batch.h"

#include "base/files.h"
#include "base/json.h"
#include "base/message.h"

#include "base/machine.h"
#include "base/self.h"
#include "base/share.h"
#include "base/stop.h"
#include "base/text.h"
#include "triage/saving.h"

#include <stdio.h>

/* A job starts only while this much is free, or no other runs. */
#define JOB_MEMORY (1024 * MEGABYTE)

struct task {
    const struct batch *batch;
    enum stage_of_triage stage;
    int cores;
    size_t memory; /* that was free at the start */
    GMutex lock;
    int left, running; /* jobs */
};

/* Call it under the lock. */
static struct share share_of_each(const struct task *task)
{
    int sharers = CLAMP(task->left, 1, task->cores);
    return (struct share){ task->cores / sharers, task->memory / (size_t)sharers };
}

/* Returns the job's cores. */
static int admit(struct task *task)
{
    for (;; g_usleep(G_USEC_PER_SEC)) {
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&task->lock);
        if (task->running == 0 || machine_free_memory() >= JOB_MEMORY || stop_requested()) {
            task->running++;
            return share_of_each(task).cores;
        }
    }
}

static void dismiss(struct task *task)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&task->lock);
    task->running--;
    task->left--;
    share_announce(share_of_each(task));
}

static GPtrArray *arguments_for(const struct task *task, const json_t *job, int cores)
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
    strings_addf(arguments, "--jobs=%d", cores);
    strings_addf(arguments, task->stage == CHECKING ? "--check" : "--output=%s", result);
    for (size_t i = 0;
         task->stage == REDUCING && i < json_array_size(json_object_get(facts, "toolkits")); i++)
        strings_addf(arguments, "--toolkit=%s",
                     json_string_value(json_array_get(json_object_get(facts, "toolkits"), i)));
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
static void copy_captured(const struct batch *batch, const json_t *job)
{
    g_autofree char *copy = job_file(batch, job, "history.db");
    remove(copy);
    file_copy(json_get_text(job, "database"), copy);
}

static void run_job(const struct task *task, const json_t *job, int cores)
{
    const struct batch *batch = task->batch;
    g_autofree char *folder = job_file(batch, job, NULL);
    folder_make(folder, 0700);
    if (task->stage == CHECKING && json_object_get(job, "database"))
        copy_captured(batch, job);
    g_autoptr(GPtrArray) arguments = arguments_for(task, job, cores);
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
    json_save(outcome, path);
    say("%s %s: %s", stage_names[task->stage], json_get_text(job, "name"),
        json_get_text(outcome, "status"));
}

static void take_turn(void *job, void *task)
{
    int cores = admit(task);
    if (!stop_requested())
        run_job(task, job, cores);
    dismiss(task);
}

void run_jobs(const struct batch *batch, enum stage_of_triage stage, const GPtrArray *jobs,
              int cores)
{
    struct task task = { batch, stage, cores, machine_free_memory(), .left = (int)jobs->len };
    share_announce(share_of_each(&task));
    GThreadPool *pool = g_thread_pool_new(take_turn, &task, cores, FALSE, NULL);
    for (guint i = 0; i < jobs->len; i++)
        g_thread_pool_push(pool, jobs->pdata[i], NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
}
