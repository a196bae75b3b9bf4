/* Finds the jobs of an earlier run whose verdicts may no longer hold. */
#include "triage/batch.h"

#include "base/files.h"
#include "base/json.h"
#include "base/parallel.h"
#include "base/stop.h"
#include "base/text.h"
#include "compiler/nvcc/command.h"
#include "compiler/table.h"
#include "triage/saving.h"

/* A header may have appeared that was missing, or that hides another. */
static bool reads_other_files(const json_t *job, const json_t *check)
{
    g_autoptr(GPtrArray) before = json_get_strings(check, "files");
    if (before->len == 0)
        return false;
    g_autoptr(GPtrArray) own = json_get_strings(job, "words");
    g_autoptr(GPtrArray) split = command_words(own);
    g_autoptr(GPtrArray) words = strings_of("cd", json_get_text(job, "directory"), "&&", NULL);
    g_autoptr(GPtrArray) none = strings_new();
    strings_extend(words, split ? split : none);
    struct request request = { .files = none, .words = words };
    g_autoptr(Original) original = original_open(&request, 0, NULL);
    g_autoptr(GPtrArray) now = original ? original_files(original) : strings_new();
    return !strings_equal(before, now) && !stop_requested();
}

static void forget_if_stale(void *data, guint index)
{
    const struct batch *batch = data;
    const json_t *job = json_array_get(batch->jobs, index);
    g_autoptr(json_t) check = job_outcome(batch, job, CHECKING);
    if (!check)
        return;
    g_autofree char *stamp = stamp_of(check);
    g_autofree char *folder = job_file(batch, job, NULL);
    if (strcmp(stamp, json_get_text(check, "stamp")) != 0 || reads_other_files(job, check))
        folder_remove(folder);
}

void forget_stale_jobs(const struct batch *batch, int cores)
{
    parallel_each(cores, (guint)json_array_size(batch->jobs), forget_if_stale, (void *)batch);
}
