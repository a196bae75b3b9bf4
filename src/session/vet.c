#include "session/vet.h"

#include "base/error.h"
#include "base/files.h"
#include "base/message.h"
#include "base/stop.h"
#include "predicate/signature.h"
#include "problem/opinion.h"
#include "runner/cold.h"
#include "runner/original.h"
#include "session/origins.h"

#include <string.h>

static bool has_control(const struct request *request)
{
    return request->good || request->good_flags || request->good_program;
}

/* `next` is a whole line, or "". */
static bool turn_down(GError **error, enum error_code code, const struct outcome *outcome,
                      const char *why, const char *next)
{
    g_autofree char *printed = quoted_output(outcome->output);
    return refuse(error, code, "%s%s%s%s", why, printed, *next ? "\n" : "", next);
}

static bool fails_at_all(const struct observation *observation, GError **error)
{
    const struct original *original = observation->original;
    const struct outcome *outcome = observation->outcome;
    bool is_users =
        strcmp(outcome->tool, TOOL_PROGRAM) == 0 || strcmp(outcome->tool, TOOL_SCRIPT) == 0;
    if (outcome->kind == OUTCOME_HANG && is_users)
        return trouble(error,
                       "the %s does not end within %g s. Raise --timeout; to reduce a hang, run it "
                       "under timeout(1).",
                       outcome->tool, original->conditions.timeout);
    if (outcome->kind != OUTCOME_SUCCESS)
        return true;
    if (original->request->test)
        return turn_down(error, ERROR_PASSES, outcome,
                         "the test script does not succeed on the input.", "");
    if (original->run)
        return turn_down(error, ERROR_PASSES, outcome,
                         "the input does not fail: it builds and runs.", "");
    g_autofree char *why =
        g_strdup_printf("the input does not fail: %s compiles it.", original->compiler->name);
    return turn_down(error, ERROR_PASSES, outcome, why, "");
}

static bool matches_signature(const struct outcome *failure, const char *signature, GError **error)
{
    if (!signature || signature_matches(signature, failure))
        return true;
    g_autofree char *why =
        g_strdup_printf("it fails, but its output does not match --signature \"%s\".", signature);
    return turn_down(
        error, ERROR_MISMATCH, failure, why,
        failure->kind == OUTCOME_ERRORS ? "" : "Leave --signature out to reduce that failure.");
}

/* Ordinary errors and a program that fails can be the compiler's fault only if something else takes
 * the same code. */
static bool has_needed_control(const struct observation *observation, GError **error)
{
    const struct request *request = observation->original->request;
    const struct outcome *failure = observation->outcome;
    if (failure->kind == OUTCOME_RUN && !has_control(request))
        return trouble(
            error,
            "the program fails, but without a control it would be reduced to `int main() { return "
            "1; }`.\n"
            "Say how it is built so that it works, with --good-flags, --good-nvcc or --good.");
    if (failure->kind != OUTCOME_ERRORS || failure->on_generated_code ||
        (has_control(request) && request->signature))
        return true;
    g_autofree char *why = g_strdup_printf("%s fails with ordinary errors only.",
                                           observation->original->compiler->name);
    return turn_down(error, ERROR_ORDINARY, failure, why,
                     "If the code is valid, give --signature and a control: --good-nvcc, "
                     "--good-flags or --good.");
}

static struct outcome *run_control(const struct observation *observation, GError **error)
{
    const struct original *original = observation->original;
    if (!original->request->good)
        return original_run(original, &original->control, NULL, error);
    g_autoptr(Subject) subject =
        original->compiler->make_subject(observation, SUBJECT_FILES, error);
    if (!subject)
        return NULL;
    const struct recipe *recipe = &subject->recipe;
    g_autoptr(Bundle) bundle = bundle_make(subject->unit.text, FORM_BODY, NULL, false);
    struct cold_run how = { .recipe = recipe,
                            .invocation =
                                invocation_of(&recipe->control, subject->settings.control_flags,
                                              &original->conditions) };
    return cold_run(&how, bundle);
}

static bool control_succeeds(const struct observation *observation, GError **error)
{
    const struct original *original = observation->original;
    if (!has_control(original->request))
        return true;
    if (!original->compiler->run_original)
        return trouble(error, "a control goes only with a whole compile, not with one tool.");
    g_autoptr(Outcome) outcome = run_control(observation, error);
    if (!outcome || outcome->kind == OUTCOME_SUCCESS)
        return outcome != NULL;
    if (outcome->kind == OUTCOME_CANCELLED)
        return refuse(error, ERROR_STOPPED,
                      "stopped before the control was seen to succeed; nothing was written");
    return turn_down(error, ERROR_TROUBLE, outcome,
                     "the control must succeed on the input, and it does not.", "");
}

char *mistake_in_source(const struct problem *problem, const char **verdict)
{
    struct opinion opinion = opinion_of_source(problem);
    if (verdict)
        *verdict = opinion_verdict(&opinion);
    if (opinion.errors == 0)
        return NULL;
    /* What is missing is reported at the end of the token before it, which is a byte further on. */
    bool after_token =
        opinion.offset > 0 && g_ascii_isspace(bytes_text(problem_source(problem))[opinion.offset]);
    g_autofree char *where =
        place_in_source(problem->subject->unit.origins, opinion.offset - after_token);
    return g_strdup_printf("Clang finds a mistake in your code, which may be all that %s stumbles "
                           "over:\n  %s: error: %s\n",
                           problem_compiler(problem)->name, where ? where : "", opinion.message);
}

/* The host compiler's errors on generated code are the front end's doing only if the code is right.
 */
static bool code_is_right(const struct observation *observation, struct wishes wishes,
                          GError **error)
{
    const struct original *original = observation->original;
    const struct outcome *failure = observation->outcome;
    if (failure->kind != OUTCOME_ERRORS || !failure->on_generated_code ||
        has_control(original->request) || wishes.allow_invalid)
        return true;
    struct subject *subject = original->compiler->make_subject(observation, SUBJECT_UNIT, NULL);
    g_autoptr(Problem) problem =
        subject ? problem_new(original->name, observation, subject, wishes) : NULL;
    g_autofree char *mistake = problem ? mistake_in_source(problem, NULL) : NULL;
    if (!mistake)
        return true;
    return turn_down(error, ERROR_ORDINARY, failure,
                     "the host compiler fails with ordinary errors only.", g_strchomp(mistake));
}

bool vet(const struct observation *observation, struct wishes wishes, GError **error)
{
    if (!fails_at_all(observation, error) ||
        !matches_signature(observation->outcome, observation->original->request->signature, error))
        return false;
    if (!has_needed_control(observation, error) || !control_succeeds(observation, error))
        return false;
    return code_is_right(observation, wishes, error);
}
