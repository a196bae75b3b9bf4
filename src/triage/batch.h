/* Inside a triage. All its state is in a private work folder, where each job has a folder of its
 * own:
 *
 *     batch.json            this run's jobs and limits
 *     known.json            when each bug was first seen
 *     ID/check.json         what the job does
 *     ID/history.db         its database, if it is a compiler failure
 *     ID/reduce.json, ID/result/
 *     ID/patch.json, ID/result.patch
 *
 * One task at a time works on a job, and each file is replaced in one step. So tasks on many
 * machines need no locks, and anything can be killed and run again.
 */
#pragma once

#include "report/document.h"
#include "triage/triage.h"

struct batch {
    char *work;
    json_t *facts; /* batch.json: "run", "jobs" and the limits */
    json_t *jobs;
};

/* inputs.c. A job has "id", "name", "failed" (it is known to have failed), and "words" with
 * "directory", or "database", or "refused" with the reason. */
json_t *gather_jobs(const struct triage_options *options);

/* batch.c */
enum stage_of_triage { CHECKING, REDUCING, PATCHING };
extern const char *const stage_names[];
char *job_file(const struct batch *batch, const json_t *job, const char *name);
/* The path of a job's check.json, reduce.json or patch.json, and its contents or NULL. */
char *job_outcome_path(const struct batch *batch, const json_t *job, enum stage_of_triage stage);
json_t *job_outcome(const struct batch *batch, const json_t *job, enum stage_of_triage stage);

/* tasks.c */
/* Deletes what is known of jobs whose files have changed since. */
void forget_stale_jobs(const struct batch *batch);
/* The jobs (not owned) that this run has yet to take through a stage, the cheapest first. */
GPtrArray *pending_jobs(const struct batch *batch, enum stage_of_triage stage);
void run_jobs(const struct batch *batch, enum stage_of_triage stage, const GPtrArray *jobs,
              int cores);

/* groups.c */
/* The jobs with one identity on one toolkit, as arrays of {job, check}, each cheapest first. A job
 * whose identity could be another bug's too is alone. */
json_t *group_by_identity(const struct batch *batch);
/* The results: the bugs, and each job's class. */
json_t *collect_results(const struct batch *batch);

/* slurm.c: submits what is pending, and returns whether there was any. */
bool slurm_submit(const struct batch *batch, const struct triage_options *options);
/* Whether what was last submitted is still queued or running. False if nothing was. */
bool slurm_is_busy(const struct batch *batch);
void slurm_wait(const struct batch *batch);

/* outputs.c, page.c */
#define GENERATOR "cureduce triage"
/* Fatal if a file that is not ours would be replaced. */
void check_outputs(const char *folder);
void write_outputs(json_t *results, const char *folder);
/* It has passed the privacy check. */
struct document *results_page(const json_t *results);
