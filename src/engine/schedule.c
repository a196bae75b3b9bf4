#include "engine/schedule.h"

#include "base/stop.h"
#include "engine/pass.h"
#include "syntax/facts.h"

/* Each depth of braces costs a pass over the whole text, and little lies deeper than this. */
enum { FLOOR_DEPTH = 12 };

struct scheduler {
    const struct history *history;
    struct guard *guard;
    struct prober *prober;
    struct setbacks *setbacks;
    struct syntax *reading; /* the latest that reducers got, or NULL */
};

struct scheduler *scheduler_new(const struct history *history, struct guard *guard,
                                struct prober *prober)
{
    struct scheduler *scheduler = g_new(struct scheduler, 1);
    *scheduler = (struct scheduler){ history, guard, prober, setbacks_new(history), NULL };
    return scheduler;
}

void scheduler_free(struct scheduler *scheduler)
{
    syntax_free(scheduler->reading);
    setbacks_free(scheduler->setbacks);
    g_free(scheduler);
}

void scheduler_forget_failures(struct scheduler *scheduler)
{
    setbacks_forget_all(scheduler->setbacks);
}

void scheduler_forget_stale_failures(struct scheduler *scheduler)
{
    setbacks_forget_stale(scheduler->setbacks);
}

void scheduler_forget_reading(struct scheduler *scheduler)
{
    g_clear_pointer(&scheduler->reading, syntax_free);
}

struct view scheduler_whole_view(const struct scheduler *scheduler)
{
    return (struct view){ .from = history_floor(scheduler->history) };
}

static struct proposals *new_proposals(const struct scheduler *scheduler, const struct syntax *s,
                                       struct brief brief)
{
    brief.keeps_unknowns = outcome_is_ambiguous(prober_failure(scheduler->prober));
    return proposals_new(s, &brief);
}

/* Facts are dear, so a reading that has them serves while the text stays. */
static bool reading_serves(const struct scheduler *scheduler, struct view view)
{
    const struct syntax *s = scheduler->reading;
    if (!s || !s->facts)
        return false;
    return s->tokens[0].offset == view.from &&
           g_bytes_equal(s->text, history_state(scheduler->history)->text);
}

/* The reading lasts until the next call. */
static const struct syntax *read_view(struct scheduler *scheduler, struct view view,
                                      bool with_facts)
{
    guard_consult(scheduler->guard);
    if (!reading_serves(scheduler, view)) {
        scheduler_forget_reading(scheduler);
        scheduler->reading = history_read(scheduler->history, view.from, view.earlier);
    }
    struct syntax *s = scheduler->reading;
    struct clang *clang = guard_quick_clang(scheduler->guard, view.from);
    if (with_facts && !s->facts && clang)
        facts_learn(s, clang);
    return s;
}

static bool try_proposals(struct scheduler *scheduler, const struct proposals *proposals,
                          unsigned options)
{
    return pass_try(scheduler->prober, proposals_list(proposals), scheduler->setbacks, options);
}

static bool try_stages(struct scheduler *scheduler, struct view view, enum stage last,
                       unsigned options)
{
    const struct syntax *s = read_view(scheduler, view, last >= STAGE_REWRITE);
    g_autoptr(Proposals) proposals =
        new_proposals(scheduler, s, (struct brief){ .freeing = view.freeing });
    proposals_gather(proposals, STAGE_DELETE, last);
    return try_proposals(scheduler, proposals, options);
}

bool schedule_stages(struct scheduler *scheduler, struct view view, enum stage last)
{
    return try_stages(scheduler, view, last, 0);
}

bool schedule_until_stuck(struct scheduler *scheduler, struct view view, enum stage last)
{
    bool progress = false;
    for (enum stage stage = STAGE_DELETE; stage <= last; stage++)
        while (!stop_requested() && schedule_stages(scheduler, view, stage))
            progress = true;
    return progress;
}

bool schedule_polish(struct scheduler *scheduler)
{
    return try_stages(scheduler, scheduler_whole_view(scheduler), STAGE_POLISH, PASS_THOROUGH);
}

static bool try_reducers_with(struct scheduler *scheduler, const struct syntax *s,
                              enum reducer_trait trait)
{
    g_autoptr(Proposals) proposals = new_proposals(scheduler, s, (struct brief){ 0 });
    for (const struct reducer *const *reducer = reducers; *reducer; reducer++)
        if ((*reducer)->traits & trait)
            proposals_ask(proposals, *reducer);
    return try_proposals(scheduler, proposals, 0);
}

bool schedule_resolvers(struct scheduler *scheduler, struct view view)
{
    return try_reducers_with(scheduler, read_view(scheduler, view, true), NEEDS_FACTS);
}

bool schedule_tables(struct scheduler *scheduler, const struct syntax *whole)
{
    return try_reducers_with(scheduler, whole, IN_TABLES);
}

bool schedule_files(struct scheduler *scheduler, const struct syntax *whole)
{
    return try_reducers_with(scheduler, whole, ON_FILES);
}

/* The candidates must be in the order of the text. */
static void drop_candidates_after(GPtrArray *candidates, size_t offset)
{
    while (candidates->len > 0) {
        const struct candidate *last = candidates->pdata[candidates->len - 1];
        if (last->end <= offset)
            return;
        g_ptr_array_remove_index(candidates, candidates->len - 1);
    }
}

bool schedule_floor(struct scheduler *scheduler, size_t tail)
{
    bool progress = false;
    for (int depth = 0; depth < FLOOR_DEPTH && !stop_requested(); depth++) {
        const struct syntax *s = read_view(scheduler, scheduler_whole_view(scheduler), false);
        g_autoptr(Proposals) proposals = proposals_new(s, &(struct brief){ .depth = depth });
        proposals_gather(proposals, STAGE_FLOOR, STAGE_FLOOR);
        drop_candidates_after(proposals_list(proposals), g_bytes_get_size(s->text) - tail);
        if (proposals_list(proposals)->len == 0)
            break;
        progress |= try_proposals(scheduler, proposals, 0);
    }
    return progress;
}

bool schedule_growth(struct scheduler *scheduler, const struct reducer *reducer)
{
    const struct syntax *s =
        read_view(scheduler, scheduler_whole_view(scheduler), reducer->traits & NEEDS_FACTS);
    g_autoptr(Proposals) proposals = new_proposals(scheduler, s, (struct brief){ .growing = true });
    proposals_ask(proposals, reducer);
    return try_proposals(scheduler, proposals, PASS_ANY_COST);
}

bool schedule_scrubbing(struct scheduler *scheduler, enum stage stage,
                        const struct scrubbing *scrubbing, GHashTable *needed)
{
    const struct syntax *s = read_view(scheduler, scheduler_whole_view(scheduler), false);
    g_autoptr(Proposals) proposals = proposals_new(s, &(struct brief){ .scrubbing = scrubbing });
    proposals_gather(proposals, stage, stage);
    bool progress = try_proposals(scheduler, proposals, PASS_ANY_COST | PASS_PATIENT);
    const GPtrArray *candidates = proposals_list(proposals);
    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *candidate = candidates->pdata[i];
        if (candidate->word && candidate->refuted)
            g_hash_table_add(needed, g_strdup(candidate->word));
    }
    return progress;
}
