/* Two job arrays: one checks, and the next, which waits for it, reduces and patches. Each task
 * takes every n-th job, so an array is never larger than the cluster allows. */
#include "triage/batch.h"

#include "base/files.h"
#include "base/json.h"
#include "base/message.h"
#include "base/process.h"
#include "base/stop.h"
#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

/* Each reducing task reads every job's check, so more of them would gain little. */
enum { MOST_TASKS = 256, POLL_SECONDS = 2, SLURM_SECONDS = 120 };

/* Some variables would hide our jobs from squeue, or show those that have ended; one makes sbatch
 * wait. */
static char **slurm_environment(void)
{
    g_auto(GStrv) names = g_listenv();
    char **environment = g_get_environ();
    for (char **name = names; *name; name++)
        if (text_matches(*name, "\\ASQUEUE_|\\ASBATCH_WAIT\\z"))
            environment = g_environ_unsetenv(environment, *name);
    return environment;
}

static char *ask_slurm(const GPtrArray *command)
{
    g_auto(GStrv) environment = slurm_environment();
    struct run run =
        process_run(&(struct launch){ .arguments = command, .environment = environment },
                    &(struct patience){ .seconds = SLURM_SECONDS });
    if (run.ending != CANCELLED && (run.ending != ENDED || run.status != 0)) {
        g_autofree char *printed = quoted_output(run.output->str);
        die("%s failed.%s", strings_at(command, 0), printed);
    }
    return g_string_free(run.output, FALSE);
}

static int largest_array(void)
{
    g_autoptr(GPtrArray) command = strings_from_shell("scontrol show config");
    g_autofree char *configuration = ask_slurm(command);
    g_autofree char *size = text_capture(configuration, "^MaxArraySize\\s*=\\s*(\\d+)");
    g_autofree char *tasks = text_capture(configuration, "max_array_tasks=(\\d+)");
    gint64 most = size ? g_ascii_strtoll(size, NULL, 10) : 1;
    if (most < 1)
        die("this cluster has job arrays turned off (MaxArraySize is 0).");
    most = tasks ? MIN(most, g_ascii_strtoll(tasks, NULL, 10)) : most;
    return (int)CLAMP(most, 1, MOST_TASKS);
}

/* Returns the array's job id, with a semicolon and the cluster if sbatch names one. */
static char *submit(const struct batch *batch, const struct triage_options *options,
                    enum stage_of_triage stage, int count, const char *after)
{
    g_autoptr(GPtrArray) task = strings_new();
    g_ptr_array_add(task, g_file_read_link("/proc/self/exe", NULL));
    strings_add(task, "triage-task");
    strings_add(task, batch->work);
    strings_add(task, stage_names[stage]);
    strings_addf(task, "%d", count);
    g_autofree char *line = strings_to_shell(task);
    g_autoptr(GPtrArray) command = strings_from_shell(
        "sbatch --parsable --requeue --open-mode=append --output=slurm-%A_%a.log");
    strings_addf(command, "--job-name=cureduce-%s", stage_names[stage]);
    strings_addf(command, "--chdir=%s", batch->work);
    strings_addf(command, "--array=0-%d", count - 1);
    if (after)
        strings_addf(command, "--dependency=afterany:%.*s", (int)strcspn(after, ";"), after);
    for (char **argument = options->sbatch_arguments; argument && *argument; argument++)
        strings_add(command, *argument);
    strings_addf(command, "--wrap=exec %s \"$SLURM_ARRAY_TASK_ID\"", line);
    g_autofree char *output = ask_slurm(command);
    char *id = text_capture(output, "^(\\d+(;\\S+)?)$");
    if (!id)
        die("sbatch did not name its job: %s", output);
    say("submitted Slurm job %s to %s, with %d tasks", id, stage_names[stage], count);
    return id;
}

static char *submitted_path(const struct batch *batch)
{
    return g_build_filename(batch->work, "submitted", NULL);
}

bool slurm_is_busy(const struct batch *batch)
{
    g_autofree char *path = submitted_path(batch);
    g_autofree char *ids = NULL;
    if (!g_file_get_contents(path, &ids, NULL, NULL))
        return false;
    /* Not --jobs, which fails for a job that Slurm has forgotten. --all shows hidden partitions
     * too. */
    g_autoptr(GPtrArray) command = strings_from_shell("squeue --noheader --all --format=%F");
    g_autofree char *cluster = text_capture(ids, ";(\\S+)");
    strings_addf(command, "--user=%u", getuid());
    if (cluster)
        strings_addf(command, "--clusters=%s", cluster);
    g_autofree char *queue = ask_slurm(command);
    g_auto(GStrv) queued = g_strsplit(queue, "\n", -1);
    g_autofree char *numbers = text_replace(ids, ";\\S+", "");
    g_autoptr(GPtrArray) ours = strings_from_shell(numbers);
    for (guint i = 0; ours && i < ours->len; i++)
        if (g_strv_contains((const char *const *)queued, strings_at(ours, i)))
            return true;
    if (!stop_requested())
        remove(path);
    return false;
}

void slurm_wait(const struct batch *batch)
{
    while (slurm_is_busy(batch) && !stop_requested())
        g_usleep((gulong)POLL_SECONDS * G_USEC_PER_SEC);
}

bool slurm_submit(const struct batch *batch, const struct triage_options *options)
{
    g_autoptr(GPtrArray) unchecked = pending_jobs(batch, CHECKING);
    g_autoptr(GPtrArray) unreduced = pending_jobs(batch, REDUCING);
    g_autoptr(GPtrArray) unpatched = pending_jobs(batch, PATCHING);
    guint later = unchecked->len + MAX(unreduced->len, unpatched->len);
    if (later == 0)
        return false;
    int most = largest_array();
    g_autofree char *checking =
        unchecked->len ? submit(batch, options, CHECKING, MIN((int)unchecked->len, most), NULL)
                       : NULL;
    g_autofree char *reducing = submit(batch, options, REDUCING, MIN((int)later, most), checking);
    g_autofree char *path = submitted_path(batch);
    g_autofree char *ids = g_strdup_printf("%s %s\n", checking ? checking : "", reducing);
    file_replace(path, ids, 0600);
    return true;
}
