/* Inside a job. The phases, each in a file of its own, in order:
 *
 *     intake -> identify -> subject -> route -> shrink (with flags) -> deliver -> survey -> advise
 * -> publish
 */
#pragma once

#include "compiler/nvcc/command.h"
#include "job/job.h"
#include "runner/recipe.h"
#include "source/unit.h"

enum route { ROUTE_SNAPSHOTS, ROUTE_REPLAY, ROUTE_COLD };

struct job {
    struct options options;
    double started;
    char *name;              /* for the default folder and database */
    struct command *command; /* NULL for a job from the database */
    struct toolchain toolchain;
    char *version, *host_version;

    /* What the user's command does. */
    struct outcome *wanted;
    struct predicate predicate;
    struct pipeline *pipeline; /* of that run, if it was nvcc's */
    char *kernel;              /* see find_first_kernel() */
    double seconds;
    double
        slowest_probe; /* in seconds, of those that the job ran itself and that failed as wanted */
    int runs, failures;

    /* What is reduced, and how. */
    struct unit unit;
    struct recipe recipe;
    bool device; /* the text was preprocessed for the device */
    enum route route;
    int failed_routes;
    bool patient; /* each probe waits for memory or the stack to run out */
    enum form cold_form;
    bool frozen;              /* the prelude section is nvcc's own, and is left alone */
    struct objects *objects;  /* optional */
    GHashTable *public_words; /* see job_public_words() */
    bool source_judged;       /* see opinion_of_source() */
    struct opinion source_opinion;
    bool quiet; /* it is a part of another job */
    struct store *store;
    struct engine *engine;
};

/* A bundle that a cold run has seen fail as wanted. */
struct result {
    struct bundle *bundle;
    struct outcome *failure;
    int64_t step;
    bool finished;
    int runs, failures; /* cold ones */
};

/* work.c */
void job_init(struct job *job, const struct options *options);
void job_release(struct job *job);
void job_set_flags(struct job *job, const GPtrArray *flags);
GHashTable *job_public_words(struct job *job);
bool job_has_prelude(const struct job *job);
/* Runs that a candidate gets, so that a failure that does not always happen is seldom missed. */
int job_repeats(const struct job *job);
/* Opens or resumes the reduction in job->store, and starts the engine on it. */
void job_begin(struct job *job);
void job_load(struct job *job, int64_t reduction);
void result_release(struct result *result);

/* parallel.c: the answers of a thread-safe function for each index below `count`; none after a stop
 * request. */
json_t *job_map(const struct job *job, guint count, json_t *(*function)(const void *, guint),
                const void *data);

/* identify.c: runs the user's command. Unless it fails as asked, says why and returns false. */
bool identify(struct job *job, json_t *summary);
/* Adds the failure's identity and toolkit to a summary. */
void summarize_failure(const struct job *job, json_t *summary);
/* Runs it some more times. More still if it is `doubted` that it fails every time. */
void measure_rate(struct job *job, bool doubted);
/* Whether the host compiler fails on what nvcc wrote, after the front end accepted the code. */
bool fails_on_generated_code(const struct job *job);
/* Runs the user's command again, with another nvcc and more flags (both optional). */
struct outcome *run_original(const struct job *job, const char *nvcc, const char *more_flags,
                             struct pipeline **pipeline);

/* intake.c */
void take_command(struct job *job);
/* subject_files.c: each fills in the unit and the recipe. */
void take_script_subject(struct job *job, bool as_lines);
void take_direct_subject(struct job *job);
void take_files_subject(struct job *job);
/* The compiler, the inputs and the user's own headers. */
GPtrArray *files_read(const struct job *job);
/* subject_unit.c: the ways to make one preprocessed unit of it, best first. Returns false past the
 * last. */
bool take_unit_subject(struct job *job, int way);

/* kernel.c: sets job->kernel if ptxas fails alike on several. */
void find_first_kernel(struct job *job);
/* Adds the flag for that kernel, if there is one. */
void hold_to_kernel(struct job *job);
/* That flag, or the user's own of its kind, which needs the same care; or NULL. */
const char *held_kernel_flag(const struct job *job);

/* route.c: finds the fastest runner that reproduces the failure, and begins the reduction. */
bool choose_route(struct job *job); /* false if it was stopped */
/* For a job that has its unit and recipe. Returns false if nothing reproduces the engine's state.
 */
bool resume_route(struct job *job);
/* NULL if the flags do not allow that route. `build` must outlive it. */
struct runner *make_runner(const struct job *job, const struct invocation *build, enum route route);
struct outcome *probe_text(const struct job *job, struct runner *runner, GBytes *text);
bool reproduces(const struct job *job, struct runner *runner, GBytes *text);
/* The failing tool alone, started anew for each probe. NULL if nvcc would not run it with these
 * flags. */
struct runner *replay_with(const struct job *job, const GPtrArray *flags);
/* Gives the engine a runner and a Clang for the job's present flags, route and `frozen`. */
void equip_engine(struct job *job);

/* opinion.c: nvcc's prelude and the libraries that the files include, with their macros; or NULL.
 */
char *library_context(const struct job *job, const GPtrArray *flags);
/* NULL if Clang has no say on this subject. */
struct clang *make_clang(struct job *job, const GPtrArray *flags, GBytes *text, size_t floor);
/* Clang's opinion of the user's own code in the unit. */
struct opinion opinion_of_source(struct job *job);

/* flags.c: drops the flags that the failure does not need; -std only if `last`. */
void reduce_flags(struct job *job, bool last);
/* Drops the flag of hold_to_kernel(). */
void release_kernel(struct job *job);
void reduce_includes(struct job *job);

/* shrink.c: reduces until nothing more goes or a stop is requested, and verifies the result. */
struct result shrink(struct job *job);
/* The same for the state as it is, which stays the latest. It gives up at the `deadline` (0: none).
 */
struct result deliver_unfinished(struct job *job, double deadline);

/* deliver.c: takes the user's names and strings out of the state. Returns false if it was stopped
 * before that. */
bool scrub(struct job *job, bool finished);
/* Finds a form of the scrubbed state that fails in a cold run. `bundle` is NULL if none does. */
struct result verify(struct job *job, bool finished, bool bare_too);
/* Whether what a text has left of the prelude is not renamed, so that nvcc's own prelude can stand
 * for it. */
bool prelude_keeps_names(GBytes *text, GHashTable *public_words);
/* The form in which nvcc's own prelude is used, where there is one. */
enum form body_form(const struct job *job, bool finished);
bool fails_cold(struct job *job, GBytes *text, enum form form);

/* survey.c: the facts of the report. */
json_t *survey(struct job *job, const struct result *result);
/* The result's text, if replaying it is quick; else NULL. */
GBytes *quick_text(struct job *job, const struct result *result);
/* toolkits.c: the path of a tool that is run without nvcc. Also notes the toolkit that it belongs
 * to. */
char *toolkit_tool(struct job *job, const char *program);
/* Adds the verdicts of other releases. The original's own go to `advice`. */
void compare_toolkits(struct job *job, const struct result *result, json_t *report,
                      GString *advice);

/* advise.c: appends what only the user is to see. */
void advise(struct job *job, const struct result *result, const json_t *report, GString *advice);
/* Returns whether Clang finds one in the user's own code. */
bool tell_of_mistake(struct job *job, GString *advice);

/* origins.c */
void describe_origins(struct store *store, const struct origins *origins, int64_t step,
                      const struct bundle *bundle, GString *out);
/* "file:line" for an offset in a step's text (0: the source), or NULL. */
char *origin_of_offset(struct job *job, int64_t step, size_t offset);

/* publish.c */
char *folder_of(const struct job *job);
/* Fatal if the result cannot safely go to its folder. Call it before any work, so that none is
 * lost. */
void check_destination(const struct job *job, const char *database);
/* Releases the result, and returns the exit status. */
int publish(struct job *job, struct result *result, json_t *summary);
/* 128 plus the signal that stopped the run, if one did. */
int status_after_stop(int otherwise);
