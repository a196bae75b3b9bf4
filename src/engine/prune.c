#include "engine/prune.h"

#include "base/files.h"
#include "base/stop.h"
#include "engine/pins.h"
#include "reducers/liveness.h"

static const char reducer[] = "drop-unused";

/* Rounds of learning from errors, by caution; and searches for a culprit, for each call of prune(). */
static const int most_repairs[] = { [LEAN] = 4, [USED_BODIES] = 2, [ALL_DECLARATIONS] = 3, [BY_SPELLING] = 2 };
enum { MOST_SEARCHES = 24, MOST_INVALID = 3 };

/* Neighbouring cuts become one, which keeps the history small. */
static GArray *joined_from(const GArray *edits, guint first)
{
    GArray *joined = edits_new();
    for (guint i = first; i < edits->len; i++) {
        const struct edit *edit = edits_at(edits, i);
        struct edit *last = joined->len ? edits_at(joined, joined->len - 1) : NULL;
        if (last && last->end == edit->start && !*last->text && !*edit->text)
            last->end = edit->end;
        else
            g_array_append_vals(joined, edit, 1);
    }
    return joined;
}

/* The edits before `failing` and all after fail together. Narrows that down to one edit that must not be made. */
static guint find_culprit(struct engine *engine, const GArray *edits, guint failing, guint passing)
{
    while (passing - failing > 1 && !stop_requested()) {
        guint span = passing - failing, parts = MIN((guint)engine->setup.workers + 1, span), base = failing;
        for (guint k = 1; k < parts; k++) {
            guint first = base + (guint)((guint64)span * k / parts);
            trial_start(engine, reducer, joined_from(edits, first), GUINT_TO_POINTER(first), TRIAL_UNGUARDED);
        }
        for (struct trial *trial; (trial = trial_wait(engine)); trial_free(trial)) {
            guint first = GPOINTER_TO_UINT(trial->data);
            if (trial->verdict != VERDICT_SAME)
                failing = MAX(failing, first);
            else if (first > failing)
                passing = MIN(passing, first);
        }
        passing = MAX(passing, failing + 1);
    }
    return failing;
}

/* The first edit that starts at or after an offset. */
static guint first_from(const GArray *edits, size_t offset)
{
    guint index = edits->len;
    while (index > 0 && edits_at(edits, index - 1)->start >= offset)
        index--;
    return index;
}

struct attempt {
    struct engine *engine;
    const struct syntax *whole;
    struct brief brief;
    int repairs, *searches;
    size_t last_size;
    size_t sound_from; /* the edits from this offset on are known to hold */
};

/* Returns whether the next guess will differ. */
static bool learn(struct attempt *attempt, const struct trial *trial, const GArray *edits)
{
    struct engine *engine = attempt->engine;
    bool has_errors =
        trial->failure && failure_front_errors(trial->failure) > failure_front_errors(engine->setup.wanted);
    /* A lesson that changed nothing is not tried again. */
    bool changed = draft_size(&trial->draft) != attempt->last_size;
    attempt->last_size = draft_size(&trial->draft);
    if (has_errors && changed && attempt->repairs-- > 0 && pins_learn(engine->pins, trial->failure->output))
        return true;
    if (!attempt->searches || (*attempt->searches)-- <= 0 || trial->verdict == VERDICT_INVALID)
        return false;
    guint passing = first_from(edits, attempt->sound_from);
    const struct edit *culprit = edits_at(edits, find_culprit(engine, edits, 0, passing ? passing : edits->len));
    attempt->sound_from = culprit->end;
    attempt->repairs = MAX(attempt->repairs, 1);
    if (keep_culprit(attempt->whole, &attempt->brief, culprit))
        return true;
    attempt->sound_from = SIZE_MAX;
    return passing < edits->len;
}

/* The listing ends at the crash, but valid code needs what comes after it too. */
static bool breaks_validity(struct engine *engine, const struct trial *trial)
{
    if (!engine->setup.guard || engine->invalid_guesses >= MOST_INVALID ||
        !clang_affordable(engine, draft_size(&trial->draft)))
        return false;
    g_autoptr(GBytes) text = draft_text(&trial->draft);
    struct opinion opinion = clang_opinion(engine->clang, bytes_text(text) + engine->floor, 0);
    bool breaks = opinion.errors > (engine->opinion.known ? engine->opinion.errors : 0);
    engine->invalid_guesses += breaks;
    return breaks;
}

/* Returns the verdict on the last guess at this caution. If that is VERDICT_SAME, it was accepted. */
static enum verdict guess(struct engine *engine, const struct syntax *whole, size_t tail, enum caution caution,
                          GHashTable *evidence, int *searches)
{
    int roots = token_at_offset(whole, g_bytes_get_size(whole->text) - tail);
    struct brief brief = {
        .roots = roots, .caution = caution, .pins = engine->pins, .evidence = evidence, .kept = engine->kept
    };
    struct attempt attempt = { engine, whole, brief, most_repairs[caution], searches, 0, SIZE_MAX };
    struct proposals *proposals = proposals_new(whole, &brief);
    const GPtrArray *candidates = proposals_list(proposals);
    enum verdict verdict = VERDICT_CANCELLED;
    for (bool again = true; again && !stop_requested();) {
        proposals_gather(proposals, STAGE_PRUNE, STAGE_PRUNE);
        if (candidates->len == 0) {
            verdict = VERDICT_SAME;
            break;
        }
        const GArray *edits = ((struct candidate *)candidates->pdata[candidates->len - 1])->edits;
        trial_start(engine, reducer, joined_from(edits, 0), NULL, TRIAL_EXPLAINED | TRIAL_UNGUARDED);
        struct trial *trial = trial_wait(engine);
        verdict = trial->verdict;
        again = verdict != VERDICT_SAME && learn(&attempt, trial, edits);
        if (verdict == VERDICT_SAME && evidence && breaks_validity(engine, trial))
            verdict = VERDICT_INVALID;
        if (verdict == VERDICT_SAME)
            trial_accept(engine, trial);
        trial_free(trial);
    }
    proposals_free(proposals);
    return verdict;
}

static void refresh(const struct engine *engine, struct syntax **whole)
{
    if (*whole && (*whole)->text == engine->state.text)
        return;
    syntax_free(*whole);
    *whole = state_read(engine);
}

/* NULL if there is none to be had. */
static GHashTable *gather_evidence(const struct engine *engine)
{
    struct oracle *oracle = engine->oracle;
    GBytes *text = engine->state.text;
    bool wanted = oracle->trace && !engine->guard_always;
    return wanted ? oracle->trace(oracle, text, 2 * probe_limit(engine, g_bytes_get_size(text))) : NULL;
}

void prune(struct engine *engine, struct syntax **whole, size_t tail, bool search)
{
    refresh(engine, whole);
    g_autoptr(GHashTable) evidence = gather_evidence(engine);
    enum caution first = evidence ? LEAN : ALL_DECLARATIONS;
    enum verdict verdict = guess(engine, *whole, tail, first, evidence, NULL);
    if (verdict == VERDICT_INVALID)
        verdict = guess(engine, *whole, tail, ALL_DECLARATIONS, NULL, NULL);
    /* Missing bodies would be found one at a time, so the guess that has them all comes before any search. */
    if (verdict != VERDICT_SAME)
        verdict = guess(engine, *whole, tail, first + 1, evidence, NULL);
    if (verdict != VERDICT_SAME && search)
        verdict = guess(engine, *whole, tail, first + 1, evidence, &(int){ MOST_SEARCHES });
    if (verdict != VERDICT_SAME && search && evidence)
        guess(engine, *whole, tail, BY_SPELLING, NULL, &(int){ MOST_SEARCHES });
    refresh(engine, whole);
}

void prune_safely(struct engine *engine, struct syntax **whole, size_t tail)
{
    refresh(engine, whole);
    enum verdict verdict = guess(engine, *whole, tail, ALL_DECLARATIONS, NULL, NULL);
    /* If that compiles, the way to the failure leads through a library's bodies. */
    g_autoptr(GHashTable) evidence = verdict == VERDICT_PASSES ? gather_evidence(engine) : NULL;
    if (evidence)
        verdict = guess(engine, *whole, tail, USED_BODIES, evidence, NULL);
    if (verdict != VERDICT_SAME && guess(engine, *whole, tail, BY_SPELLING, NULL, NULL) == VERDICT_SAME)
        prune(engine, whole, tail, false);
    refresh(engine, whole);
    g_hash_table_remove_all(engine->pins); /* most of what needed them is about to go */
}
