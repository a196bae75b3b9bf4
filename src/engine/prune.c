/* Deletes whole dead regions in one probe, and searches for the culprit when the guess was wrong. */
#include "engine/prune.h"

#include "base/stop.h"

/* Tries lists of edits, the boldest first, and accepts the boldest that works. Returns its index, or the count. */
static guint accept_boldest(struct engine *engine, const char *reducer, const GPtrArray *choices)
{
    g_autoptr(GPtrArray) flying = g_ptr_array_new();
    struct trial *best = NULL;
    guint next = 0, best_index = choices->len;
    for (;;) {
        for (; next < best_index && has_idle_worker(engine) && !stop_requested(); next++)
            g_ptr_array_add(flying, trial_start(engine, reducer, g_array_ref(choices->pdata[next]), GUINT_TO_POINTER(next)));
        struct trial *trial = trial_wait(engine);
        if (!trial)
            break;
        g_ptr_array_remove(flying, trial);
        if (trial->verdict == VERDICT_SAME && GPOINTER_TO_UINT(trial->data) < best_index) {
            best_index = GPOINTER_TO_UINT(trial->data);
            struct trial *beaten = best;
            best = trial;
            trial = beaten;
        }
        if (trial)
            trial_free(trial);
        for (guint i = 0; i < flying->len; i++) {
            struct trial *other = flying->pdata[i];
            other->cancel = GPOINTER_TO_UINT(other->data) > best_index;
        }
    }
    if (best) {
        trial_accept(engine, best);
        trial_free(best);
    }
    return best_index;
}

static GPtrArray *choices_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
}

/* All of `edits` together fail. Accepts the longest tail that does not, and returns the index of the edit
 * before it. Edits nearer the front keep their offsets meanwhile. */
static guint accept_longest_tail(struct engine *engine, const char *reducer, const GArray *edits)
{
    guint failing = 0, done = edits->len;
    while (done - failing > 1 && !stop_requested()) {
        guint span = done - failing, parts = MIN((guint)engine->setup.workers + 1, span), start = failing;
        g_autoptr(GPtrArray) choices = choices_new();
        for (guint k = 1; k < parts; k++) {
            guint first = start + (guint)((guint64)span * k / parts);
            g_ptr_array_add(choices, g_array_append_vals(edits_new(), edits_at(edits, first), done - first));
        }
        guint passed = accept_boldest(engine, reducer, choices) + 1;
        failing = start + (guint)((guint64)span * (passed - 1) / parts);
        done = start + (guint)((guint64)span * passed / parts);
    }
    return failing;
}

size_t prune(struct engine *engine, const struct syntax *whole, size_t roots, bool search)
{
    struct proposals *proposals = proposals_new(whole, &(struct brief){ .roots = token_at_offset(whole, roots) });
    proposals_gather(proposals, STAGE_PRUNE, STAGE_PRUNE);
    const GPtrArray *candidates = proposals_list(proposals);
    g_autoptr(GPtrArray) choices = choices_new();
    for (guint i = 0; i < candidates->len; i++)
        g_ptr_array_add(choices, g_array_ref(((struct candidate *)candidates->pdata[i])->edits));
    size_t clean_from = engine->floor;
    if (choices->len > 0) {
        const char *reducer = ((struct candidate *)candidates->pdata[0])->reducer->name;
        const GArray *safest = choices->pdata[choices->len - 1];
        if (accept_boldest(engine, reducer, choices) == choices->len)
            clean_from = search ? edits_at(safest, accept_longest_tail(engine, reducer, safest))->end : roots;
    }
    proposals_free(proposals);
    return clean_from;
}
