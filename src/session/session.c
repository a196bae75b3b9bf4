#include "session/session.h"

#include "base/error.h"
#include "base/files.h"
#include "base/json.h"
#include "base/message.h"
#include "base/stop.h"
#include "base/text.h"
#include "problem/record.h"
#include "session/advise.h"
#include "session/begin.h"
#include "session/controls.h"
#include "session/destination.h"
#include "session/observe.h"
#include "session/patch_file.h"
#include "session/solve.h"
#include "session/summary.h"
#include "session/vet.h"
#include "session/witnesses.h"
#include "source/prelude.h"
#include "workaround/releases.h"

#include <string.h>

enum { MOST_WITNESSES = 4 };

typedef struct store Store;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* What the phases of one session are given. */
struct session {
    const struct options *options;
    json_t *summary;
    double started;
};

static struct wishes wishes_of(const struct options *options)
{
    return (struct wishes){ options->keep_names, options->request.keep_includes,
                            options->allow_invalid };
}

/* A program and a script are the likeliest not to fail every time, so their rate is always
 * measured. */
static bool accept_observation(const struct session *session, struct observation *observation,
                               struct isolation *isolation, GError **error)
{
    const struct options *options = session->options;
    const struct original *original = observation->original;
    summarize_failure(session->summary, observation->outcome, &original->toolkit);
    if (!releases_exist(original->compiler, options->toolkits, error) ||
        !settle_control(observation, options, isolation, error))
        return false;
    summarize_failure(session->summary, observation->outcome, &original->toolkit);
    if (!vet(observation, error))
        return false;
    say("found: %s", json_get_text(session->summary, "key"));
    if (observation->failures < observation->runs || options->request.run || options->request.test)
        observe_rate(observation, false);
    return true;
}

/* Where no replay reproduces a failure that has been seen only once, that may have been chance. */
static bool turns_out_flaky(struct observation *observation)
{
    const struct original *original = observation->original;
    if (observation->runs > 1 || observation->outcome->kind == OUTCOME_SLOW ||
        variation_is_set(&original->control))
        return false;
    observe_rate(observation, true);
    return observation->failures < observation->runs;
}

static struct reduction *begin_at_best_pace(const struct session *session,
                                            struct observation *observation, struct store *store,
                                            const char *name, GError **error)
{
    struct beginning beginning = {
        session->options, wishes_of(session->options), store, name, session->started, 0
    };
    GError *problem = NULL;
    struct reduction *reduction = begin(&beginning, observation, BY_REPLAY, &problem);
    if (!reduction && !problem && beginning.failed_plans > 0) {
        if (turns_out_flaky(observation))
            reduction = begin(&beginning, observation, BY_REPLAY, &problem);
        if (!reduction && !stop_requested())
            say("%s alone does not reproduce the failure, so each probe is a whole run",
                observation->outcome->tool);
    }
    if (!reduction && !problem)
        reduction = begin(&beginning, observation, BY_WHOLE_RUNS, &problem);
    if (problem)
        g_propagate_error(error, problem);
    else if (!reduction && stop_requested())
        refuse(
            error, ERROR_STOPPED,
            "stopped without a result; the same command goes on from here (clean a build first)");
    else if (!reduction)
        trouble(error, "the failure does not show outside your tree, so it cannot be reduced this "
                       "way. A script can: see --test.");
    return reduction;
}

/* A result that has lost a witness stays written until there is a better one. Returns that, or
 * NULL. */
static struct result *improve(struct reduction *reduction, const struct result *result,
                              const struct publication *publication)
{
    /* Which releases compute a wrong result changes with any edit. */
    if (reduction_problem(reduction)->failure->kind == OUTCOME_WRONG)
        return NULL;
    if (!result->finished || stop_requested() || result->settings.witnesses->len == MOST_WITNESSES)
        return NULL;
    g_autofree char *witness = lost_witness(reduction, result, publication->facts);
    struct result *better = witness ? solve_with_witness(reduction, result, witness) : NULL;
    if (witness && !better)
        say("no result was found that keeps to it, so this one may show another bug than yours");
    return better;
}

/* A command that has errors of its own before its crash cannot succeed, and no remedy saves time or
 * resources. */
static bool may_be_patched(const struct observation *observation)
{
    const struct outcome *failure = observation->outcome;
    bool compiles = failure->kind == OUTCOME_REMARK || failure->kind == OUTCOME_SLOW ||
                    failure->lacks_resources;
    return observation->original->compiler->read_again && !compiles &&
           !(outcome_is_crash(failure) && outcome_front_errors(failure) > 0);
}

static void go_on_to_patch(const struct session *session, struct reduction *reduction,
                           const struct publication *publication,
                           const struct observation *observation)
{
    if (session->options->no_patch || stop_requested() || !may_be_patched(observation) ||
        !has_prelude(reduction_state(reduction)->text))
        return;
    offer_patch(
        &(struct patching){ session->options, observation, reduction, publication->facts, "." },
        reduction_store(reduction), publication->folder, session->summary);
}

/* Takes over `first`, which is NULL if there is an error. `observation` is optional. */
static bool conclude(const struct session *session, struct reduction *reduction,
                     struct result *first, const struct observation *observation, GError **error)
{
    const struct original *original = observation ? observation->original : NULL;
    g_autoptr(Result) result = first;
    g_autofree char *folder =
        destination_folder(session->options, reduction_problem(reduction)->name);
    if (!result && file_exists(folder))
        say("%s is left as it was", folder);
    g_autoptr(Publication) publication =
        result ? publish(reduction, result, original, session->options, error) : NULL;
    for (struct result *better;
         publication && (better = improve(reduction, result, publication));) {
        result_free(result);
        publication_free(publication);
        result = better;
        publication = publish(reduction, result, original, session->options, error);
    }
    if (!publication)
        return false;
    bool is_sound = advise(reduction, result, publication, original);
    summarize_result(session->summary, reduction, result, publication,
                     clock_now() - session->started);
    if (is_sound && observation && result->finished)
        go_on_to_patch(session, reduction, publication, observation);
    return true;
}

/* Reduces the device code alone. Unless it `*is_done` then, the whole program is to be reduced. */
static bool reduce_kernel(const struct session *session, const struct observation *whole,
                          const struct isolation *isolation, struct store *store, const char *name,
                          bool *is_done, GError **error)
{
    g_autoptr(Outcome) failure = outcome_new(OUTCOME_WRONG, TOOL_PROGRAM, whole->original->stage);
    struct observation observation = *whole;
    observation.outcome = failure;
    observation.pipeline = isolation->pipeline;
    observation.launch = isolation->launch;
    struct beginning beginning = {
        session->options, wishes_of(session->options), store, name, session->started, 0
    };
    g_autoptr(Reduction) reduction = begin(&beginning, &observation, BY_REPLAY, NULL);
    g_autoptr(GError) problem = NULL;
    struct result *result = reduction ? solve(reduction, &problem) : NULL;
    *is_done = result || (problem && problem->code != ERROR_TROUBLE);
    if (!*is_done)
        say("the kernel alone gives no result that holds, so the whole program is reduced");
    else if (!result)
        g_propagate_error(error, g_steal_pointer(&problem));
    else
        summarize_failure(session->summary, failure, &whole->original->toolkit);
    return result && conclude(session, reduction, result, &observation, error);
}

bool session_reduce(const struct options *options, json_t *summary, GError **error)
{
    struct session session = { options, summary, clock_now() };
    g_autoptr(Observation) observation = observe(&options->request, error);
    g_auto(Isolation) isolation = { 0 };
    if (!observation || !accept_observation(&session, observation, &isolation, error))
        return false;
    g_autofree char *database = destination_database(options, observation->original->name);
    if (options->folder && !destination_is_free(options, NULL, database, error))
        return false;
    g_autoptr(Store) store = store_open(database, STORE_WRITE);
    json_set_text(summary, "database", database);
    g_autofree char *name = unclaimed_name(options, observation, store);
    if (!options->folder && !destination_is_free(options, name, database, error))
        return false;
    bool is_done = false;
    bool succeeds = isolation.launch && !options->request.keep_includes &&
                    reduce_kernel(&session, observation, &isolation, store, name, &is_done, error);
    if (is_done)
        return succeeds;
    g_autoptr(Reduction) reduction = begin_at_best_pace(&session, observation, store, name, error);
    return reduction && conclude(&session, reduction, solve(reduction, error), observation, error);
}

static bool give_second_opinion(const struct session *session,
                                const struct observation *observation, GError **error)
{
    const struct original *original = observation->original;
    struct subject *subject = original->compiler->make_subject(observation, SUBJECT_UNIT, NULL);
    if (!subject &&
        !(subject = original->compiler->make_subject(observation, SUBJECT_FILES, error)))
        return !*error && trouble(error, "the source cannot be preprocessed.");
    g_autoptr(Problem) problem =
        problem_new(original->name, observation, subject, wishes_of(session->options));
    const char *verdict = "inconclusive";
    g_autofree char *mistake =
        original->request->test ? NULL : mistake_in_source(problem, &verdict);
    if (mistake)
        say_plainly(mistake);
    else
        say_plainly(strcmp(verdict, "accepts") == 0 ? "Clang finds no mistake in your code.\n"
                                                    : "Clang cannot judge your code.\n");
    json_set_text(session->summary, "status", "fails");
    json_set_text(session->summary, "clang", verdict);
    return true;
}

static bool report_saved(const struct session *session, const struct reduction *reduction,
                         GError **error)
{
    if (stop_requested())
        return refuse(error, ERROR_STOPPED, "stopped before the check had ended");
    summarize_saved(session->summary, reduction);
    return true;
}

bool session_check(const struct options *options, json_t *summary, GError **error)
{
    struct session session = { options, summary, clock_now() };
    g_autoptr(Observation) observation = observe(&options->request, error);
    if (observation && options->database)
        summarize_files(summary, observation->original);
    g_auto(Isolation) isolation = { 0 };
    if (!observation || !accept_observation(&session, observation, &isolation, error))
        return false;
    if (!options->database)
        return give_second_opinion(&session, observation, error);
    g_autoptr(Store) store = store_open(options->database, STORE_WRITE);
    g_autoptr(Reduction) reduction =
        begin_at_best_pace(&session, observation, store, observation->original->name, error);
    return reduction && report_saved(&session, reduction, error);
}

static struct store *open_existing(const char *database, enum store_access access, GError **error)
{
    if (file_exists(database))
        return store_open(database, access);
    trouble(error, "there is no database %s.", database);
    return NULL;
}

/* Takes over `problem`, which is NULL if there is an error. */
static struct reduction *reopen(const struct session *session, struct problem *problem,
                                struct store *store, bool writes_result, GError **error)
{
    const struct options *options = session->options;
    g_autoptr(Problem) owned = problem;
    if (!problem || !releases_exist(problem_compiler(problem), options->toolkits, error))
        return NULL;
    summarize_failure(session->summary, problem->failure, &problem->toolkit);
    if (writes_result && !destination_is_free(options, problem->name, options->database, error))
        return NULL;
    return reduction_open(g_steal_pointer(&owned), store, options);
}

static bool still_fails(const struct session *session, struct reduction *reduction, GError **error)
{
    return begin_again(reduction, session->options) ||
           refuse(error, ERROR_PASSES, "it no longer fails in the same way.");
}

/* The latest step stays the latest. */
static struct result *export_step(const struct session *session, struct reduction *reduction,
                                  int64_t step, GError **error)
{
    int64_t latest = reduction_state(reduction)->step;
    reduction_return_to(reduction, step ? step : latest);
    struct result *result =
        still_fails(session, reduction, error) ? solve_as_it_is(reduction, error) : NULL;
    reduction_return_to(reduction, latest);
    return result;
}

static struct problem *problem_to_export(const struct options *options, struct store *store,
                                         int64_t step, int64_t crash, GError **error)
{
    const char *program = options->request.program;
    if (step && !store_step(store, step).id) {
        trouble(error, "%s holds no step %" G_GINT64_FORMAT ".", options->database, step);
        return NULL;
    }
    if (!crash)
        return problem_load(store, step ? store_step(store, step).reduction : 0, program, error);
    struct problem *problem = problem_of_sighting(store, crash, program, error);
    if (problem)
        problem_store(problem, NULL, store, "", 0);
    return problem;
}

bool session_export(const struct options *options, int64_t step, int64_t crash, json_t *summary,
                    GError **error)
{
    struct session session = { options, summary, clock_now() };
    g_autoptr(Store) store = open_existing(options->database, STORE_WRITE_OR_COPY, error);
    if (!store)
        return false;
    g_autoptr(Reduction) reduction =
        reopen(&session, problem_to_export(options, store, step, crash, error), store, true, error);
    if (!reduction)
        return false;
    int64_t final = store_final_step(store);
    if (!crash && !(final && (!step || step == final)))
        return conclude(&session, reduction, export_step(&session, reduction, step, error), NULL,
                        error);
    return still_fails(&session, reduction, error) &&
           conclude(&session, reduction, solve(reduction, error), NULL, error);
}

bool session_resume(const struct options *options, int64_t number, bool only_checks,
                    json_t *summary, GError **error)
{
    struct session session = { options, summary, clock_now() };
    g_autoptr(Store) store = open_existing(options->database, STORE_WRITE, error);
    if (!store)
        return false;
    struct problem *problem = problem_load(store, number, options->request.program, error);
    g_autoptr(Reduction) reduction = reopen(&session, problem, store, !only_checks, error);
    if (!reduction || !still_fails(&session, reduction, error))
        return false;
    if (only_checks)
        return report_saved(&session, reduction, error);
    return conclude(&session, reduction, solve(reduction, error), NULL, error);
}

bool session_patch(const struct options *options, int64_t number, json_t *summary, GError **error)
{
    g_autoptr(Store) store = open_existing(options->database, STORE_WRITE_OR_COPY, error);
    g_autoptr(Problem) problem = store ? problem_load(store, number, NULL, error) : NULL;
    g_autoptr(GPtrArray) words = problem ? stored_command(store, number, error) : NULL;
    if (!words)
        return false;
    g_autoptr(GPtrArray) no_files = strings_new();
    char *library = problem_compiler(problem)->caller ? problem->toolkit.program : NULL;
    if (library)
        g_ptr_array_remove_index(words, (guint)strings_find(words, library));
    const struct conditions *conditions = &problem->conditions;
    struct request request = { .files = no_files,
                               .words = words,
                               .nvrtc = library,
                               .timeout = conditions->timeout,
                               .memory = conditions->memory };
    g_autoptr(Observation) observation = observe(&request, error);
    if (!observation)
        return false;
    if (!predicate_holds(&problem->predicate, observation->outcome))
        return refuse(error, ERROR_PASSES, "its tree no longer fails in the same way.");
    g_autofree char *folder = destination_folder(options, problem->name);
    const char *directory = observation->original->command->directory;
    if (may_be_patched(observation))
        offer_patch(&(struct patching){ options, observation, NULL, NULL, directory }, store,
                    folder, summary);
    if (!json_object_get(summary, "patch"))
        return refuse(error, stop_requested() ? ERROR_STOPPED : ERROR_NO_PATCH,
                      "no patch was written.");
    json_set_text(summary, "status", "patched");
    return true;
}
