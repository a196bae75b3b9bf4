/* Gathers the facts of the report. None of them may be private. */
#include "job/work.h"

#include "base/files.h"
#include "base/json.h"
#include "base/machine.h"
#include "base/stop.h"
#include "base/text.h"
#include "compiler/nvcc/flags.h"
#include "job/run.h"
#include "predicate/predicate.h"
#include "syntax/sections.h"

#include <sys/utsname.h>

enum { REPLAYS = 10, QUICK_BYTES = 60000 };

GBytes *quick_text(struct job *job, const struct result *result)
{
    if (!result->finished || job->route == ROUTE_COLD || outcome_is_runaway(job->wanted))
        return NULL;
    return store_text(job->store, result->step);
}

/* For what a compiler prints. Paths shrink to their last part, and those of the scratch space go.
 */
static json_t *without_paths(const char *text)
{
    g_autofree char *bare = text_replace(text, "(?<![\\w.+<)])/(?:[^\\s/\"':,]+/)+", "");
    return json_take_text(text_replace(bare, "tmpxft_[0-9a-f]+_[0-9a-f]+-\\d+_", ""));
}

/* A file or folder of the user's machine cannot go into a script, so its flag is left to whoever
 * runs it. */
static json_t *describe_invocation(const struct invocation *invocation, const struct bundle *bundle,
                                   json_t *missing)
{
    g_autoptr(GPtrArray) arguments = invocation_arguments(invocation, bundle);
    g_autofree char *program =
        invocation->is_nvcc ? g_strdup("nvcc") : g_path_get_basename(invocation->program);
    json_t *words = json_pack("[o]", json_text(program));
    for (guint i = 0; i < arguments->len; i++) {
        const char *word = strings_at(arguments, i);
        if (!strchr(word, '/')) {
            json_array_append_new(words, json_text(word));
        } else if (flag_role(word) == FLAG_HOST_COMPILER) {
            if (!g_file_test(flag_value(word), G_FILE_TEST_IS_DIR))
                json_array_append_new(words, json_sprintf("-ccbin=%s", strrchr(word, '/') + 1));
        } else if (missing) {
            json_array_append_new(missing,
                                  json_take_text(*word == '-' ? text_replace(word, "/.*", "PATH")
                                                              : g_strdup("an object or library")));
        }
    }
    return words;
}

static void describe_commands(const struct job *job, const struct result *result, json_t *report)
{
    const struct recipe *recipe = &job->recipe;
    json_t *missing = json_array();
    if (recipe->build.program)
        json_object_set_new(report, "command",
                            describe_invocation(&recipe->build, result->bundle, missing));
    if (recipe->control.program)
        json_object_set_new(report, "control",
                            describe_invocation(&recipe->control, result->bundle, NULL));
    if (recipe->control.program && recipe->control.is_nvcc) {
        struct toolchain good = job->toolchain;
        good.nvcc = recipe->control.program;
        json_object_set_new(report, "control_toolkit", json_take_text(toolchain_version(&good)));
    }
    if (recipe->run) {
        g_autoptr(GPtrArray) paths = strings_new();
        g_autoptr(GPtrArray) names = strings_new();
        json_object_set_new(report, "run", json_take_text(run_portable(recipe->run, paths, names)));
        json_object_set_new(report, "left_out_files", json_from_strings(names));
    }
    json_object_set_new(report, "left_out_arguments", missing);
}

static void describe_system(const struct job *job, json_t *report)
{
    struct utsname system;
    uname(&system);
    g_autofree char *name = machine_system_name();
    json_object_set_new(report, "versions",
                        json_pack("{so so so ss}", "nvcc", json_text(job->version), "host_compiler",
                                  json_text(job->host_version), "os",
                                  json_sprintf("%s, %s", name ? name : "Linux", system.machine),
                                  "cureduce", PACKAGE_VERSION));
}

struct replays {
    const struct job *job;
    GBytes *text;
    struct runner *runner;
    const GPtrArray *targets;
};

static json_t *fails_again(const void *data, guint index)
{
    (void)index;
    const struct replays *replays = data;
    g_autoptr(Outcome) failure = probe_text(replays->job, replays->runner, replays->text);
    return json_boolean(predicate_holds(
        &(struct predicate[]){ predicate_for(replays->job->wanted, 1, 1) }[0], failure));
}

static void measure_reproduction(struct job *job, const struct result *result, json_t *report)
{
    g_autoptr(GBytes) text = quick_text(job, result);
    struct runner *replay = text && !job->frozen ? replay_with(job, job->recipe.build.flags) : NULL;
    g_autoptr(json_t) verdicts = job_map(job, replay ? REPLAYS : 0, fails_again,
                                         &(struct replays){ job, text, replay, NULL });
    runner_free(replay);
    int failures = 0;
    for (size_t i = 0; i < json_array_size(verdicts); i++)
        failures += json_is_true(json_array_get(verdicts, i));
    json_object_set_new(report, "reproduces",
                        json_pack("{si si si si si si}", "original_runs", job->runs,
                                  "original_failures", job->failures, "runs", result->runs,
                                  "failures", result->failures, "tool_runs",
                                  (int)json_array_size(verdicts), "tool_failures", failures));
}

static json_t *fails_on_target(const void *data, guint index)
{
    const struct replays *replays = data;
    const struct job *job = replays->job;
    g_autoptr(GPtrArray) flags = flags_without(job->recipe.build.flags, FLAG_TARGET);
    strings_addf(flags, "-arch=%s", strings_at(replays->targets, index));
    struct runner *replay = replay_with(job, flags);
    bool fails = reproduces(job, replay, replays->text);
    runner_free(replay);
    return json_boolean(fails);
}

static void try_targets(struct job *job, const struct result *result, json_t *report)
{
    g_autoptr(GBytes) text =
        job->device && job->recipe.build.is_nvcc ? quick_text(job, result) : NULL;
    g_autoptr(GPtrArray) question = strings_new();
    strings_add(question, job->toolchain.nvcc);
    strings_add(question, "--list-gpu-code");
    g_autofree char *listing =
        text ? process_ask(question, job->toolchain.environment, NULL) : NULL;
    g_autoptr(GPtrArray) targets = listing ? strings_from_shell(listing) : NULL;
    if (!targets)
        return;
    strings_sort(targets);
    g_autoptr(json_t) verdicts =
        job_map(job, targets->len, fails_on_target, &(struct replays){ job, text, NULL, targets });
    json_t *failing = json_array(), *others = json_array();
    for (guint i = 0; i < json_array_size(verdicts); i++)
        json_array_append_new(json_is_true(json_array_get(verdicts, i)) ? failing : others,
                              json_text(strings_at(targets, i)));
    json_object_set_new(report, "targets", json_pack("{so so}", "fail", failing, "do_not", others));
}

/* Where a byte of the text is in the result. */
static void locate(const struct bundle *bundle, size_t offset, json_t *json)
{
    size_t nearest = 0;
    for (guint file = 0; file < bundle->names->len; file++) {
        const GArray *lines = bundle->origins->pdata[file];
        for (guint line = 0; line < lines->len; line++) {
            size_t start = g_array_index(lines, size_t, line);
            if (start > offset || start < nearest)
                continue;
            nearest = start;
            json_object_update_new(
                json,
                json_pack("{ss si}", "file", strings_at(bundle->names, file), "line", line + 1));
        }
    }
}

static void ask_clang(struct job *job, const struct result *result, json_t *report)
{
    g_autoptr(GBytes) text = store_text(job->store, result->step);
    size_t floor = job->frozen ? prelude_end(text) : 0;
    if (!engine_clang(job->engine) || g_bytes_get_size(text) - floor > QUICK_BYTES)
        return;
    struct opinion opinion = clang_opinion(engine_clang(job->engine), bytes_text(text) + floor, 0);
    json_t *json = json_pack("{ss}", "verdict", opinion_verdict(&opinion));
    if (opinion.errors) {
        json_object_set_new(json, "error", without_paths(opinion.message));
        locate(result->bundle, floor + opinion.offset, json);
    }
    json_object_set_new(report, "clang", json);
}

json_t *survey(struct job *job, const struct result *result)
{
    g_autofree char *title =
        outcome_title(result->failure->kind == OUTCOME_ERRORS ? job->wanted : result->failure);
    json_t *report =
        json_pack("{so sb sI}", "title", without_paths(title), "finished", result->finished,
                  "tokens", (json_int_t)bundle_tokens(result->bundle));
    json_t *failure = outcome_to_json(result->failure);
    json_object_set_new(failure, "message", without_paths(result->failure->message));
    json_object_set_new(report, "failure", failure);
    json_object_set_new(report, "output",
                        job->recipe.script ? json_string("")
                                           : without_paths(result->failure->output));
    if (job->wanted->kind == OUTCOME_HANG)
        json_object_set_new(report, "timeout", json_real(job->toolchain.timeout));
    if (outcome_is_overflow(job->wanted) && machine_stack_limit() > 0)
        json_object_set_new(report, "stack_kb",
                            json_integer((json_int_t)(machine_stack_limit() / 1024)));
    if (job->wanted->kind == OUTCOME_MEMORY && !outcome_is_overflow(job->wanted))
        json_object_set_new(report, "memory_kb",
                            json_integer((json_int_t)(job->toolchain.memory / 1024)));
    json_t *sources = json_array();
    for (guint i = 0; i < result->bundle->names->len; i++)
        json_array_append_new(
            sources, json_pack("{so so}", "name", json_text(strings_at(result->bundle->names, i)),
                               "text", json_text(strings_at(result->bundle->texts, i))));
    json_object_set_new(report, "sources", sources);
    describe_commands(job, result, report);
    describe_system(job, report);
    measure_reproduction(job, result, report);
    try_targets(job, result, report);
    ask_clang(job, result, report);
    return report;
}
