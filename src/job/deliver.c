/* From a state to files that the real nvcc has been seen to fail on. */
#include "job/work.h"

#include "base/files.h"
#include "base/stop.h"
#include "base/text.h"
#include "syntax/sections.h"

/* A failure that has always shown so far still gets a second run. */
enum { LEAST_RUNS = 2 };

static bool control_succeeds(const struct job *job, const struct bundle *bundle)
{
    const struct recipe *recipe = &job->recipe;
    if (!recipe->control.program)
        return true;
    g_autoptr(Failure) failure =
        recipe_attempt(&(struct attempt){ &job->toolchain, recipe, &recipe->control, NULL, NULL }, bundle);
    return failure->kind == FAILURE_NONE;
}

static struct result check(struct job *job, struct bundle *bundle)
{
    struct result result = { .bundle = bundle, .step = engine_state(job->engine)->step };
    struct attempt attempt = { &job->toolchain, &job->recipe, &job->recipe.build, NULL, NULL };
    while (!result.failures && result.runs < LEAST_RUNS * job_repeats(job) && !stop_requested()) {
        failure_free(result.failure);
        result.failure = recipe_attempt(&attempt, bundle);
        result.runs++;
        result.failures += failure_same(job->wanted, result.failure);
        if (result.failure->kind == FAILURE_ERRORS)
            break;
    }
    if (!result.failures || !control_succeeds(job, bundle))
        result_release(&result);
    return result;
}

bool fails_cold(struct job *job, GBytes *text, enum form form)
{
    struct result result = check(job, bundle_make(text, form, job->recipe.includes, false));
    bool fails = result.bundle != NULL;
    result_release(&result);
    return fails;
}

/* The forms to try, best first. Returns their count. */
static int list_forms(const struct job *job, bool finished, bool bare_too, enum form forms[3])
{
    GBytes *text = engine_state(job->engine)->text;
    g_autoptr(GArray) sections = sections_of(text);
    int count = 0;
    if (job_has_prelude(job) && job->recipe.build.is_nvcc) {
        bool remains = !job->frozen && sections_at(sections, 0)->start < sections_at(sections, 0)->end;
        if (remains && finished)
            forms[count++] = FORM_WHOLE;
        if (!remains || !finished)
            forms[count++] = FORM_BODY;
        if (remains && !finished)
            forms[count++] = FORM_WHOLE;
        if (bare_too)
            forms[count++] = FORM_BARE;
    } else {
        forms[count++] = job_has_prelude(job) ? FORM_BARE : FORM_BODY;
    }
    return count;
}

struct result verify(struct job *job, bool finished, bool bare_too)
{
    enum form forms[3];
    int count = list_forms(job, finished, bare_too, forms);
    struct result result = { 0 };
    /* Line breaks matter to few failures, so the plain text comes only after every form. */
    for (int laid_out = 1; laid_out >= !bare_too; laid_out--)
        for (int i = 0; i < count && !result.bundle; i++)
            result =
                check(job, bundle_make(engine_state(job->engine)->text, forms[i], job->recipe.includes, laid_out));
    result.finished = finished;
    return result;
}

struct result deliver(struct job *job, bool finished, bool bare_too)
{
    /* A finished text is renamed whole, so that what it took from the prelude does not collide with it. */
    bool spares_libraries = !finished || job->options.keep_names;
    engine_scrub(job->engine, spares_libraries ? job_public_words(job) : NULL, job->options.keep_names);
    return stop_requested() ? (struct result){ 0 } : verify(job, finished, bare_too);
}
