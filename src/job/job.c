#include "job/work.h"

#include "base/files.h"
#include "base/json.h"
#include "base/machine.h"
#include "base/message.h"
#include "base/stop.h"
#include "base/text.h"
#include "nvcc/flags.h"
#include "report/report.h"

enum { SHORT_RESULT = 400 }; /* tokens that are still printed */

static int status_after_stop(int otherwise)
{
    return stop_signal() ? 128 + stop_signal() : otherwise;
}

static char *folder_of(const struct job *job)
{
    return job->options.folder ? g_strdup(job->options.folder) : g_strconcat(job->name, ".repro", NULL);
}

/* Before any work, so that none is lost. */
static void open_outputs(struct job *job, json_t *summary)
{
    g_autofree char *folder = folder_of(job);
    g_autofree char *database = job->options.database ? g_strdup(job->options.database) : g_strconcat(job->name, ".cureduce.db", NULL);
    if (path_is_within(database, folder))
        die("the database holds your whole source, so it may not be inside the result folder %s. Use --db or -o.", folder);
    report_check_folder(folder);
    job->store = store_open(database, true);
    json_set_text(summary, "database", database);
}

/* The ptxas team wants PTX, so the reproducer's own is reduced in turn. */
static void add_reduced_ptx(struct job *job, const struct result *result, json_t *report)
{
    if (strcmp(job->wanted->tool, "ptxas") != 0 || !job_has_prelude(job) || !result->finished || stop_requested())
        return;
    g_autofree char *folder = scratch_folder();
    g_autoptr(GPtrArray) arguments = invocation_arguments(&job->recipe.build, result->bundle);
    g_autoptr(Pipeline) pipeline = NULL;
    bundle_write(result->bundle, folder);
    strings_add(arguments, "-keep");
    g_autoptr(Failure) failure = toolchain_run(&job->toolchain, arguments, folder, NULL, &pipeline);
    if (!failure_same(job->wanted, failure))
        return;
    const struct step *step = pipeline_last(pipeline);
    g_auto(GStrv) environment = pipeline_environment(pipeline, g_strdupv(job->toolchain.environment));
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
    job_init(&inner, &(struct options){ .files = files, .words = words, .workers = job->options.workers,
                                        .timeout = job->toolchain.timeout, .memory = job->toolchain.memory });
    g_autofree char *database = g_build_filename(folder, "ptx.db", NULL);
    g_autoptr(json_t) unused = json_object();
    inner.store = store_open(database, true);
    inner.quiet = true;
    struct result ptx = identify(&inner, unused) && choose_route(&inner) ? shrink(&inner) : (struct result){ 0 };
    if (ptx.bundle && ptx.finished && failure_same(job->wanted, ptx.failure)) {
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
        g_string_append_printf(out, "%s  %d: %s\n", i ? "" : "Other crashes were met on the way (cureduce export --crash N writes one):\n",
                               (int)json_get_number(crash, "crash"), json_get_text(crash, "failure"));
    }
    json_object_set_new(summary, "other_crashes", crashes);
}

static void summarize(struct job *job, const struct result *result, const char *folder, json_t *report, json_t *summary)
{
    static const char *const routes[] = { "snapshots", "replay", "cold" };
    g_autoptr(json_t) steps = store_list(job->store, LIST_STEPS);
    json_int_t before = (json_int_t)json_get_number(json_array_get(steps, 0), "tokens"), after = bundle_tokens(result->bundle);
    double seconds = clock_now() - job->started;
    json_object_update_new(summary, json_pack("{ss so sI sI sI sI sf sf sI ss sO}", "status", result->finished ? "reduced" : "unfinished",
                                              "folder", json_text(folder), "tokens_before", before, "tokens", after, "step",
                                              (json_int_t)result->step, "probes", (json_int_t)engine_probes(job->engine), "seconds",
                                              seconds, "own_cpu_seconds", machine_own_cpu(), "own_peak_mb",
                                              (json_int_t)(machine_own_peak() / MEGABYTE), "route", routes[job->route], "report", report));
    say("%" JSON_INTEGER_FORMAT " tokens -> %" JSON_INTEGER_FORMAT " in %.1f s and %" G_GINT64_FORMAT " probes; verified and written to %s",
        before, after, seconds, engine_probes(job->engine), folder);
    if (!result->finished)
        say("the result is UNFINISHED: its names are scrubbed, but it still holds much of your logic. The same command goes on.");
}

static int publish(struct job *job, struct result *result, json_t *summary)
{
    if (!result->bundle && stop_requested()) {
        say("stopped without a result; the same command goes on from here");
        json_set_text(summary, "status", "stopped");
        return status_after_stop(EXIT_TROUBLE);
    }
    if (!result->bundle)
        die("no step fails in a cold run, so there is no result. Does the failure happen every time?");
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

/* The host compiler's errors are nvcc's doing only if the code is right. */
static bool is_own_mistake(struct job *job, json_t *summary)
{
    g_autoptr(GString) advice = g_string_new(NULL);
    if (job->wanted->kind != FAILURE_ERRORS || job->recipe.control.program || job->options.allow_invalid || !tell_of_mistake(job, advice))
        return false;
    say("the host compiler fails with ordinary errors only. It printed:");
    say_quoted(job->wanted->output);
    say_plainly(advice->str);
    json_set_text(summary, "status", "errors");
    return true;
}

static int reduce(struct job *job, json_t *summary)
{
    for (char **toolkit = job->options.toolkits; toolkit && *toolkit; toolkit++)
        g_free(toolkit_nvcc(*toolkit));
    if (!identify(job, summary))
        return stop_requested() ? status_after_stop(EXIT_TROUBLE) : EXIT_NOT_AS_ASKED;
    if (job->wanted->kind == FAILURE_ERRORS && fails_on_generated_code(job) && take_unit_subject(job, 0) && is_own_mistake(job, summary))
        return EXIT_NOT_AS_ASKED;
    unit_release(job->recipe.script || command_direct_tool(job->command) ? &(struct unit){ 0 } : &job->unit);
    open_outputs(job, summary);
    struct result result = choose_route(job) ? shrink(job) : (struct result){ 0 };
    return publish(job, &result, summary);
}

int job_reduce(const struct options *options, json_t *summary)
{
    struct job job;
    job_init(&job, options);
    int status = reduce(&job, summary);
    job_release(&job);
    return status;
}

static void give_second_opinion(struct job *job, json_t *summary)
{
    g_autoptr(GString) advice = g_string_new(NULL);
    if (!job->unit.text && !take_unit_subject(job, 0))
        take_files_subject(job);
    struct opinion opinion = opinion_of_source(job);
    const char *verdict = tell_of_mistake(job, advice) ? "rejects" : opinion.known ? "accepts" : "inconclusive";
    say_plainly(advice->len ? advice->str : opinion.known ? "Clang finds no mistake in your code.\n" : "Clang has no opinion.\n");
    json_object_update_new(summary, json_pack("{ss ss sI}", "status", "fails", "clang", verdict, "bytes", (json_int_t)g_bytes_get_size(job->unit.text)));
}

int job_check(const struct options *options, json_t *summary)
{
    struct job job;
    job_init(&job, options);
    bool fails = identify(&job, summary);
    if (fails)
        give_second_opinion(&job, summary);
    job_release(&job);
    return stop_requested() ? status_after_stop(EXIT_TROUBLE) : fails ? 0 : EXIT_NOT_AS_ASKED;
}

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
    g_autoptr(GPtrArray) flags = strings_from_shell(store_step(job->store, step).flags);
    job_set_flags(job, flags);
    job_public_words(job);
    failure_free(job->wanted);
    job->wanted = failure_from_json(identity);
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
    g_autoptr(GPtrArray) flags = strings_from_shell(engine_state(job->engine)->flags);
    job_set_flags(job, flags);
    struct result result = resume_route(job) ? deliver_unfinished(job) : (struct result){ 0 };
    engine_return_to(job->engine, latest);
    return result;
}

int job_export(const struct options *options, int64_t step, int64_t crash, json_t *summary)
{
    struct job job;
    job_init(&job, options);
    if (!file_exists(options->database))
        die("there is no database %s.", options->database);
    job.store = store_open(options->database, true);
    if (step && !store_step(job.store, step).id)
        die("%s holds no step %" G_GINT64_FORMAT ".", options->database, step);
    if (crash)
        adopt_crash(&job, crash);
    else
        job_load(&job, step ? store_step(job.store, step).reduction : 0);
    if (options->nvcc && job.recipe.build.is_nvcc) {
        g_free(job.recipe.build.program);
        g_free((char *)job.toolchain.nvcc);
        job.recipe.build.program = toolkit_nvcc(options->nvcc);
        job.toolchain.nvcc = g_strdup(job.recipe.build.program);
    }
    if (job.recipe.build.program && !file_exists(job.recipe.build.program))
        die("%s is gone. Name the same release with --nvcc.", job.recipe.build.program);
    g_autofree char *folder = folder_of(&job);
    if (path_is_within(options->database, folder))
        die("the database holds your whole source, so it may not be inside the result folder %s.", folder);
    report_check_folder(folder);
    struct result result = !crash ? export_step(&job, step) : resume_route(&job) ? shrink(&job) : (struct result){ 0 };
    int status = publish(&job, &result, summary);
    job_release(&job);
    return status;
}
