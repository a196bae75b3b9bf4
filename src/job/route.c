/* Finds the fastest way of testing candidates that reproduces the failure. */
#include "job/work.h"

#include "base/files.h"
#include "base/machine.h"
#include "base/message.h"
#include "base/stop.h"
#include "base/text.h"
#include "nvcc/flags.h"
#include "oracle/cold.h"
#include "oracle/replay.h"
#include "syntax/sections.h"

/* How long a compile that is not stuck is taken to last, when only the stuck one has been seen. */
enum { RUNAWAY_SECONDS = 2 };

static struct oracle *oracle_for(const struct job *job, const struct invocation *invocation, enum route route)
{
    if (route == ROUTE_COLD)
        return cold_new(&job->toolchain, &job->recipe, invocation, job->cold_form, job->objects);
    size_t memory = route == ROUTE_SNAPSHOTS ? MAX(machine_free_memory() / 2, 1) : 0;
    return replay_new(&job->toolchain, invocation, job->wanted,
                      job->recipe.control.program ? (memory + 1) / 2 : memory);
}

struct oracle *make_oracle(const struct job *job, const struct invocation *build, enum route route)
{
    struct oracle *main = oracle_for(job, build, route);
    if (!main || !job->recipe.control.program)
        return main;
    struct oracle *control = oracle_for(job, &job->recipe.control, route);
    if (control)
        return controlled_new(main, control, job->wanted);
    oracle_free(main);
    return NULL;
}

struct failure *probe_text(const struct job *job, struct oracle *oracle, GBytes *text)
{
    struct draft draft = draft_make(text, NULL);
    if (oracle->rebase)
        oracle->rebase(oracle, text);
    struct failure *failure = oracle->probe(oracle, &draft, job->toolchain.timeout, NULL);
    draft_release(&draft);
    return failure;
}

bool reproduces(const struct job *job, struct oracle *oracle, GBytes *text)
{
    for (int i = 0; oracle && i < job_repeats(job); i++) {
        g_autoptr(Failure) failure = probe_text(job, oracle, text);
        if (failure_same(job->wanted, failure))
            return true;
    }
    return false;
}

struct oracle *replay_with(const struct job *job, const GPtrArray *flags)
{
    struct invocation build = job->recipe.build;
    build.flags = (GPtrArray *)flags;
    return oracle_for(job, &build, ROUTE_REPLAY);
}

/* Returns false if the flags do not allow the job's route. */
static bool equip(struct job *job)
{
    struct oracle *oracle = make_oracle(job, &job->recipe.build, job->route);
    if (!oracle)
        return false;
    GBytes *text = engine_state(job->engine)->text;
    size_t floor = job->frozen ? prelude_end(text) : 0;
    bool runaway = failure_is_runaway(job->wanted);
    double usual = MIN(job->seconds, runaway ? RUNAWAY_SECONDS : job->seconds);
    double share = (double)g_bytes_get_size(text) / (double)g_bytes_get_size(job->unit.text);
    engine_use_oracle(job->engine, oracle, job->route == ROUTE_COLD ? usual : usual * MIN(share, 1));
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
    job->frozen =
        job_has_prelude(job) && (job->options.keep_includes || (route == ROUTE_COLD && job->recipe.build.is_nvcc));
    bool equipped = equip(job), untouched = g_bytes_equal(engine_state(job->engine)->text, job->unit.text);
    if (equipped && untouched && job_has_prelude(job))
        engine_prune(job->engine, origins_library_end(job->unit.origins));
    else if (equipped)
        engine_note_own_code(job->engine, own_bytes_left(job));
    if (!equipped || !(engine_try(job->engine, "check", NULL) || stop_requested())) {
        job->route = before;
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

static bool try_units(struct job *job)
{
    bool replayable = replay_supports(job->wanted);
    for (int way = 0; replayable && !stop_requested() && take_unit_subject(job, way); way++)
        if (try_replay(job) || abandon(job) || (turns_out_flaky(job) && (try_replay(job) || abandon(job))))
            return true;
    if (replayable && !stop_requested())
        say("%s alone does not reproduce the failure, so each probe is a whole run of nvcc", job->wanted->tool);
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
    g_autoptr(Failure) failure = recipe_attempt(&attempt, bundle);
    if (failure->kind != FAILURE_NONE && failure->kind != FAILURE_CANCELLED) {
        say_quoted(failure->output);
        die("the control must succeed on the input, and it does not.");
    }
    recipe->sanitizer = recipe->run ? toolchain_program(&job->toolchain, "compute-sanitizer") : NULL;
    g_autoptr(Failure) checked = recipe->sanitizer ? recipe_attempt(&attempt, bundle) : NULL;
    if (checked && checked->kind != FAILURE_NONE) {
        say("the control does not pass compute-sanitizer, which therefore cannot guard the reduction");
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
    if (job->wanted->kind == FAILURE_RUN || job->options.good || !last)
        return false;
    const char *input = step_input(last);
    for (guint i = 0; input && i < job->command->inputs->len; i++)
        if (strcmp(input, strings_at(job->command->inputs, i)) == 0)
            return false; /* the user's own PTX */
    return !strcmp(last->tool, TOOL_HOST) ? fails_on_generated_code(job) : replay_supports(job->wanted);
}

bool choose_route(struct job *job)
{
    find_first_kernel(job);
    bool found = job->unit.text
                     ? resume_route(job) || abandon(job)
                     : (fails_in_one_compile(job) && try_units(job)) || (!stop_requested() && try_files(job));
    if (!found && !stop_requested())
        die("the failure does not show outside your tree, so it cannot be reduced this way. A script can: see "
            "--test.");
    return found;
}

bool resume_route(struct job *job)
{
    return try_replay(job) || try_cold(job);
}
