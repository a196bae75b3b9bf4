#include "runner/replay.h"

#include "base/files.h"
#include "base/text.h"
#include "compiler/nvcc/places.h"
#include "compiler/nvcc/xref.h"
#include "predicate/predicate.h"
#include "runner/snapshots.h"
#include "source/unit.h"

#include <string.h>

/* Two such periods in the wanted frames count as the hang. The final check takes the full time. */
enum { PROBE_SPIN_MS = 40 };

struct replay {
    struct runner runner;
    const struct toolchain *toolchain;
    const struct outcome *wanted;
    struct pipeline *pipeline;
    const struct step *front, *back; /* `back` is ptxas, the host compiler or NULL */
    GPtrArray *talkative;            /* the arguments of `front` without our limit on errors */
    bool hasty; /* a tool that spins where the wanted runaway does is taken to be that */
    char *folder;
    char **environment;
    struct snapshots *snapshots;
    atomic_bool snapshots_work;
    GAsyncQueue *free_folders;
    atomic_int folder_count;
    /* An output that the tool opens only after the point of the failure, once that is known. */
    _Atomic(const char *) stop_at;
    atomic_bool stop_known;
};

bool replay_supports(const struct outcome *failure)
{
    if (!strcmp(failure->tool, TOOL_HOST))
        return !strstr(failure->output, ".stub.c");
    return tool_runs_alone(failure->tool);
}

static void write_input(const struct replay *replay, const char *folder, const char *text)
{
    g_autofree char *input = g_strconcat(keyword_macros, text, NULL);
    file_write(folder, step_input(replay->front), input, strlen(input));
}

static void prepare_folder(const struct replay *replay, const char *folder, const char *text)
{
    write_input(replay, folder, text);
    if (replay->back &&
        !strcmp(replay->back->tool, TOOL_HOST)) /* cicc would write the kernels' stubs */
        file_write(folder, step_value(replay->front, "--stub_file_name"), "", 0);
}

static char *take_folder(struct replay *replay)
{
    char *folder = g_async_queue_try_pop(replay->free_folders);
    if (!folder) {
        folder = g_strdup_printf("%s/%d", replay->folder, replay->folder_count++);
        prepare_folder(replay, folder, "");
    }
    return folder;
}

static struct launch launch_of(const struct replay *replay, const struct step *step,
                               const char *folder)
{
    return (struct launch){ step->arguments, replay->environment, folder, replay->toolchain->memory,
                            0 };
}

static bool spins_as_wanted(const char *output, void *wanted)
{
    return predicate_for(wanted, 1, 1).foresees(wanted, output);
}

enum manner {
    ALL_ERRORS = 1 << 0, /* the run goes on after the first */
    TO_THE_END = 1 << 1, /* a runaway is not taken on the look of it */
};

static struct patience patience_of(const struct replay *replay, double seconds,
                                   const atomic_bool *cancel, unsigned manner)
{
    bool hasty = replay->hasty && !(manner & TO_THE_END);
    return (struct patience){ seconds, cancel, hasty ? spins_as_wanted : NULL,
                              (void *)replay->wanted };
}

static struct run run_front(struct replay *replay, const struct draft *draft, const char *folder,
                            const struct patience *patience, bool all_errors)
{
    struct run run = { 0 };
    if (replay->snapshots && !all_errors) {
        bool ran = snapshots_run(replay->snapshots, draft, folder, replay->stop_at, patience, &run);
        if (ran)
            replay->snapshots_work = true;
        /* If they have died since, the tool is started anew. If they never worked, the caller must
         * learn that. */
        run.status = ran ? run.status : 1;
        if (ran || !replay->snapshots_work)
            return run;
    }
    run_release(&run);
    g_autoptr(GBytes) text = draft_text(draft);
    write_input(replay, folder, bytes_text(text));
    struct launch launch = launch_of(replay, replay->front, folder);
    launch.arguments = all_errors ? replay->talkative : launch.arguments;
    return process_run(&launch, patience);
}

static void learn_where_to_stop(struct replay *replay, const char *notes)
{
    static const char *const outputs[] = { "--gen_c_file_name", "--stub_file_name" };
    if (replay->back || !strstr(notes, " fork ") || atomic_exchange(&replay->stop_known, true))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(outputs) && !replay->stop_at; i++) {
        const char *name = step_value(replay->front, outputs[i]);
        g_autofree char *note = g_strdup_printf(" open 0 %s\n", name ? name : "");
        if (!strstr(notes, note))
            replay->stop_at = name;
    }
}

static struct outcome *run_draft(struct replay *replay, const struct draft *draft, double seconds,
                                 const atomic_bool *cancel, unsigned manner)
{
    const struct outcome *wanted = replay->wanted;
    struct patience patience = patience_of(replay, seconds, cancel, manner);
    char *folder = take_folder(replay);
    const struct step *step = replay->front;
    struct run run = run_front(replay, draft, folder, &patience, manner & ALL_ERRORS);
    if (replay->back && run.ending == ENDED && run.status == 0) {
        struct launch launch = launch_of(replay, step = replay->back, folder);
        run_release(&run);
        run = process_run(&launch, &patience);
    }
    struct outcome *failure = outcome_read(&run, step->tool);
    if (run.ending == TIMED_OUT && wanted->kind != OUTCOME_HANG)
        failure->frame_count = 0; /* it might have come to a good end */
    if (predicate_holds(&(struct predicate[]){ predicate_for(wanted, 1, 1) }[0], failure))
        learn_where_to_stop(replay, run.output->str);
    run_release(&run);
    g_async_queue_push_front(replay->free_folders, folder);
    return failure;
}

static struct outcome *probe(struct runner *runner, const struct draft *draft, double seconds,
                             const atomic_bool *cancel)
{
    return run_draft((struct replay *)runner, draft, seconds, cancel, 0);
}

static struct outcome *explain(struct runner *runner, const struct draft *draft, double seconds)
{
    return run_draft((struct replay *)runner, draft, seconds, NULL, ALL_ERRORS);
}

static struct outcome *confirm(struct runner *runner, const struct draft *draft,
                               const atomic_bool *cancel)
{
    struct replay *replay = (struct replay *)runner;
    return run_draft(replay, draft, replay->toolchain->timeout, cancel, TO_THE_END);
}

/* The text without the markers of system headers, which restart the count of lines. */
static char *without_markers(GBytes *text)
{
    char *plain = g_strdup(bytes_text(text));
    for (char *at = plain; (at = strstr(at, "\n# 1 \"")); at++)
        memset(at + 1, ' ', strcspn(at + 1, "\n"));
    return plain;
}

static bool writes_host_code(const struct replay *replay)
{
    return strcmp(replay->front->tool, "cudafe++") == 0 &&
           step_value(replay->front, "--gen_c_file_name");
}

/* The contents of a file that a run wrote, or NULL. */
static char *read_output(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *contents = NULL;
    g_file_get_contents(path, &contents, NULL, NULL);
    return contents;
}

/* Code is generated only for the host: it shows how far cudafe++ got, and the host compiler names
 * lines. */
static struct outcome *run_traced(struct replay *replay, const char *folder, double seconds)
{
    bool on_host = replay->back && !strcmp(replay->back->tool, TOOL_HOST);
    g_autoptr(GPtrArray) arguments = strings_copy(replay->talkative);
    g_ptr_array_insert(arguments, 1, g_strdup("--xref"));
    g_ptr_array_insert(arguments, 2, g_strdup(XREF_FILE));
    if (on_host) /* or the front end would leave it to the host compiler to instantiate functions */
        g_ptr_array_insert(arguments, 3, g_strdup("-tused"));
    if (!writes_host_code(replay))
        g_ptr_array_insert(arguments, 3, g_strdup("--no_code_gen"));
    const struct step *step = replay->front;
    struct launch launch = launch_of(replay, step, folder);
    launch.arguments = arguments;
    struct patience patience = patience_of(replay, seconds, NULL, 0);
    struct run run = process_run(&launch, &patience);
    if (on_host && run.ending == ENDED && run.status == 0) {
        launch = launch_of(replay, step = replay->back, folder);
        run_release(&run);
        run = process_run(&launch, &patience);
    }
    struct outcome *failure = outcome_read(&run, step->tool);
    run_release(&run);
    return failure;
}

static struct trace *trace(struct runner *runner, GBytes *text, double seconds)
{
    struct replay *replay = (struct replay *)runner;
    g_autofree char *folder = scratch_folder();
    g_autofree char *plain = without_markers(text);
    prepare_folder(replay, folder, plain);
    g_autoptr(Outcome) failure = run_traced(replay, folder, seconds);
    g_autofree char *listing = read_output(folder, XREF_FILE);
    g_autofree char *generated =
        writes_host_code(replay)
            ? read_output(folder, step_value(replay->front, "--gen_c_file_name"))
            : NULL;
    folder_remove(folder);
    if (!listing || !*listing)
        return NULL;
    int macro_lines = 0;
    for (const char *c = keyword_macros; *c; c++)
        macro_lines += *c == '\n';
    bool stuck =
        failure->kind == OUTCOME_HANG &&
        !predicate_holds(&(struct predicate[]){ predicate_for(replay->wanted, 1, 1) }[0], failure);
    bool crashed = !replay->back && outcome_is_crash(failure) && !stuck;
    int writing = crashed && generated ? last_generated_line(generated) : 0;
    g_autoptr(GArray) reported =
        reported_lines(replay->wanted, failure->output, step_input(replay->front));
    if (writing > 0)
        g_array_append_val(reported, writing);
    struct trace *trace = xref_read(listing, reported, text, macro_lines);
    trace->failed = crashed && writing <= 0;
    return trace;
}

static void rebase(struct runner *runner, GBytes *text)
{
    snapshots_rebase(((struct replay *)runner)->snapshots, text);
}

static void free_replay(struct runner *runner)
{
    struct replay *replay = (struct replay *)runner;
    snapshots_free(replay->snapshots);
    folder_remove(replay->folder);
    pipeline_free(replay->pipeline);
    g_clear_pointer(&replay->talkative, g_ptr_array_unref);
    g_async_queue_unref(replay->free_folders);
    g_strfreev(replay->environment);
    g_free(replay->folder);
    g_free(replay);
}

static struct pipeline *plan(const struct replay *replay, const struct invocation *invocation)
{
    g_autoptr(GPtrArray) arguments = strings_copy(invocation->flags);
    strings_extend(arguments, invocation->inputs);
    if (!invocation->is_nvcc)
        return pipeline_of_one(invocation->program, arguments);
    strings_add(arguments, "-keep");
    struct toolchain toolchain = *replay->toolchain;
    toolchain.nvcc = invocation->program;
    file_write(replay->folder, MAIN_FILE, "", 0);
    return toolchain_plan(&toolchain, arguments, replay->folder);
}

static bool find_steps(struct replay *replay, const struct invocation *invocation)
{
    struct pipeline *pipeline = replay->pipeline = plan(replay, invocation);
    const struct step *failing =
        pipeline ? pipeline_back_to(pipeline, pipeline_last(pipeline), replay->wanted->tool) : NULL;
    bool on_host = failing && !strcmp(failing->tool, TOOL_HOST);
    replay->back = on_host || (failing && !strcmp(failing->tool, "ptxas")) ? failing : NULL;
    replay->front =
        replay->back ? pipeline_back_to(pipeline, failing, on_host ? "cudafe++" : "cicc") : failing;
    if (!replay->front || !step_input(replay->front) ||
        (on_host && !step_value(replay->front, "--stub_file_name")))
        return false;
    if (on_host && replay->wanted->kind == OUTCOME_ERRORS)
        strings_add(failing->arguments, "-fsyntax-only");
    GPtrArray *front = replay->front->arguments;
    if (strings_find(front, "--gen_module_id_file") <
        0) /* in a whole run, cudafe++ writes it for cicc */
        g_ptr_array_insert(front, 1, g_strdup("--gen_module_id_file"));
    replay->talkative = strings_copy(front);
    g_ptr_array_insert(front, 1, g_strdup("--error_limit"));
    g_ptr_array_insert(front, 2, g_strdup_printf("%d", outcome_front_errors(replay->wanted) + 1));
    return true;
}

static void start_snapshots(struct replay *replay, size_t memory)
{
    g_autofree char *folder = take_folder(replay);
    g_auto(GStrv) environment = g_environ_setenv(g_strdupv(replay->environment), ENV_SNAPSHOT,
                                                 step_input(replay->front), TRUE);
    struct launch launch = launch_of(replay, replay->front, folder);
    launch.environment = environment;
    replay->snapshots = snapshots_new(&launch, memory);
    replay->runner.rebase = rebase;
}

struct runner *replay_new(const struct toolchain *toolchain, const struct invocation *invocation,
                          const struct outcome *wanted, size_t snapshot_memory, bool hasty)
{
    struct replay *replay = g_new0(struct replay, 1);
    replay->runner =
        (struct runner){ .run = probe, .explain = explain, .trace = trace, .free = free_replay };
    replay->toolchain = toolchain;
    replay->wanted = wanted;
    replay->hasty = wanted->kind == OUTCOME_HANG || (hasty && wanted->kind == OUTCOME_MEMORY);
    replay->runner.confirm = replay->hasty && wanted->kind == OUTCOME_MEMORY ? confirm : NULL;
    replay->folder = scratch_folder();
    replay->free_folders = g_async_queue_new_full(g_free);
    if (!find_steps(replay, invocation)) {
        free_replay(&replay->runner);
        return NULL;
    }
    replay->environment = pipeline_environment(
        replay->pipeline, watched_environment(toolchain->environment, replay->folder,
                                              outcome_is_runaway(wanted) ? PROBE_SPIN_MS : 0));
    g_autofree char *joined = strings_to_shell(invocation->flags);
    replay->runner.name = g_strdup_printf("%s%s %s %s", snapshot_memory ? "snapshots" : "replay",
                                          hasty ? "" : " to the end", invocation->program, joined);
    if (snapshot_memory)
        start_snapshots(replay, snapshot_memory);
    return &replay->runner;
}
