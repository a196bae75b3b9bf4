/* Runs what the user gave, with its outputs redirected, and takes the failure's identity. */
#include "job/work.h"

#include "base/files.h"
#include "base/json.h"
#include "base/message.h"
#include "base/stop.h"
#include "base/text.h"
#include "compiler/nvcc/flags.h"
#include "predicate/predicate.h"
#include "predicate/signature.h"

#include <errno.h>
#include <unistd.h>

/* A failure may not show every time, so a quick command gets more tries. Programs and scripts
 * always do. */
enum { FIRST_TRIES = 5, TRYING_SECONDS = 4, RATE_RUNS = 12, RATE_SECONDS = 30 };

static bool is_preprocessed(const char *input)
{
    return text_matches(input, "\\.(ii|cup)\\z");
}

static char *link_to(const char *target, const char *folder, const char *name)
{
    char *link = g_build_filename(folder, name, NULL);
    if (symlink(target, link) != 0)
        die("cannot create %s: %s", link, strerror(errno));
    return link;
}

/* nvcc pastes names into shell lines, and splits them at commas. Those that would not survive get a
 * link. */
static void add_input(GPtrArray *arguments, const struct command *command, const char *input,
                      const char *folder)
{
    g_autofree char *path = path_absolute(input, command->directory);
    if (!text_matches(path, "[\"$`\\\\,\\n]|/-[^/]*\\z") && !is_preprocessed(input)) {
        strings_add(arguments, input);
        return;
    }
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *safe = text_replace(base, "[^\\w.+]", "_");
    g_autofree char *name =
        g_strdup_printf("%u_%s%s", arguments->len, safe, is_preprocessed(input) ? ".cu" : "");
    g_autofree char *copy = g_build_filename(folder, name, NULL);
    g_autofree char *wrapper = g_strdup_printf("%s.folder", name);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *beside = link_to(parent, folder, wrapper);
    g_autoptr(GBytes) text = file_read(path);
    file_write(folder, name, bytes_text(text), g_bytes_get_size(text));
    strings_addf(arguments, "-Xcompiler=-iquote%s", beside);
    if (is_preprocessed(input))
        strings_add(arguments, NO_PRELUDE_FLAG);
    strings_add(arguments, copy);
}

static void add_flag(GPtrArray *arguments, const struct command *command, const char *flag,
                     const char *folder)
{
    if (!text_matches(flag, "\\A(-I|--include-path|-isystem).*[$`]")) {
        strings_add(arguments, flag);
        return;
    }
    g_autofree char *path = path_absolute(flag_value(flag), command->directory);
    g_autofree char *name = g_strdup_printf("%u.folder", arguments->len);
    g_autofree char *link = link_to(path, folder, name);
    strings_addf(arguments, "%s%s", g_str_has_prefix(flag, "-isystem") ? "-isystem=" : "-I", link);
}

struct outcome *run_original(const struct job *job, const char *nvcc, const char *more_flags,
                             struct pipeline **pipeline)
{
    const struct command *command = job->command;
    g_autofree char *folder = scratch_folder();
    g_autoptr(GPtrArray) arguments = strings_new();
    g_autoptr(GPtrArray) more = strings_from_shell(more_flags ? more_flags : "");
    g_autoptr(GPtrArray) flags = flags_override(command->flags, more);
    for (guint i = 0; i < flags->len; i++)
        add_flag(arguments, command, strings_at(flags, i), folder);
    for (guint i = 0; i < command->inputs->len; i++)
        add_input(arguments, command, strings_at(command->inputs, i), folder);
    const char *mode = flags_last(flags, FLAG_MODE);
    bool one_output = command->inputs->len == 1 || !mode || text_matches(mode, "link|lib");
    strings_addf(arguments, one_output ? "-o=%s/" PROGRAM_NAME : "-odir=%s", folder);
    if (pipeline) {
        strings_add(arguments, "-keep");
        strings_addf(arguments, "-keep-dir=%s", folder);
    }
    struct toolchain toolchain = job->toolchain;
    toolchain.nvcc = nvcc ? nvcc : toolchain.nvcc;
    struct outcome *failure =
        toolchain_run(&toolchain, arguments, command->directory, NULL, pipeline);
    if (failure->kind == OUTCOME_SUCCESS && job->recipe.run) {
        g_autoptr(Outcome) built = failure;
        failure =
            recipe_run_program(&(struct attempt){ .toolchain = &toolchain, .recipe = &job->recipe },
                               folder, built->output);
    }
    if (!pipeline)
        folder_remove(folder);
    return failure;
}

static struct outcome *run_once(struct job *job, struct pipeline **pipeline)
{
    double start = clock_now();
    struct outcome *failure;
    if (job->recipe.script || command_direct_tool(job->command)) {
        g_autoptr(Bundle) bundle = bundle_make(job->unit.text, FORM_BARE, NULL, false);
        failure = recipe_attempt(
            &(struct attempt){ &job->toolchain, &job->recipe, &job->recipe.build, NULL, NULL },
            bundle);
    } else {
        failure = run_original(job, NULL, NULL, pipeline);
    }
    job->seconds = clock_now() - start;
    job->runs++;
    return failure;
}

static void run_again(struct job *job)
{
    outcome_free(job->wanted);
    g_clear_pointer(&job->pipeline, pipeline_free);
    job->wanted = run_once(job, &job->pipeline);
}

void measure_rate(struct job *job, bool doubted)
{
    double start = clock_now();
    int runs = doubted || job->failures < job->runs ? RATE_RUNS : FIRST_TRIES;
    while (job->runs < runs && clock_now() - start < RATE_SECONDS && !stop_requested()) {
        g_autoptr(Outcome) again = run_once(job, NULL);
        job->failures +=
            predicate_holds(&(struct predicate[]){ predicate_for(job->wanted, 1, 1) }[0], again);
        runs = job->failures < job->runs ? RATE_RUNS : runs;
    }
    if (job->failures < job->runs)
        say("it failed in %d of %d runs, so each candidate gets up to %d", job->failures, job->runs,
            job_repeats(job));
}

static void find_failure(struct job *job)
{
    double start = clock_now();
    run_again(job);
    bool device_text = job->command && job->command->inputs->len == 1 &&
                       is_preprocessed(strings_at(job->command->inputs, 0));
    if (device_text && !job->unit.text && job->wanted->kind <= OUTCOME_ERRORS) {
        strings_add(job->command->flags,
                    "-cubin"); /* it may have been preprocessed for the device */
        job->runs = 0;
        run_again(job);
    }
    while (job->wanted->kind == OUTCOME_SUCCESS && job->runs < FIRST_TRIES &&
           clock_now() - start + job->seconds < TRYING_SECONDS)
        run_again(job);
    job->failures = job->wanted->kind != OUTCOME_SUCCESS;
}

/* A script may look for text as it was written, which only whole lines preserve. */
static void find_script_failure(struct job *job)
{
    for (int as_lines = 0; as_lines <= 1 && (!job->wanted || job->wanted->kind == OUTCOME_SUCCESS);
         as_lines++) {
        take_script_subject(job, as_lines);
        for (job->runs = 0;
             job->runs < FIRST_TRIES &&
             (job->runs == 0 || (job->wanted->kind == OUTCOME_SUCCESS && job->seconds < 1));)
            run_again(job);
    }
    job->failures = job->wanted->kind != OUTCOME_SUCCESS;
}

static bool refuse(const struct job *job, json_t *summary, const char *status, const char *why,
                   const char *next)
{
    bool printed = text_matches(job->wanted->output, "\\S");
    say("%s%s", why, printed ? " It printed:" : "");
    if (printed)
        say_quoted(job->wanted->output);
    if (next)
        say("%s", next);
    json_set_text(summary, "status", status);
    return false;
}

/* Of several ordinary errors, the one that the signature names is followed. */
static void follow_named_error(struct job *job)
{
    g_auto(GStrv) lines = g_strsplit(job->wanted->output, "\n", -1);
    for (char **line = lines; *line; line++) {
        char *kind = outcome_error_kind(*line);
        if (kind && signature_matches_text(job->options.signature, *line)) {
            g_free(job->wanted->message);
            job->wanted->message = kind;
            return;
        }
        g_free(kind);
    }
}

bool fails_on_generated_code(const struct job *job)
{
    const struct step *last = job->pipeline ? pipeline_last(job->pipeline) : NULL;
    if (!last || strcmp(last->tool, TOOL_HOST) != 0 || strings_find(last->arguments, "-E") >= 0)
        return false;
    for (guint i = 0; i < last->arguments->len; i++)
        if (g_str_has_suffix(strings_at(last->arguments, i), ".cudafe1.cpp"))
            return true;
    return false;
}

static bool is_worth_reducing(struct job *job, json_t *summary)
{
    const struct options *options = &job->options;
    const struct outcome *failure = job->wanted;
    bool has_control = options->good || options->good_flags || options->good_nvcc;
    if (failure->kind == OUTCOME_SUCCESS)
        return refuse(job, summary, "passes",
                      options->test  ? "the test script does not succeed on the input."
                      : options->run ? "the input does not fail: it builds and runs."
                                     : "the input does not fail: nvcc compiles it.",
                      NULL);
    if (failure->kind == OUTCOME_HANG &&
        (!strcmp(failure->tool, "program") || !strcmp(failure->tool, "script")))
        die("the %s does not end within %g s. Raise --timeout; to reduce a hang, run it under "
            "timeout(1).",
            failure->tool, job->toolchain.timeout);
    if (options->signature && !options->test && !signature_matches(options->signature, failure)) {
        g_autofree char *why = g_strdup_printf(
            "it fails, but its output does not match --signature \"%s\".", options->signature);
        return refuse(job, summary, "mismatch", why,
                      failure->kind == OUTCOME_ERRORS
                          ? NULL
                          : "Leave --signature out to reduce that failure.");
    }
    if (failure->kind == OUTCOME_ERRORS && options->signature)
        follow_named_error(job);
    if (failure->kind == OUTCOME_ERRORS && !(has_control && options->signature) &&
        !fails_on_generated_code(job))
        return refuse(job, summary, "errors", "nvcc fails with ordinary errors only.",
                      "If the code is valid, give --signature and a control: --good-nvcc, "
                      "--good-flags or --good.");
    if (failure->kind == OUTCOME_RUN && !has_control)
        die("the program fails, but without a control it would be reduced to `int main() { return "
            "1; }`.\n"
            "Say how it is built so that it works, with --good-flags, --good-nvcc or --good.");
    return true;
}

void summarize_failure(const struct job *job, json_t *summary)
{
    json_object_update_new(
        summary,
        json_pack("{so so so so so}", "title", json_take_text(outcome_title(job->wanted)), "key",
                  json_take_text(outcome_key(job->wanted)), "failure", outcome_to_json(job->wanted),
                  "toolkit", json_text(job->version), "nvcc", json_text(job->toolchain.nvcc)));
}

bool identify(struct job *job, json_t *summary)
{
    if (job->options.test) {
        find_script_failure(job);
    } else {
        take_command(job);
        if (command_direct_tool(job->command))
            take_direct_subject(job);
        find_failure(job);
    }
    const struct outcome *failure = job->wanted;
    if (failure->kind == OUTCOME_CANCELLED) {
        say("stopped before the failure was seen; nothing was written");
        json_set_text(summary, "status", "stopped");
        return false;
    }
    if (failure->kind == OUTCOME_ENVIRONMENT ||
        (failure->kind == OUTCOME_ERRORS && !strcmp(failure->tool, "nvcc"))) {
        say_quoted(failure->output);
        die("%s fails for a reason that is not in the code%s%s", failure->tool,
            *failure->message ? ": " : ".", failure->message);
    }
    summarize_failure(job, summary);
    if (!is_worth_reducing(job, summary))
        return false;
    if (!job->quiet)
        say("found: %s", json_get_text(summary, "key"));
    if (job->failures < job->runs || job->options.run || job->options.test)
        measure_rate(job, false);
    if (job->pipeline)
        job->host_version = toolchain_host_version(&job->toolchain, job->pipeline);
    return true;
}
