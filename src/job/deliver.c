/* From a state to files that the real nvcc has been seen to fail on. */
#include "job/work.h"

#include "base/files.h"
#include "base/stop.h"
#include "base/text.h"
#include "predicate/predicate.h"
#include "syntax/sections.h"
#include "syntax/syntax.h"

/* A failure that has always shown so far still gets a second run. */
enum { LEAST_RUNS = 2 };

static bool control_succeeds(const struct job *job, const struct bundle *bundle)
{
    const struct recipe *recipe = &job->recipe;
    if (!recipe->control.program)
        return true;
    g_autoptr(Outcome) failure = recipe_attempt(
        &(struct attempt){ &job->toolchain, recipe, &recipe->control, NULL, NULL }, bundle);
    return failure->kind == OUTCOME_SUCCESS;
}

/* Much of a library is not for the device as it was preprocessed for the host, and cicc would stop
 * at that first.
 */
enum form body_form(const struct job *job, bool finished)
{
    if (job_has_prelude(job) && !job->recipe.build.is_nvcc)
        return FORM_BARE;
    bool on_host =
        job_has_prelude(job) && job->route != ROUTE_COLD && !strcmp(job->wanted->tool, TOOL_HOST);
    return on_host && !finished ? FORM_HOST : FORM_BODY;
}

static struct result check(struct job *job, struct bundle *bundle)
{
    struct result result = { .bundle = bundle, .step = engine_state(job->engine)->step };
    struct attempt attempt = { &job->toolchain, &job->recipe, &job->recipe.build, NULL, NULL };
    while (!result.failures && result.runs < LEAST_RUNS * job_repeats(job) && !stop_requested()) {
        outcome_free(result.failure);
        result.failure = recipe_attempt(&attempt, bundle);
        result.runs++;
        result.failures += predicate_holds(
            &(struct predicate[]){ predicate_for(job->wanted, 1, 1) }[0], result.failure);
        if (result.failure->kind == OUTCOME_ERRORS)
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

bool prelude_keeps_names(GBytes *text, GHashTable *public_words)
{
    size_t end = prelude_end(text);
    g_autoptr(GBytes) prelude =
        g_string_free_to_bytes(g_string_new_len(bytes_text(text), (gssize)end));
    g_autoptr(Syntax) s = syntax_parse(prelude, 0, NULL);
    bool any = false;
    each_node(node, s) {
        if (node->scope != IN_NAMESPACE || !is_name(s, node->name))
            continue;
        /* A library may have a name as short as those that are given in renaming. */
        const struct word *name = word_at(s, node->name);
        if (!g_hash_table_contains(public_words, name) ||
            text_matches(name->text, "\\A[A-Za-z]\\d*\\z"))
            return false;
        any = true;
    }
    return any;
}

static bool has_prelude_remains(const struct job *job)
{
    if (!job_has_prelude(job) || !job->recipe.build.is_nvcc || job->frozen)
        return false;
    g_autoptr(GArray) sections = sections_of(engine_state(job->engine)->text);
    return sections_at(sections, 0)->start < sections_at(sections, 0)->end;
}

/* The forms to try, best first. Returns their count. */
static int list_forms(struct job *job, bool finished, bool bare_too, enum form forms[3])
{
    int count = 0;
    bool remains = has_prelude_remains(job);
    if (!remains || !finished ||
        prelude_keeps_names(engine_state(job->engine)->text, job_public_words(job)))
        forms[count++] = body_form(job, finished);
    if (remains)
        forms[count++] = FORM_WHOLE;
    if (bare_too && job_has_prelude(job) && job->recipe.build.is_nvcc)
        forms[count++] = FORM_BARE;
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
            result = check(job, bundle_make(engine_state(job->engine)->text, forms[i],
                                            job->recipe.includes, laid_out));
    result.finished = finished;
    return result;
}

static bool fails_with_own_prelude(const struct job *job, GBytes *text)
{
    g_autoptr(GString) restored =
        g_string_new_len(bytes_text(job->unit.text), (gssize)prelude_end(job->unit.text));
    g_string_append(restored, bytes_text(text) + prelude_end(text));
    g_autoptr(GBytes) whole = g_string_free_to_bytes(g_steal_pointer(&restored));
    struct runner *replay =
        job->route == ROUTE_COLD ? NULL : make_runner(job, &job->recipe.build, ROUTE_REPLAY);
    bool fails = reproduces(job, replay, whole);
    runner_free(replay);
    return fails;
}

/* The public words of what is left of the prelude, if nvcc's own prelude can stand for that; or
 * NULL. */
static GHashTable *borrowed_words(struct job *job)
{
    GBytes *text = engine_state(job->engine)->text;
    if (!has_prelude_remains(job) || !prelude_keeps_names(text, job_public_words(job)) ||
        !fails_with_own_prelude(job, text))
        return NULL;
    GHashTable *words = g_hash_table_new(NULL, NULL);
    struct lexer lexer = lexer_for_normal(bytes_text(text), 0, prelude_end(text));
    for (const struct word *word; (word = lexer_next(&lexer));)
        if (g_hash_table_contains(job_public_words(job), word))
            g_hash_table_add(words, (void *)word);
    return words;
}

struct words {
    GHashTable *public_words, *kept;
    bool keep_names;
};

static bool holds(GHashTable *set, const char *word)
{
    return set && g_hash_table_contains(set, word_intern(word, strlen(word), WORD_NAME));
}

static bool is_private_word(const void *data, const char *word)
{
    const struct words *words = data;
    return !holds(words->public_words, word) && (!words->keep_names || strpbrk(word, "\"#"));
}

static bool is_unwanted_name(const void *data, const char *name)
{
    const struct words *words = data;
    return !words->keep_names && !holds(words->kept, name);
}

bool scrub(struct job *job, bool finished)
{
    g_autoptr(GHashTable) borrowed =
        finished && !job->options.keep_names ? borrowed_words(job) : NULL;
    struct words words = { job_public_words(job), finished ? borrowed : job_public_words(job),
                           job->options.keep_names };
    g_autoptr(GHashTable) needed = string_set_new();
    engine_scrub(job->engine, &(struct scrubbing){ is_private_word, is_unwanted_name, &words },
                 needed);
    return !stop_requested();
}
