/* Jobs that start from the user's command. */
#include "job/work.h"

#include "base/files.h"
#include "base/json.h"
#include "base/message.h"
#include "base/stop.h"
#include "base/text.h"

/* The host compiler's errors are nvcc's doing only if the code is right. */
static bool is_own_mistake(struct job *job, json_t *summary)
{
    g_autoptr(GString) advice = g_string_new(NULL);
    if (job->wanted->kind != OUTCOME_ERRORS || job->recipe.control.program ||
        job->options.allow_invalid || !tell_of_mistake(job, advice))
        return false;
    say("the host compiler fails with ordinary errors only. It printed:");
    say_quoted(job->wanted->output);
    say_plainly(advice->str);
    json_set_text(summary, "status", "errors");
    return true;
}

/* Returns 0 if there is a failure to reduce, or else the exit status. */
static int find_something_to_reduce(struct job *job, json_t *summary)
{
    if (!identify(job, summary))
        return stop_requested() ? status_after_stop(EXIT_TROUBLE) : EXIT_NOT_AS_ASKED;
    if (job->wanted->kind != OUTCOME_ERRORS || !fails_on_generated_code(job) ||
        !take_unit_subject(job, 0))
        return 0;
    bool mistaken = is_own_mistake(job, summary);
    unit_release(&job->unit);
    return mistaken ? EXIT_NOT_AS_ASKED : 0;
}

static int reduce(struct job *job, json_t *summary)
{
    for (char **toolkit = job->options.toolkits; toolkit && *toolkit; toolkit++)
        g_free(toolkit_nvcc(*toolkit));
    int status = find_something_to_reduce(job, summary);
    if (status != 0)
        return status;
    g_autofree char *database = job->options.database
                                    ? g_strdup(job->options.database)
                                    : g_strconcat(job->name, ".cureduce.db", NULL);
    check_destination(job, database);
    job->store = store_open(database, STORE_WRITE);
    json_set_text(summary, "database", database);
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
    const char *verdict = opinion_verdict(&opinion);
    if (!tell_of_mistake(job, advice))
        g_string_append(advice, strcmp(verdict, "accepts") == 0
                                    ? "Clang finds no mistake in your code.\n"
                                    : "Clang cannot judge your code.\n");
    say_plainly(advice->str);
    json_object_update_new(summary, json_pack("{ss ss}", "status", "fails", "clang", verdict));
}

static int check(struct job *job, json_t *summary)
{
    int status = find_something_to_reduce(job, summary);
    const char *database = job->options.database;
    if (database && job->command && !stop_requested()) {
        g_autoptr(GPtrArray) files = files_read(job);
        json_object_set_new(summary, "files", json_from_strings(files));
    }
    if (status != 0)
        return status;
    if (!database) {
        give_second_opinion(job, summary);
        return status_after_stop(0);
    }
    job->store = store_open(database, STORE_WRITE);
    bool saved = choose_route(job) && !stop_requested();
    json_set_text(summary, "status", saved ? "fails" : "stopped");
    if (saved)
        json_object_set_new(
            summary, "bytes",
            json_integer((json_int_t)g_bytes_get_size(engine_state(job->engine)->text)));
    return saved ? 0 : status_after_stop(EXIT_TROUBLE);
}

int job_check(const struct options *options, json_t *summary)
{
    struct job job;
    job_init(&job, options);
    int status = check(&job, summary);
    job_release(&job);
    return status;
}
