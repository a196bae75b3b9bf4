#include "engine/search.h"

#include "base/stop.h"

static int outer_first(const void *left, const void *right)
{
    const struct edit *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->end > b->end) - (a->end < b->end); /* only an insertion starts where another does */
}

GArray *edits_from(const GArray *edits, guint first)
{
    g_autoptr(GArray) sorted = edits_new();
    g_array_append_vals(sorted, edits_at(edits, first), edits->len - first);
    g_array_sort(sorted, outer_first);
    GArray *joined = edits_new();
    for (guint i = 0; i < sorted->len; i++) {
        const struct edit *edit = edits_at(sorted, i);
        struct edit *last = joined->len ? edits_at(joined, joined->len - 1) : NULL;
        if (last && edit->start < last->end)
            continue;
        /* Neighbouring cuts become one, which keeps the history small. */
        if (last && last->end == edit->start && !*last->text && !*edit->text)
            last->end = edit->end;
        else
            g_array_append_vals(joined, edit, 1);
    }
    return joined;
}

/* Takes over the trial. Verdicts come in the order of their indexes. */
static void take_verdict(struct search *search, struct trial *trial)
{
    guint first = GPOINTER_TO_UINT(trial->data);
    if (first >= search->holding) {
        trial_free(trial);
    } else if (trial->verdict == VERDICT_SAME) {
        search->holding = first;
        g_clear_pointer(&search->held, trial_free);
        search->held = trial;
    } else {
        search->failing = first;
        trial_free(trial);
    }
}

void search_narrow(struct engine *engine, struct search *search)
{
    while (search->holding - search->failing > 1 && !stop_requested()) {
        guint span = search->holding - search->failing,
              parts = MIN((guint)engine->setup.workers + 1, span);
        g_autoptr(GPtrArray) trials = g_ptr_array_new();
        for (guint k = 1; k < parts; k++) {
            guint first = search->failing + (guint)((guint64)span * k / parts);
            g_ptr_array_add(trials,
                            trial_start(engine, search->reducer, edits_from(search->edits, first),
                                        GUINT_TO_POINTER(first), TRIAL_UNGUARDED));
        }
        for (guint k = 0; k < trials->len; k++) {
            struct trial *trial = trials->pdata[k];
            if (GPOINTER_TO_UINT(trial->data) >= search->holding)
                trial->cancel = true;
            take_verdict(search, trial_wait(engine));
        }
    }
}

bool search_accept(struct engine *engine, struct search *search)
{
    bool applies = search->held && search->held->step == engine->state.step;
    if (applies)
        trial_accept(engine, search->held);
    g_clear_pointer(&search->held, trial_free);
    return applies;
}
