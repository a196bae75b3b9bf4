/* Writes the result, and tells the user. */
#include "job/work.h"

#include "base/files.h"
#include "base/json.h"
#include "base/machine.h"
#include "base/message.h"
#include "base/stop.h"
#include "base/text.h"
#include "predicate/predicate.h"
#include "report/report.h"

enum { SHORT_RESULT = 400 /* tokens that are still printed */, CURVE_POINTS = 100 };

int status_after_stop(int otherwise)
{
    return stop_signal() ? 128 + stop_signal() : otherwise;
}

char *folder_of(const struct job *job)
{
    return job->options.folder ? g_strdup(job->options.folder)
                               : g_strconcat(job->name, ".repro", NULL);
}

void check_destination(const struct job *job, const char *database)
{
    g_autofree char *folder = folder_of(job);
    if (path_is_within(database, folder))
        die("the database holds your whole source, so it may not be inside the result folder %s. "
            "Use --db or -o.",
            folder);
    report_check_folder(folder);
}

/* The ptxas team wants PTX, so the reproducer's own is reduced in turn. */
static void add_reduced_ptx(struct job *job, const struct result *result, json_t *report)
{
    if (strcmp(job->wanted->tool, "ptxas") != 0 || !job_has_prelude(job) || !result->finished ||
        stop_requested())
        return;
    g_autofree char *folder = scratch_folder();
    g_autoptr(GPtrArray) arguments = invocation_arguments(&job->recipe.build, result->bundle);
    g_autoptr(Pipeline) pipeline = NULL;
    bundle_write(result->bundle, folder);
    strings_add(arguments, "-keep");
    g_autoptr(Outcome) failure = toolchain_run(&job->toolchain, arguments, folder, NULL, &pipeline);
    if (!predicate_holds(&(struct predicate[]){ predicate_for(job->wanted, 1, 1) }[0], failure))
        return;
    const struct step *step = pipeline_last(pipeline);
    g_auto(GStrv) environment =
        pipeline_environment(pipeline, g_strdupv(job->toolchain.environment));
    g_autofree char *ptxas = process_find("ptxas", environment, NULL);
    g_autoptr(GPtrArray) words = strings_from_shell("cd FOLDER && PTXAS");
    g_autoptr(GPtrArray) files = strings_new();
    g_free(words->pdata[1]);
    g_free(words->pdata[3]);
    words->pdata[1] = g_strdup(folder);
    words->pdata[3] = g_strdup(ptxas ? ptxas : "ptxas");
    for (guint i = 1; i < step->arguments->len; i++)
        strings_add(words, strings_at(step->arguments, i));

    struct job inner;
    job_init(&inner, &(struct options){ .files = files,
                                        .words = words,
                                        .workers = job->options.workers,
                                        .timeout = job->toolchain.timeout,
                                        .memory = job->toolchain.memory });
    g_autofree char *database = g_build_filename(folder, "ptx.db", NULL);
    g_autoptr(json_t) unused = json_object();
    inner.store = store_open(database, STORE_WRITE);
    inner.quiet = true;
    struct result ptx =
        identify(&inner, unused) && choose_route(&inner) ? shrink(&inner) : (struct result){ 0 };
    if (ptx.bundle && ptx.finished &&
        predicate_holds(&(struct predicate[]){ predicate_for(job->wanted, 1, 1) }[0],
                        ptx.failure)) {
        g_autoptr(json_t) facts = survey(&inner, &ptx);
        json_array_extend(json_object_get(report, "sources"), json_object_get(facts, "sources"));
        json_object_set(report, "ptx_command", json_object_get(facts, "command"));
    }
    result_release(&ptx);
    job_release(&inner);
}

static void tell_of_other_crashes(struct job *job, json_t *summary, GString *out)
{
    json_t *crashes = store_list(job->store, LIST_SIGHTINGS);
    for (size_t i = 0; i < json_array_size(crashes); i++) {
        const json_t *crash = json_array_get(crashes, i);
        g_string_append_printf(
            out, "%s  %d: %s\n",
            i ? "" : "Other crashes were met on the way (cureduce export --crash N writes one):\n",
            (int)json_get_number(crash, "crash"), json_get_text(crash, "failure"));
    }
    json_object_set_new(summary, "other_crashes", crashes);
}

static json_t *curve_of(const json_t *steps)
{
    json_t *curve = json_array();
    size_t count = json_array_size(steps), stride = count / CURVE_POINTS + 1;
    for (size_t i = 0; i < count; i++)
        if (i % stride == 0 || i + 1 == count)
            json_array_append_new(
                curve, json_pack("[OO]", json_object_get(json_array_get(steps, i), "seconds"),
                                 json_object_get(json_array_get(steps, i), "tokens")));
    return curve;
}

static void summarize(struct job *job, const struct result *result, const char *folder,
                      json_t *report, json_t *summary)
{
    static const char *const routes[] = { "snapshots", "replay", "cold" };
    g_autoptr(json_t) steps = store_list(job->store, LIST_STEPS);
    json_int_t before = (json_int_t)json_get_number(json_array_get(steps, 0), "tokens"),
               after = bundle_tokens(result->bundle);
    double seconds = clock_now() - job->started;
    json_object_update_new(summary,
                           json_pack("{ss so sI sI sI sI sf sf sI ss sO}", "status",
                                     result->finished ? "reduced" : "unfinished", "folder",
                                     json_text(folder), "tokens_before", before, "tokens", after,
                                     "step", (json_int_t)result->step, "probes",
                                     (json_int_t)engine_probes(job->engine), "seconds", seconds,
                                     "own_cpu_seconds", machine_own_cpu(), "own_peak_mb",
                                     (json_int_t)(machine_own_peak() / MEGABYTE), "route",
                                     routes[job->route], "report", report));
    json_object_set_new(summary, "curve", curve_of(steps));
    say("%" JSON_INTEGER_FORMAT " tokens -> %" JSON_INTEGER_FORMAT
        " in %.1f s and %" G_GINT64_FORMAT " probes; verified and written to %s",
        before, after, seconds, engine_probes(job->engine), folder);
    if (!result->finished)
        say("the result is UNFINISHED: its names are scrubbed, but it still holds much of your "
            "logic. The same "
            "command goes on.");
}

int publish(struct job *job, struct result *result, json_t *summary)
{
    if (!result->bundle && stop_requested()) {
        say("stopped without a result, since none could be scrubbed and verified in time; the same "
            "command goes on "
            "from here");
        g_autofree char *earlier = folder_of(job);
        if (file_exists(earlier))
            say("%s is left as it was", earlier);
        json_set_text(summary, "status", "stopped");
        return status_after_stop(EXIT_TROUBLE);
    }
    if (!result->bundle)
        die("no step fails in a cold run, so there is no result. Does the failure happen every "
            "time?");
    g_autofree char *folder = folder_of(job);
    g_autoptr(GString) advice = g_string_new(NULL);
    g_autoptr(GString) told = g_string_new(NULL);
    g_autoptr(json_t) report = survey(job, result);
    add_reduced_ptx(job, result, report);
    if (result->finished)
        compare_toolkits(job, result, report, advice);
    report_write(folder, report, result->bundle, job->options.archive);
    advise(job, result, report, advice);
    if (result->finished && job->command)
        store_set_advice(job->store, advice->str);
    if (bundle_tokens(result->bundle) <= SHORT_RESULT)
        describe_origins(job->store, job->unit.origins, result->step, result->bundle, told);
    g_string_append(told, advice->str);
    tell_of_other_crashes(job, summary, told);
    say_plainly(told->str);
    summarize(job, result, folder, report, summary);
    result_release(result);
    return status_after_stop(0);
}
