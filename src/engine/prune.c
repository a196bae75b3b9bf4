#include "engine/prune.h"

#include "analysis/references.h"
#include "analysis/slice.h"
#include "base/files.h"
#include "base/stop.h"
#include "engine/search.h"

enum {
    MOST_REPAIRS = 3,  /* rounds of learning from errors, before a search; one follows each */
    MOST_SEARCHES = 8, /* for one guess */
};

/* The kinds of guess from the end of a text, leanest first. */
enum recipe { BARE, LEAN, DECLARED, USED, SAFE, SPELLED };

static const struct {
    enum caution caution;
    bool traced, keeps_called_bodies;
} recipes[] = {
    [BARE] = { NAMED, .traced = true },
    [LEAN] = { TRACED, .traced = true },
    [DECLARED] = { IN_SCOPE, .traced = false },
    [USED] = { TRACED, .traced = true, .keeps_called_bodies = true },
    [SAFE] = { IN_SCOPE, .traced = true, .keeps_called_bodies = true },
    [SPELLED] = { BY_SPELLING, .traced = false, .keeps_called_bodies = true },
};

enum condition { ALWAYS, WITH_ANCHOR, WITH_TRACE, AFTER_INVALID };

/* A ladder is climbed until a guess holds. */
struct rung {
    enum recipe recipe;
    enum effort effort;
    enum condition condition;
};

static const struct rung lean_ladder[] = {
    /* A whole program hardly ever does with so little, but the way to one site may. */
    { BARE, TRY_ONCE, WITH_ANCHOR },
    { LEAN, REPAIR, ALWAYS },
    { DECLARED, REPAIR, AFTER_INVALID },
};

static const struct rung safe_ladder[] = {
    { USED, REPAIR, WITH_TRACE },
    { SAFE, REPAIR, WITH_TRACE },
    { SPELLED, REPAIR, ALWAYS },
};

struct pruner {
    const struct history *history;
    const struct guard *guard;
    struct prober *prober;
    struct study *study;
    struct lessons *lessons;
};

/* One guess, as it is revised until it holds or the effort is spent. */
struct revision {
    const char *reducer;
    const struct syntax *whole;
    struct guess guess;
    enum verdict verdict;  /* on its latest form */
    int repairs, searches; /* that are left */
    size_t last_bytes;     /* that its latest wrong form left */
    size_t sound_from;     /* the edits from this offset on are known to hold */
    struct search search;  /* the latest */
};

struct pruner *pruner_new(const struct history *history, const struct guard *guard,
                          struct prober *prober, struct study *study)
{
    struct pruner *pruner = g_new(struct pruner, 1);
    *pruner = (struct pruner){ history, guard, prober, study, lessons_new() };
    return pruner;
}

void pruner_free(struct pruner *pruner)
{
    lessons_free(pruner->lessons);
    g_free(pruner);
}

void pruner_forget_pins(struct pruner *pruner)
{
    lessons_forget_pins(pruner->lessons);
}

static struct guess empty_guess(struct pruner *pruner, enum caution caution, bool traced)
{
    study_start_links(pruner->study);
    struct guess guess = guess_init(study_syntax(pruner->study), caution, pruner->lessons);
    if (traced)
        guess.trace = study_trace(pruner->study);
    if (!guess.trace)
        guess.caution = MAX(caution, IN_SCOPE);
    guess.links = study_quick_links(pruner->study);
    return guess;
}

struct guess pruner_empty_guess(struct pruner *pruner)
{
    return empty_guess(pruner, NAMED, true);
}

/* Learns from a wrong guess's errors. Returns whether the next form will differ. */
static bool repair(struct pruner *pruner, struct revision *revision, const struct probe *probe)
{
    /* A lesson that changed nothing is not tried again. */
    bool changed = draft_size(&probe->draft) != revision->last_bytes;
    revision->last_bytes = draft_size(&probe->draft);
    if (!changed || revision->repairs == 0 || !prober_sees_new_errors(pruner->prober, probe))
        return false;
    revision->repairs--;
    bool learnt = lessons_learn_errors(pruner->lessons, probe->outcome->output);
    if (revision->guess.links)
        return learnt;
    revision->guess.links = study_links(pruner->study);
    return learnt || revision->guess.links;
}

/* Bisects a wrong guess for an edit that must not be made. Returns whether the next form will
 * differ. */
static bool find_culprit(struct pruner *pruner, struct revision *revision, const GArray *edits)
{
    if (revision->searches == 0)
        return false;
    revision->searches--;
    guint sound = edits->len;
    while (sound > 0 && edits_at(edits, sound - 1)->start >= revision->sound_from)
        sound--;
    struct search *search = &revision->search;
    search->edits = edits;
    search->failing = 0;
    search->holding = sound > 0 ? sound : edits->len;
    search_narrow(search, pruner->prober);
    if (stop_requested())
        return false;
    const struct edit *culprit = edits_at(edits, search->failing);
    revision->sound_from = culprit->end;
    revision->repairs = MAX(revision->repairs, 1);
    if (lessons_learn_culprit(pruner->lessons, revision->whole, culprit))
        return true;
    /* That was known, so what was taken for sound may not be. */
    revision->sound_from = SIZE_MAX;
    return sound < edits->len;
}

/* The failing tool does not check what comes after its crash. */
static bool breaks_validity(struct pruner *pruner, const struct probe *probe)
{
    if (!guard_checks_guesses(pruner->guard))
        return false;
    g_autoptr(GBytes) text = draft_text(&probe->draft);
    const char *open_text = bytes_text(text) + history_floor(pruner->history);
    struct opinion after = clang_opinion(guard_clang(pruner->guard), open_text, 0);
    if (after.errors == 0)
        return false;
    struct opinion before = study_opinion(pruner->study);
    if (!before.known)
        return false;
    return after.errors > before.errors || (after.kinds & ~before.kinds);
}

/* Tries the present form of a guess, and accepts it if it holds. Returns whether there is another
 * form to try. */
static bool try_form(struct pruner *pruner, struct revision *revision, GStringChunk *texts)
{
    const struct guess *guess = &revision->guess;
    g_autoptr(GArray) edits = guess_edits(revision->whole, guess, texts);
    if (edits_growth(edits) >= 0) {
        /* One that only deletes has nothing left to. What one adds could be added for ever. */
        bool only_deletes = guess->lifted == NOWHERE && !guess->ending;
        revision->verdict = only_deletes ? VERDICT_SAME : VERDICT_CANCELLED;
        return false;
    }
    struct probe *probe = prober_ask(pruner->prober, revision->reducer, edits_from(edits, 0),
                                     PROBE_EXPLAINED | PROBE_UNGUARDED);
    bool again = false;
    revision->verdict = probe->verdict;
    if (probe->verdict == VERDICT_SAME && breaks_validity(pruner, probe))
        revision->verdict = VERDICT_INVALID;
    else if (probe->verdict == VERDICT_SAME)
        prober_accept(pruner->prober, probe);
    else if (probe->verdict != VERDICT_CANCELLED)
        again = repair(pruner, revision, probe) || find_culprit(pruner, revision, edits);
    probe_free(probe);
    return again;
}

/* Returns the verdict on the last form of the guess. If that is VERDICT_SAME, it was accepted. */
static enum verdict try_guess(struct pruner *pruner, const char *reducer, struct guess guess,
                              enum effort effort)
{
    struct revision revision = { .reducer = reducer,
                                 .whole = study_syntax(pruner->study),
                                 .guess = guess,
                                 .verdict = VERDICT_CANCELLED,
                                 .sound_from = SIZE_MAX,
                                 .search = { .reducer = reducer } };
    if (effort >= REPAIR)
        revision.repairs = MOST_REPAIRS;
    if (effort >= SEARCH)
        revision.searches = MOST_SEARCHES;
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    while (!stop_requested() && try_form(pruner, &revision, texts))
        continue;
    bool partly_held = search_accept(&revision.search, pruner->prober);
    if (partly_held || revision.verdict == VERDICT_SAME)
        study_forget(pruner->study); /* which ends Clang's work on the older text */
    return revision.verdict;
}

bool prune_leanly(struct pruner *pruner, const char *reducer, struct guess guess,
                  enum caution likely, enum effort effort)
{
    g_assert(guess.trace);
    guess.links = study_links(pruner->study);
    guess.caution = NAMED;
    if (try_guess(pruner, reducer, guess, TRY_ONCE) == VERDICT_SAME)
        return true;
    guess.caution = likely;
    return try_guess(pruner, reducer, guess, effort) == VERDICT_SAME;
}

/* The declaration at the anchor, or NULL. */
static const struct node *anchored(const struct pruner *pruner, const struct syntax *s)
{
    if (!history_has_anchor(pruner->history))
        return NULL;
    return declaration_around(s, token_at_offset(s, history_anchor(pruner->history)));
}

static enum verdict try_recipe(struct pruner *pruner, enum recipe recipe, size_t tail,
                               enum effort effort)
{
    if (stop_requested())
        return VERDICT_CANCELLED;
    struct study *study = pruner->study;
    struct guess guess = empty_guess(pruner, recipes[recipe].caution, recipes[recipe].traced);
    const struct syntax *s = study_syntax(study);
    const struct node *anchor = anchored(pruner, s);
    guess.roots = study_tail_start(study, tail);

    g_autoptr(GArray) places =
        guess.trace ? study_crash_places(study) : g_array_new(FALSE, FALSE, sizeof(int));
    if (anchor && anchor->first < guess.roots)
        places_add_whole(places, s, anchor);
    guess.places = places;

    g_autofree bool *called = NULL;
    if (recipes[recipe].keeps_called_bodies && guess.trace) {
        called = study_called_from(study, (struct range){ guess.roots, s->count });
        if (anchor)
            calls_mark_reached(study_calls(study), node_range(anchor), called);
    }
    guess.called = called;
    return try_guess(pruner, "drop-unused", guess, effort);
}

/* `before` is the verdict on the latest rung that was tried. */
static bool is_met(struct pruner *pruner, enum condition condition, enum verdict before)
{
    switch (condition) {
    case WITH_ANCHOR:
        return history_has_anchor(pruner->history);
    case WITH_TRACE:
        return study_trace(pruner->study) != NULL;
    case AFTER_INVALID:
        return before == VERDICT_INVALID;
    default:
        return true;
    }
}

static bool climb(struct pruner *pruner, const struct rung *ladder, size_t rungs, size_t tail)
{
    enum verdict verdict = VERDICT_CANCELLED;
    for (size_t i = 0; i < rungs && verdict != VERDICT_SAME; i++)
        if (is_met(pruner, ladder[i].condition, verdict))
            verdict = try_recipe(pruner, ladder[i].recipe, tail, ladder[i].effort);
    return verdict == VERDICT_SAME;
}

enum verdict prune_quickly(struct pruner *pruner, size_t tail)
{
    return try_recipe(pruner, DECLARED, tail, TRY_ONCE);
}

bool prune_safely(struct pruner *pruner, size_t tail)
{
    return climb(pruner, safe_ladder, G_N_ELEMENTS(safe_ladder), tail);
}

bool prune(struct pruner *pruner, size_t tail)
{
    return climb(pruner, lean_ladder, G_N_ELEMENTS(lean_ladder), tail) ||
           prune_safely(pruner, tail);
}

/* Missing bodies would be found one at a time, so the guess has them all. */
bool prune_by_search(struct pruner *pruner, size_t tail)
{
    enum recipe recipe = study_trace(pruner->study) ? SAFE : SPELLED;
    return try_recipe(pruner, recipe, tail, SEARCH) == VERDICT_SAME;
}
