/* The course of a reduction, and what to do when its end does not hold up in a cold run. */
#include "job/work.h"

#include "base/files.h"
#include "base/message.h"
#include "base/stop.h"
#include "base/text.h"
#include "syntax/sections.h"
#include "syntax/syntax.h"

/* After a stop request the user waits for the longer of these, less a moment to write the result
 * in. */
enum { GRACE_SECONDS = 9, GRACE_COMPILES = 2 };

static const struct state *state_of(const struct job *job)
{
    return engine_state(job->engine);
}

static void return_to(struct job *job, int64_t step)
{
    engine_return_to(job->engine, step);
    g_autoptr(GPtrArray) flags = strings_copy(state_of(job)->settings.flags);
    job_set_flags(job, flags);
}

/* The edit that puts nvcc's own prelude back, followed by `kept`. */
static GArray *prelude_restored(const struct job *job, GBytes *text, const char *kept,
                                GStringChunk *strings)
{
    g_autoptr(GArray) original = sections_of(job->unit.text);
    g_autoptr(GArray) present = sections_of(text);
    g_autofree char *prelude =
        g_strndup(bytes_text(job->unit.text), sections_at(original, 1)->start);
    g_autofree char *both = g_strconcat(prelude, kept, NULL);
    GArray *edits = edits_new();
    edits_add(edits, 0, sections_at(present, 1)->start, g_string_chunk_insert(strings, both));
    return edits;
}

/* What is left of the prelude, but for the declarations that nvcc's own has under the same name. */
static char *renamed_remains(struct job *job)
{
    GBytes *text = state_of(job)->text;
    g_autoptr(Syntax) s = syntax_parse(text, 0, NULL);
    GString *kept = g_string_new(NULL);
    each_node(node, s) {
        size_t start = s->tokens[node->first].offset, end = s->tokens[node->end].offset;
        if (node->parent == NOWHERE && end <= prelude_end(text) && is_name(s, node->name) &&
            !g_hash_table_contains(job_public_words(job), word_at(s, node->name)))
            g_string_append_len(kept, bytes_text(text) + start, (gssize)(end - start));
    }
    return g_string_free(kept, FALSE);
}

static bool restore_prelude(struct job *job, const char *kept)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    g_autoptr(GArray) edits = prelude_restored(job, state_of(job)->text, kept, strings);
    return engine_try(job->engine, "restore-prelude", edits);
}

/* Goes back to about the newest of the steps before `last` whose text passes a test. Returns false
 * if none does. */
static bool go_back(struct job *job, int64_t last, bool (*passes)(struct job *, GBytes *))
{
    g_autoptr(GArray) steps = store_ancestry(job->store, last);
    g_autoptr(GPtrArray) flags = strings_copy(job->recipe.build.flags);
    int passing = -1, failing = (int)steps->len;
    for (int index = failing - 1; failing - passing > 1 && !stop_requested();
         index = (passing + failing) / 2) {
        int64_t step = g_array_index(steps, int64_t, index);
        g_autoptr(GBytes) text = store_text(job->store, step);
        g_ptr_array_unref(job->recipe.build.flags);
        job->recipe.build.flags = store_settings(job->store, step).flags;
        *(passes(job, text) ? &passing : &failing) = index;
    }
    job_set_flags(job, flags);
    if (passing >= 0 && !stop_requested())
        return_to(job, g_array_index(steps, int64_t, passing));
    return passing >= 0 && !stop_requested();
}

static bool body_fails_cold(struct job *job, GBytes *text)
{
    return fails_cold(job, text, body_form(job, true));
}

static void run_reducers(struct job *job)
{
    if (held_kernel_flag(job)) {
        engine_sweep(job->engine);
        engine_settle(job->engine);
        release_kernel(job);
    }
    engine_sweep(job->engine);
    if (job->route != ROUTE_COLD && !engine_misled(job->engine))
        reduce_flags(job, false);
    engine_settle(job->engine);
}

/* Goes back to a step that really runs out of memory or stack, and has each probe wait for that
 * from now on. */
static bool become_patient(struct job *job, int64_t last)
{
    if (job->patient || job->wanted->kind != OUTCOME_MEMORY || job->route == ROUTE_COLD ||
        stop_requested())
        return false;
    say("some candidates only come close to the failure, so each probe now runs to its end");
    job->patient = true;
    bool found = go_back(job, last, body_fails_cold);
    equip_engine(job);
    return found;
}

static void reduce(struct job *job)
{
    if (!engine_misled(job->engine))
        run_reducers(job);
    if (engine_misled(job->engine) && become_patient(job, state_of(job)->step))
        run_reducers(job);
}

static bool clang_objects(const struct job *job)
{
    return clang_opinion(engine_clang(job->engine), bytes_text(state_of(job)->text), 0).errors > 0;
}

/* A crash after errors is on invalid code. An error that a control does not give is vouched for by
 * the control. */
static bool needs_no_validity(const struct job *job)
{
    bool judged_by_clang = job->wanted->kind == OUTCOME_ERRORS && !job->recipe.control.program;
    return outcome_front_errors(job->wanted) > 0 && !judged_by_clang;
}

/* Clang cannot guard a large text cheaply. If valid code became invalid then, it is done again
 * under guard. */
static void regain_validity(struct job *job)
{
    if (job->options.allow_invalid || job->frozen || !job_has_prelude(job) ||
        !engine_clang(job->engine) || needs_no_validity(job) || stop_requested() ||
        !clang_objects(job) || opinion_of_source(job).errors > 0)
        return;
    say("Clang rejects this result but not your code, so the reduction is done again with Clang "
        "checking more");
    int64_t invalid = state_of(job)->step;
    g_autoptr(GArray) steps = store_ancestry(job->store, invalid);
    for (enum vigilance vigilance = GUARD_GUESSES; vigilance <= GUARD_ALL && !stop_requested();
         vigilance++) {
        return_to(job, g_array_index(steps, int64_t, 0));
        equip_engine(job);
        engine_set_vigilance(job->engine, vigilance);
        engine_prune(job->engine, origins_library_end(job->unit.origins));
        reduce(job);
        if (!stop_requested() && !clang_objects(job))
            return;
    }
    return_to(job, invalid);
    equip_engine(job);
}

static struct result finish(struct job *job, bool bare_too)
{
    if (!stop_requested())
        reduce_includes(job);
    if (!stop_requested())
        reduce_flags(job, true);
    return !stop_requested() && scrub(job, true) ? verify(job, true, bare_too)
                                                 : (struct result){ 0 };
}

static struct result retry_patiently(struct job *job, int64_t unscrubbed)
{
    if (!become_patient(job, unscrubbed))
        return (struct result){ 0 };
    reduce(job);
    return finish(job, false);
}

/* The same runner, but with the prelude that the result will really get. */
static struct result retry_with_real_prelude(struct job *job, int64_t unscrubbed)
{
    if (!job_has_prelude(job) || job->frozen || job->route == ROUTE_COLD || stop_requested())
        return (struct result){ 0 };
    g_autofree char *remains = renamed_remains(job);
    if (!restore_prelude(job, remains)) {
        if (!go_back(job, unscrubbed, body_fails_cold))
            return (struct result){ 0 };
        say("the result does not hold with nvcc's own prelude; going on from %" G_GINT64_FORMAT
            " tokens with it in place",
            state_of(job)->size.tokens);
        equip_engine(job);
        if (!restore_prelude(job, ""))
            return (struct result){ 0 };
    }
    job->frozen = true;
    equip_engine(job);
    reduce(job);
    return finish(job, false);
}

static struct result retry_cold(struct job *job, int64_t unscrubbed)
{
    bool slowest = job->route == ROUTE_COLD && !job->objects;
    if (slowest || stop_requested() || !go_back(job, unscrubbed, body_fails_cold))
        return (struct result){ 0 };
    say("the result does not hold in a cold run; going on from %" G_GINT64_FORMAT
        " tokens with whole runs of nvcc",
        state_of(job)->size.tokens);
    struct objects *objects = g_steal_pointer(&job->objects);
    job->route = ROUTE_COLD;
    equip_engine(job);
    objects_free(objects);
    job->frozen = job_has_prelude(job) && job->recipe.build.is_nvcc && restore_prelude(job, "");
    equip_engine(job);
    reduce(job);
    return finish(job, false);
}

/* A result that fails only with the prelude written out has that reduced too. */
static struct result retry_with_own_prelude(struct job *job, int64_t unscrubbed)
{
    if (job->route != ROUTE_COLD || job->cold_form != FORM_BARE || !job->frozen || stop_requested())
        return (struct result){ 0 };
    return_to(job, unscrubbed);
    job->frozen = false;
    equip_engine(job);
    reduce(job);
    return finish(job, true);
}

static bool fails_somehow(struct job *job, GBytes *text)
{
    return fails_cold(job, text, body_form(job, false)) ||
           (job_has_prelude(job) && fails_cold(job, text, FORM_BARE));
}

/* The scrubbing must leave time for the cold run, which is quicker than the first by what has been
 * deleted. */
static struct result deliver_by(struct job *job, double deadline)
{
    double share =
        (double)g_bytes_get_size(state_of(job)->text) / (double)g_bytes_get_size(job->unit.text);
    stop_at(deadline > 0 ? deadline - MAX(job->seconds * MIN(share, 1), 1) : 0);
    release_kernel(job); /* its flag holds a name */
    if (stop_requested() || !scrub(job, false))
        return (struct result){ 0 };
    stop_at(deadline);
    return verify(job, false, true);
}

struct result deliver_unfinished(struct job *job, double deadline)
{
    int64_t reached = state_of(job)->step;
    struct result result = deliver_by(job, deadline);
    if (!result.bundle && go_back(job, reached, fails_somehow)) {
        equip_engine(job);
        result = deliver_by(job, deadline);
    }
    /* A later run goes on from the text with its names, whose verdicts are cached. */
    engine_return_to(job->engine, reached);
    return result;
}

static struct result resume_finished(struct job *job)
{
    int64_t final = store_final_step(job->store);
    if (!final)
        return (struct result){ 0 };
    if (final != state_of(job)->step)
        return_to(job, final);
    job->frozen |= job_has_prelude(job) && common_prefix(state_of(job)->text, job->unit.text) >=
                                               prelude_end(job->unit.text);
    equip_engine(job);
    reduce_includes(job);
    return verify(job, true, true);
}

struct result shrink(struct job *job)
{
    struct result result = resume_finished(job);
    if (result.bundle)
        return result;
    reduce(job);
    regain_validity(job);
    int64_t unscrubbed = state_of(job)->step;
    bool frozen = job->frozen;
    result = finish(job, false);
    int64_t scrubbed = state_of(job)->step;
    if (!result.bundle)
        result = retry_patiently(job, unscrubbed);
    if (!result.bundle)
        result = retry_with_real_prelude(job, unscrubbed);
    if (!result.bundle)
        result = retry_cold(job, unscrubbed);
    if (!result.bundle)
        result = retry_with_own_prelude(job, unscrubbed);
    if (!result.bundle && !stop_requested()) {
        job->frozen = frozen;
        return_to(job, scrubbed);
        equip_engine(job);
        result = verify(job, true, true);
    }
    if (result.bundle) {
        store_finish(job->store, result.step);
        return result;
    }
    if (stop_requested())
        say("stopping with the best result so far%s",
            stop_signal() ? "; another signal quits without it" : "");
    bool hurried = stop_requested();
    double requested = stop_acknowledge();
    return deliver_unfinished(
        job, hurried ? requested + MAX(GRACE_SECONDS, GRACE_COMPILES * job->seconds) : 0);
}
