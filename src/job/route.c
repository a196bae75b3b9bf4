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

/* What a program may decay into is undefined behaviour, which these warnings catch. */
static const char *const behaviour_warnings = "-Werror=uninitialized -Werror=sometimes-uninitialized -Werror=return-type "
                                              "-Werror=null-dereference -Werror=division-by-zero -Werror=array-bounds "
                                              "-Werror=return-stack-address -Werror=format";

static struct oracle *oracle_for(struct job *job, const struct invocation *invocation, enum route route)
{
    if (route == ROUTE_COLD)
        return cold_new(&job->toolchain, &job->recipe, invocation, job->cold_form, job->objects);
    size_t memory = route == ROUTE_SNAPSHOTS ? MAX(machine_free_memory() / 2, 1) : 0;
    return replay_new(&job->toolchain, invocation, job->wanted, job->recipe.control.program ? (memory + 1) / 2 : memory);
}

struct oracle *make_oracle(struct job *job, const struct invocation *build, enum route route)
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

/* nvcc's prelude and the libraries that the files include, with their macros. */
static char *library_context(const struct job *job, const GPtrArray *flags)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *includes = strings_join(job->recipe.includes, "\n");
    file_write(folder, MAIN_FILE, includes, strlen(includes));
    g_autoptr(GPtrArray) arguments = flags_without(flags, FLAG_MODE | FLAG_OUTPUT | FLAG_TARGET | FLAG_LINKER);
    g_autoptr(GPtrArray) more = strings_from_shell("-E -Xcompiler=-dD,-P,-U__CUDA_ARCH__ -o=context.ii " MAIN_FILE);
    g_ptr_array_insert(arguments, 0, g_strdup(job->toolchain.nvcc));
    strings_extend(arguments, more);
    g_autofree char *output = process_ask(arguments, job->toolchain.environment, folder);
    g_autofree char *path = g_build_filename(folder, "context.ii", NULL);
    char *context = NULL;
    if (output)
        g_file_get_contents(path, &context, NULL, NULL);
    folder_remove(folder);
    return context;
}

struct clang *make_clang(struct job *job, const GPtrArray *flags, GBytes *text, size_t floor)
{
    if (job->recipe.script || strstr(bytes_text(job->unit.text), BOUNDARY_MARK "repro.ptx\n"))
        return NULL;
    g_autofree char *prefix = job_has_prelude(job) ? g_strndup(bytes_text(text), floor) : library_context(job, flags);
    if (!prefix)
        return NULL;
    g_autofree char *context = g_strconcat(job_has_prelude(job) ? keyword_macros : "", prefix, NULL);
    g_autofree char *standard = flags_standard(flags);
    g_autoptr(GPtrArray) warnings = strings_from_shell(job->recipe.run ? behaviour_warnings : "");
    return clang_new(&(struct clang_setup){ standard, job->device, context, warnings });
}

static void equip_with(struct job *job, struct oracle *oracle, double seconds)
{
    GBytes *text = engine_state(job->engine)->text;
    size_t floor = job->frozen ? prelude_end(text) : 0;
    engine_use_oracle(job->engine, oracle, seconds);
    engine_use_clang(job->engine, make_clang(job, job->recipe.build.flags, text, floor), floor);
}

void equip_engine(struct job *job)
{
    struct oracle *oracle = make_oracle(job, &job->recipe.build, job->route);
    if (!oracle)
        job->route = ROUTE_COLD;
    double start = clock_now();
    oracle = oracle ? oracle : make_oracle(job, &job->recipe.build, job->route);
    failure_free(probe_text(job, oracle, engine_state(job->engine)->text));
    equip_with(job, oracle, clock_now() - start);
}

struct finding {
    struct oracle *oracle;
    double seconds;
};

static struct finding try_route(struct job *job, enum route route, GBytes *text)
{
    double start = clock_now();
    struct oracle *oracle = stop_requested() ? NULL : make_oracle(job, &job->recipe.build, route);
    if (!reproduces(job, oracle, text)) {
        oracle_free(oracle);
        return (struct finding){ 0 };
    }
    if (route == ROUTE_REPLAY && job->route == ROUTE_SNAPSHOTS)
        say("snapshots do not reproduce the failure, so %s is started anew for each probe", job->wanted->tool);
    job->route = route;
    job->frozen = job_has_prelude(job) && (job->options.keep_includes || (route == ROUTE_COLD && job->cold_form == FORM_BODY));
    return (struct finding){ oracle, clock_now() - start };
}

static struct finding try_replay(struct job *job, GBytes *text)
{
    struct finding finding = { 0 };
    bool supported = replay_supports(job->wanted->tool) && job_has_prelude(job);
    for (enum route route = job->route; supported && !finding.oracle && route < ROUTE_COLD; route++)
        finding = try_route(job, route, text);
    return finding;
}

static struct finding try_cold(struct job *job, GBytes *text)
{
    job->cold_form = job->recipe.build.is_nvcc || job->recipe.script ? FORM_BODY : FORM_BARE;
    struct finding finding = try_route(job, ROUTE_COLD, text);
    if (finding.oracle || !job_has_prelude(job) || job->cold_form == FORM_BARE || job->options.keep_includes)
        return finding;
    job->cold_form = FORM_BARE;
    return try_route(job, ROUTE_COLD, text);
}

static struct finding try_units(struct job *job)
{
    struct finding finding = { 0 };
    bool replayable = replay_supports(job->wanted->tool);
    for (int way = 0; replayable && !finding.oracle && !stop_requested() && take_unit_subject(job, way); way++) {
        finding = try_replay(job, job->unit.text);
        if (!finding.oracle && way == 0 && job->runs == 1 && !job->recipe.control.program) {
            measure_rate(job, true);
            finding = job_repeats(job) > 1 ? try_replay(job, job->unit.text) : finding;
        }
    }
    if (replayable && !finding.oracle && !stop_requested())
        say("%s alone does not reproduce the failure, so each probe is a whole run of nvcc", job->wanted->tool);
    for (int way = 0; !finding.oracle && !stop_requested() && take_unit_subject(job, way); way++)
        finding = try_cold(job, job->unit.text);
    return finding;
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
    recipe->sanitizer = recipe->run ? toolkit_sanitizer(job) : NULL;
    g_autoptr(Failure) checked = recipe->sanitizer ? recipe_attempt(&attempt, bundle) : NULL;
    if (checked && checked->kind != FAILURE_NONE) {
        say("the control does not pass compute-sanitizer, which therefore cannot guard the reduction");
        g_clear_pointer(&recipe->sanitizer, g_free);
    }
}

static struct finding try_files(struct job *job)
{
    take_files_subject(job);
    const char *mode = flags_last(job->recipe.build.flags, FLAG_MODE);
    job->objects = !mode || text_matches(mode, "link") ? objects_new() : NULL;
    if (job->recipe.control.program)
        check_control(job);
    struct finding finding = try_cold(job, job->unit.text);
    if (finding.oracle || !job->objects)
        return finding;
    g_clear_pointer(&job->objects, objects_free);
    return try_cold(job, job->unit.text);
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
    return replay_supports(last->tool) || fails_on_generated_code(job);
}

bool choose_route(struct job *job)
{
    struct finding finding = { 0 };
    if (job->unit.text) {
        finding = try_replay(job, job->unit.text);
        finding = finding.oracle ? finding : try_cold(job, job->unit.text);
    } else {
        finding = fails_in_one_compile(job) ? try_units(job) : finding;
        finding = finding.oracle || stop_requested() ? finding : try_files(job);
    }
    if (!finding.oracle && !stop_requested())
        die("the failure does not show outside your tree, so it cannot be reduced this way. A script can: see --test.");
    if (!finding.oracle)
        return false;
    g_autofree char *first_flags = strings_to_shell(job->recipe.build.flags);
    job_begin(job);
    if (strcmp(first_flags, engine_state(job->engine)->flags) == 0) {
        equip_with(job, finding.oracle, finding.seconds);
    } else {
        oracle_free(finding.oracle);
        equip_engine(job);
    }
    return true;
}

bool resume_route(struct job *job)
{
    GBytes *text = engine_state(job->engine)->text;
    struct finding finding = try_replay(job, text);
    finding = finding.oracle ? finding : try_cold(job, text);
    if (finding.oracle)
        equip_with(job, finding.oracle, finding.seconds);
    return finding.oracle != NULL;
}
