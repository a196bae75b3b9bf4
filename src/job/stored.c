/* Jobs that start from a database, with the original tree gone. */
#include "job/work.h"

#include "base/files.h"
#include "base/json.h"
#include "base/message.h"
#include "base/stop.h"
#include "base/text.h"

/* Another crash becomes a reduction of its own, from the probe that showed it. */
static void adopt_crash(struct job *job, int64_t crash)
{
    int64_t step;
    g_autoptr(json_t) identity = NULL;
    GBytes *text = store_sighting_text(job->store, crash, &step, &identity);
    if (!text)
        die("there is no other crash %" G_GINT64_FORMAT ". `cureduce log` lists them.", crash);
    job_load(job, store_step(job->store, step).reduction);
    g_clear_pointer(&job->engine, engine_free);
    g_autoptr(GPtrArray) flags = store_settings(job->store, step).flags;
    job_set_flags(job, flags);
    job_public_words(job);
    outcome_free(job->wanted);
    job->wanted = outcome_from_json(identity);
    job->runs = job->failures = 1;
    g_clear_pointer(&job->recipe.control.program, g_free);
    unit_release(&job->unit);
    job->unit = (struct unit){ text, origins_new(), NULL };
    g_autofree char *name = job->name;
    job->name = g_strdup_printf("%s-crash%" G_GINT64_FORMAT, name, crash);
    job_begin(job);
}

static struct result export_step(struct job *job, int64_t step)
{
    int64_t latest = engine_state(job->engine)->step, final = store_final_step(job->store);
    step = step ? step : final ? final : latest;
    if (step == final)
        return resume_route(job) ? shrink(job) : (struct result){ 0 };
    engine_return_to(job->engine, step);
    g_autoptr(GPtrArray) flags = strings_copy(engine_state(job->engine)->settings.flags);
    job_set_flags(job, flags);
    struct result result = resume_route(job) ? deliver_unfinished(job, 0) : (struct result){ 0 };
    engine_return_to(job->engine, latest);
    return result;
}

static void open_stored(struct job *job, const struct options *options, enum store_access access)
{
    job_init(job, options);
    if (!file_exists(options->database))
        die("there is no database %s.", options->database);
    job->store = store_open(options->database, access);
}

static void find_compiler(struct job *job)
{
    struct invocation *build = &job->recipe.build;
    if (job->options.nvcc && build->is_nvcc) {
        g_free(build->program);
        g_free((char *)job->toolchain.nvcc);
        build->program = toolkit_nvcc(job->options.nvcc);
        job->toolchain.nvcc = g_strdup(build->program);
    }
    if (build->program && !file_exists(build->program))
        die("%s is gone. Name the same release with --nvcc.", build->program);
}

int job_export(const struct options *options, int64_t step, int64_t crash, json_t *summary)
{
    struct job job;
    open_stored(&job, options, STORE_WRITE_OR_COPY);
    if (step && !store_step(job.store, step).id)
        die("%s holds no step %" G_GINT64_FORMAT ".", options->database, step);
    if (crash)
        adopt_crash(&job, crash);
    else
        job_load(&job, step ? store_step(job.store, step).reduction : 0);
    find_compiler(&job);
    check_destination(&job, options->database);
    summarize_failure(&job, summary);
    struct result result = !crash               ? export_step(&job, step)
                           : resume_route(&job) ? shrink(&job)
                                                : (struct result){ 0 };
    int status = publish(&job, &result, summary);
    job_release(&job);
    return status;
}

static int resume(struct job *job, bool only_checks, json_t *summary)
{
    find_compiler(job);
    summarize_failure(job, summary);
    if (!only_checks)
        check_destination(job, job->options.database);
    if (!resume_route(job) && !stop_requested()) {
        say("it no longer fails in the same way.");
        json_set_text(summary, "status", "passes");
        return EXIT_NOT_AS_ASKED;
    }
    if (!only_checks) {
        struct result result = engine_has_runner(job->engine) ? shrink(job) : (struct result){ 0 };
        return publish(job, &result, summary);
    }
    json_set_text(summary, "status", stop_requested() ? "stopped" : "fails");
    json_object_set_new(
        summary, "bytes",
        json_integer((json_int_t)g_bytes_get_size(engine_state(job->engine)->text)));
    return stop_requested() ? status_after_stop(EXIT_TROUBLE) : 0;
}

int job_resume(const struct options *options, int64_t reduction, bool only_checks, json_t *summary)
{
    struct job job;
    open_stored(&job, options, STORE_WRITE);
    job_load(&job, reduction);
    int status = resume(&job, only_checks, summary);
    job_release(&job);
    return status;
}
