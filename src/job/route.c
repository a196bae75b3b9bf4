/* Finds the fastest way of testing candidates that reproduces the failure. */
#include "job/work.h"

#include "base/files.h"
#include "base/machine.h"
#include "base/message.h"
#include "base/stop.h"
#include "base/text.h"
#include "compiler/nvcc/flags.h"
#include "predicate/predicate.h"
#include "runner/cold.h"
#include "runner/replay.h"
#include "syntax/sections.h"

/* How long a compile that is not stuck is taken to last, when only the stuck one has been seen. */
enum { RUNAWAY_SECONDS = 2 };

static struct runner *runner_for(const struct job *job, const struct invocation *invocation,
                                 enum route route)
{
    if (route == ROUTE_COLD)
        return cold_new(&job->toolchain, &job->recipe, invocation, job->cold_form, job->objects);
    size_t memory = route == ROUTE_SNAPSHOTS ? MAX(machine_free_memory() / 2, 1) : 0;
    return replay_new(&job->toolchain, invocation, job->wanted,
                      job->recipe.control.program ? (memory + 1) / 2 : memory, !job->patient);
}

struct runner *make_runner(const struct job *job, const struct invocation *build, enum route route)
{
    struct runner *main = runner_for(job, build, route);
    if (!main || !job->recipe.control.program)
        return main;
    struct runner *control = runner_for(job, &job->recipe.control, route);
    if (control)
        return controlled_new(main, control, job->wanted);
    runner_free(main);
    return NULL;
}

struct outcome *probe_text(const struct job *job, struct runner *runner, GBytes *text)
{
    struct draft draft = draft_make(text, NULL);
    if (runner->rebase)
        runner->rebase(runner, text);
    struct outcome *failure = runner->run(runner, &draft, job->toolchain.timeout, NULL);
    draft_release(&draft);
    return failure;
}

bool reproduces(const struct job *job, struct runner *runner, GBytes *text)
{
    for (int i = 0; runner && i < job_repeats(job); i++) {
        g_autoptr(Outcome) failure = probe_text(job, runner, text);
        if (predicate_holds(&(struct predicate[]){ predicate_for(job->wanted, 1, 1) }[0], failure))
            return true;
    }
    return false;
}

struct runner *replay_with(const struct job *job, const GPtrArray *flags)
{
    struct invocation build = job->recipe.build;
    build.flags = (GPtrArray *)flags;
    return runner_for(job, &build, ROUTE_REPLAY);
}

/* Returns false if the flags do not allow the job's route. */
static bool equip(struct job *job)
{
    struct runner *runner = make_runner(job, &job->recipe.build, job->route);
    if (!runner)
        return false;
    GBytes *text = engine_state(job->engine)->text;
    size_t floor = job->frozen ? prelude_end(text) : 0;
    double usual = outcome_is_runaway(job->wanted) && !job->patient
                       ? MIN(job->seconds, RUNAWAY_SECONDS)
                       : job->seconds;
    engine_use_runner(job->engine, runner, MAX(usual, job->slowest_probe));
    engine_use_clang(job->engine, make_clang(job, job->recipe.build.flags, text, floor), floor);
    return true;
}

void equip_engine(struct job *job)
{
    if (equip(job))
        return;
    job->route = ROUTE_COLD;
    equip(job);
}

/* The size of the user's own code at the end, if no step has touched it yet; or 0. */
static size_t own_bytes_left(const struct job *job)
{
    GBytes *text = engine_state(job->engine)->text;
    const char *own = bytes_text(job->unit.text) + origins_library_end(job->unit.origins);
    return g_str_has_suffix(bytes_text(text), own) ? strlen(own) : 0;
}

/* Returns whether the engine's runner reproduces the failure. The first guess shows that at less
 * cost than the whole text does. But once a route has failed, the next is not pruned on trust. */
static bool prune_and_check(struct job *job)
{
    struct engine *engine = job->engine;
    bool untouched = g_bytes_equal(engine_state(engine)->text, job->unit.text);
    if (!untouched || !job_has_prelude(job)) {
        engine_note_own_code(engine, own_bytes_left(job));
        return engine_try(engine, "check", NULL) || engine_misled(engine);
    }
    if (job->failed_routes > 0 && !engine_try(engine, "check", NULL))
        return false;
    bool fails = engine_prune(engine, origins_library_end(job->unit.origins)) &&
                 engine_try(engine, "check", NULL);
    return fails || engine_misled(engine); /* which shrink() deals with */
}

static bool try_route(struct job *job, enum route route)
{
    if (stop_requested())
        return false;
    enum route before = job->route;
    if (!job->engine) {
        hold_to_kernel(job);
        job_begin(job);
    }
    job->route = route;
    /* In a whole run, what nvcc adds to the text needs the prelude too. */
    job->frozen = job_has_prelude(job) && (job->options.keep_includes ||
                                           (route == ROUTE_COLD && job->recipe.build.is_nvcc));
    if (!equip(job) || !(prune_and_check(job) || stop_requested())) {
        job->route = before;
        job->failed_routes++;
        return false;
    }
    if (route == ROUTE_REPLAY && before == ROUTE_SNAPSHOTS)
        say("snapshots do not reproduce the failure, so each probe reads the whole text");
    return true;
}

static bool try_replay(struct job *job)
{
    bool supported = replay_supports(job->wanted) && job_has_prelude(job);
    for (enum route route = job->route; supported && route < ROUTE_COLD; route++)
        if (try_route(job, route))
            return true;
    return false;
}

static bool try_cold(struct job *job)
{
    job->cold_form = job->recipe.build.is_nvcc || job->recipe.script ? FORM_BODY : FORM_BARE;
    if (try_route(job, ROUTE_COLD))
        return true;
    if (!job_has_prelude(job) || job->cold_form == FORM_BARE || job->options.keep_includes)
        return false;
    job->cold_form = FORM_BARE;
    return try_route(job, ROUTE_COLD);
}

/* Returns false, so that it can end a chain of tries. */
static bool abandon(struct job *job)
{
    if (job->engine && !stop_requested()) {
        g_clear_pointer(&job->engine, engine_free);
        store_abandon(job->store);
    }
    return false;
}

static bool turns_out_flaky(struct job *job)
{
    if (job->runs > 1 || job->recipe.control.program)
        return false;
    measure_rate(job, true);
    return job_repeats(job) > 1;
}

/* Whether the control gets through the unit, which was preprocessed with the failing build's flags.
 */
static bool control_reads_unit(const struct job *job)
{
    struct runner *control = runner_for(job, &job->recipe.control, ROUTE_REPLAY);
    g_autoptr(Outcome) failure = control ? probe_text(job, control, job->unit.text) : NULL;
    runner_free(control);
    return !failure || failure->kind == OUTCOME_SUCCESS || failure->kind == OUTCOME_CANCELLED;
}

/* Another -std makes the headers give other code. Such a control says nothing of the code that
 * fails, and could be kept only with the headers whole. */
static void drop_control_of_other_code(struct job *job)
{
    if (!job->recipe.control.program || job->options.keep_includes || job->options.allow_invalid ||
        g_strcmp0(flags_last(job->recipe.build.flags, FLAG_STANDARD),
                  flags_last(job->recipe.control.flags, FLAG_STANDARD)) == 0 ||
        control_reads_unit(job))
        return;
    g_autoptr(Outcome) whole =
        run_original(job, job->recipe.control.program, job->options.good_flags, NULL);
    if (whole->kind != OUTCOME_SUCCESS)
        return;
    say("under the control's -std your headers give other code, so it cannot vouch for the code "
        "that fails. Clang "
        "judges that instead.");
    g_clear_pointer(&job->recipe.control.program, g_free);
    job->options.good_flags = job->options.good_nvcc = NULL;
}

static bool try_replays(struct job *job)
{
    for (int way = 0; !stop_requested() && take_unit_subject(job, way); way++) {
        if (way == 0)
            drop_control_of_other_code(job);
        if (try_replay(job))
            return true;
        abandon(job);
    }
    return false;
}

static bool try_units(struct job *job)
{
    if (replay_supports(job->wanted)) {
        if (try_replays(job) || (turns_out_flaky(job) && try_replays(job)))
            return true;
        if (!stop_requested())
            say("%s alone does not reproduce the failure, so each probe is a whole run of nvcc",
                job->wanted->tool);
    }
    for (int way = 0; !stop_requested() && take_unit_subject(job, way); way++)
        if (try_cold(job) || abandon(job))
            return true;
    return false;
}

static void check_control(struct job *job)
{
    struct recipe *recipe = &job->recipe;
    g_autoptr(Bundle) bundle = bundle_make(job->unit.text, FORM_BODY, NULL, false);
    struct attempt attempt = { &job->toolchain, recipe, &recipe->control, NULL, job->objects };
    g_autoptr(Outcome) failure = recipe_attempt(&attempt, bundle);
    if (failure->kind != OUTCOME_SUCCESS && failure->kind != OUTCOME_CANCELLED) {
        say_quoted(failure->output);
        die("the control must succeed on the input, and it does not.");
    }
    recipe->sanitizer =
        recipe->run ? toolchain_program(&job->toolchain, "compute-sanitizer") : NULL;
    g_autoptr(Outcome) checked = recipe->sanitizer ? recipe_attempt(&attempt, bundle) : NULL;
    if (checked && checked->kind != OUTCOME_SUCCESS) {
        say("the control does not pass compute-sanitizer, which therefore cannot guard the "
            "reduction");
        g_clear_pointer(&recipe->sanitizer, g_free);
    }
}

static bool try_files(struct job *job)
{
    take_files_subject(job);
    const char *mode = flags_last(job->recipe.build.flags, FLAG_MODE);
    job->objects = !mode || text_matches(mode, "link") ? objects_new() : NULL;
    if (job->recipe.control.program)
        check_control(job);
    if (try_cold(job) || abandon(job))
        return true;
    if (!job->objects)
        return false;
    g_clear_pointer(&job->objects, objects_free);
    return try_cold(job) || abandon(job);
}

static bool fails_in_one_compile(const struct job *job)
{
    const struct step *last = pipeline_last(job->pipeline);
    if (job->wanted->kind == OUTCOME_RUN || job->options.good || !last)
        return false;
    const char *input = step_input(last);
    for (guint i = 0; input && i < job->command->inputs->len; i++)
        if (strcmp(input, strings_at(job->command->inputs, i)) == 0)
            return false; /* the user's own PTX */
    return !strcmp(last->tool, TOOL_HOST) ? fails_on_generated_code(job)
                                          : replay_supports(job->wanted);
}

bool choose_route(struct job *job)
{
    find_first_kernel(job);
    bool found = job->unit.text ? resume_route(job) || abandon(job)
                                : (fails_in_one_compile(job) && try_units(job)) ||
                                      (!stop_requested() && try_files(job));
    if (!found && !stop_requested())
        die("the failure does not show outside your tree, so it cannot be reduced this way. A "
            "script can: see "
            "--test.");
    return found;
}

bool resume_route(struct job *job)
{
    return try_replay(job) || try_cold(job);
}
