#include "engine/prune.h"

#include "analysis/references.h"
#include "analysis/slice.h"
#include "base/files.h"
#include "base/stop.h"
#include "engine/search.h"
#include "engine/study.h"

static const char drop_unused[] = "drop-unused";

enum {
    MOST_REPAIRS = 3,  /* rounds of learning from errors, before a search and after each */
    MOST_SEARCHES = 8, /* for one guess */
};

struct attempt {
    struct engine *engine;
    const struct syntax *whole;
    struct guess guess;
    int repairs, searches;
    size_t last_size;
    size_t sound_from;    /* the edits from this offset on are known to hold */
    struct search search; /* the latest */
};

struct guess prune_guess(struct engine *engine, enum caution caution, bool traced)
{
    study_start_links(engine);
    struct guess guess = guess_init(study_syntax(engine), caution, engine->lessons);
    guess.trace = traced ? study_trace(engine) : NULL;
    if (!guess.trace)
        guess.caution = MAX(caution, IN_SCOPE);
    guess.links = study_quick_links(engine);
    return guess;
}

GArray *prune_crash_places(struct engine *engine)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(int));
    const struct syntax *s = study_syntax(engine);
    const struct trace *trace = study_trace(engine);
    const struct node *last = trace && trace->failed
                                  ? declaration_around(s, calls_last_place(study_calls(engine)))
                                  : NULL;
    if (last && last->kind != NODE_NAMESPACE)
        g_array_append_val(places, last->first);
    return places;
}

static bool has_new_errors(const struct engine *engine, const struct trial *trial)
{
    return trial->outcome &&
           (outcome_has_other_errors(engine->setup.predicate->failure, trial->outcome) ||
            outcome_front_errors(trial->outcome) >
                outcome_front_errors(engine->setup.predicate->failure));
}

/* Returns whether the next guess will differ. */
static bool repair(struct attempt *attempt, const struct trial *trial)
{
    struct engine *engine = attempt->engine;
    /* A lesson that changed nothing is not tried again. */
    bool changed = draft_size(&trial->draft) != attempt->last_size;
    attempt->last_size = draft_size(&trial->draft);
    if (!has_new_errors(engine, trial) || !changed || attempt->repairs == 0)
        return false;
    attempt->repairs--;
    bool learnt = lessons_learn_errors(engine->lessons, trial->outcome->output);
    if (attempt->guess.links)
        return learnt;
    attempt->guess.links = study_links(engine);
    return learnt || attempt->guess.links;
}

/* Returns whether the next guess will differ. */
static bool find_culprit(struct attempt *attempt, const char *reducer, const GArray *edits)
{
    if (attempt->searches == 0)
        return false;
    attempt->searches--;
    guint sound = edits->len;
    while (sound > 0 && edits_at(edits, sound - 1)->start >= attempt->sound_from)
        sound--;
    attempt->search =
        (struct search){ reducer, edits, 0, sound ? sound : edits->len, attempt->search.held };
    search_narrow(attempt->engine, &attempt->search);
    if (stop_requested())
        return false;
    const struct edit *culprit = edits_at(edits, attempt->search.failing);
    attempt->sound_from = culprit->end;
    attempt->repairs = MAX(attempt->repairs, 1);
    if (lessons_learn_culprit(attempt->engine->lessons, attempt->whole, culprit))
        return true;
    attempt->sound_from = SIZE_MAX;
    return sound < edits->len;
}

/* The failing tool does not check what comes after its crash. */
static bool breaks_validity(struct engine *engine, const struct trial *trial)
{
    if (!engine->setup.guard || !engine->clang || engine->vigilance < GUARD_GUESSES)
        return false;
    g_autoptr(GBytes) text = draft_text(&trial->draft);
    struct opinion after = clang_opinion(engine->clang, bytes_text(text) + engine->floor, 0);
    if (after.errors == 0)
        return false;
    struct opinion before = study_opinion(engine);
    return before.known && (after.errors > before.errors || (after.kinds & ~before.kinds));
}

/* Returns whether to go on. */
static bool try_once(struct attempt *attempt, const char *reducer, GStringChunk *texts,
                     enum verdict *verdict)
{
    struct engine *engine = attempt->engine;
    g_autoptr(GArray) edits = guess_edits(attempt->whole, &attempt->guess, texts);
    if (edits_growth(edits) >= 0) {
        /* If it only deletes, there is nothing left to. What it adds could be added again and
         * again. */
        *verdict = attempt->guess.lifted == NOWHERE && !attempt->guess.ending ? VERDICT_SAME
                                                                              : VERDICT_CANCELLED;
        return false;
    }
    trial_start(engine, reducer, edits_from(edits, 0), NULL, TRIAL_EXPLAINED | TRIAL_UNGUARDED);
    struct trial *trial = trial_wait(engine);
    *verdict = trial->verdict;
    if (*verdict == VERDICT_SAME && breaks_validity(engine, trial))
        *verdict = VERDICT_INVALID;
    if (*verdict == VERDICT_SAME)
        trial_accept(engine, trial);
    bool wrong =
        *verdict != VERDICT_SAME && *verdict != VERDICT_INVALID && *verdict != VERDICT_CANCELLED;
    bool again = wrong && (repair(attempt, trial) || find_culprit(attempt, reducer, edits));
    trial_free(trial);
    return again;
}

/* Returns the verdict on the last form of the guess. If that is VERDICT_SAME, it was accepted. */
static enum verdict prune_try(struct engine *engine, const char *reducer, struct guess guess,
                              enum effort effort)
{
    struct attempt attempt = { .engine = engine,
                               .whole = study_syntax(engine),
                               .guess = guess,
                               .repairs = effort >= REPAIR ? MOST_REPAIRS : 0,
                               .searches = effort >= SEARCH ? MOST_SEARCHES : 0,
                               .sound_from = SIZE_MAX };
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    enum verdict verdict = VERDICT_CANCELLED;
    while (!stop_requested() && try_once(&attempt, reducer, texts, &verdict))
        continue;
    if (search_accept(engine, &attempt.search) || verdict == VERDICT_SAME)
        study_forget(engine); /* which ends Clang's work on the older text */
    return verdict;
}

bool prune_leanly(struct engine *engine, const char *reducer, struct guess guess,
                  enum caution likely, enum effort effort)
{
    guess.links = study_links(engine);
    guess.caution = NAMED;
    if (prune_try(engine, reducer, guess, TRY_ONCE) == VERDICT_SAME)
        return true;
    guess.caution = likely;
    return prune_try(engine, reducer, guess, effort) == VERDICT_SAME;
}

struct rung {
    enum caution caution;
    bool traced, keeps_used_bodies;
};

static enum verdict try_rung(struct engine *engine, struct rung rung, size_t tail,
                             enum effort effort)
{
    if (stop_requested())
        return VERDICT_CANCELLED;
    struct guess guess = prune_guess(engine, rung.caution, rung.traced);
    const struct syntax *s = study_syntax(engine);
    guess.roots = token_at_offset(s, g_bytes_get_size(s->text) - tail);
    const struct node *anchor = engine->anchor == SIZE_MAX
                                    ? NULL
                                    : declaration_around(s, token_at_offset(s, engine->anchor));
    g_autoptr(GArray) places =
        guess.trace ? prune_crash_places(engine) : g_array_new(FALSE, FALSE, sizeof(int));
    if (anchor && anchor->first < guess.roots)
        places_add_whole(places, s, anchor);
    guess.places = places;
    g_autofree bool *called =
        rung.keeps_used_bodies && guess.trace ? g_new0(bool, s->node_count + 1) : NULL;
    if (called)
        calls_mark_reached(study_calls(engine), (struct range){ guess.roots, s->count }, called);
    if (called && anchor)
        calls_mark_reached(study_calls(engine), (struct range){ anchor->first, anchor->end },
                           called);
    guess.called = called;
    return prune_try(engine, drop_unused, guess, effort);
}

static const struct rung bare = { NAMED, true, false }, lean = { TRACED, true, false },
                         used = { TRACED, true, true }, declared = { IN_SCOPE, false, false },
                         safe = { IN_SCOPE, true, true }, spelled = { BY_SPELLING, false, true };

enum verdict prune_quickly(struct engine *engine, size_t tail)
{
    return try_rung(engine, declared, tail, TRY_ONCE);
}

bool prune_safely(struct engine *engine, size_t tail)
{
    const struct rung rungs[] = { used, safe, spelled };
    for (size_t i = 0; i < G_N_ELEMENTS(rungs); i++)
        if ((!rungs[i].traced || study_trace(engine)) &&
            try_rung(engine, rungs[i], tail, REPAIR) == VERDICT_SAME)
            return true;
    return false;
}

bool prune(struct engine *engine, size_t tail)
{
    /* A whole program hardly ever does with so little, but the way to one site may. */
    if (engine->anchor != SIZE_MAX && try_rung(engine, bare, tail, TRY_ONCE) == VERDICT_SAME)
        return true;
    enum verdict verdict = try_rung(engine, lean, tail, REPAIR);
    if (verdict == VERDICT_INVALID)
        verdict = try_rung(engine, declared, tail, REPAIR);
    return verdict == VERDICT_SAME || prune_safely(engine, tail);
}

/* Missing bodies would be found one at a time, so the guess has them all. */
bool prune_by_search(struct engine *engine, size_t tail)
{
    struct rung rung = study_trace(engine) ? safe : spelled;
    return try_rung(engine, rung, tail, SEARCH) == VERDICT_SAME;
}
