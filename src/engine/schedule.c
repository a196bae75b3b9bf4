/* Which reducers run when. */
#include "engine/schedule.h"

#include "base/files.h"
#include "base/stop.h"
#include "engine/pass.h"
#include "engine/study.h"
#include "syntax/facts.h"

enum {
    EXCURSION = 1000, /* tokens at which the text may grow for a while */
    FLOOR_DEPTH = 12, /* of braces */
};

static void consult_clang(struct engine *engine)
{
    GBytes *text = engine->state.text;
    if (engine->setup.guard && !engine->opinion.known &&
        clang_affordable(engine, g_bytes_get_size(text)))
        engine->opinion = clang_opinion(engine->clang, bytes_text(text) + engine->clang_floor, 0);
}

/* The reading lasts until the next call. Facts are dear, so one that has them serves while the text
 * stays. */
static const struct syntax *read_view(struct engine *engine, struct view view, bool with_facts)
{
    consult_clang(engine);
    GBytes *text = engine->state.text;
    struct syntax *s = engine->reading;
    if (!s || !s->facts || s->tokens[0].offset != view.from || !g_bytes_equal(s->text, text)) {
        syntax_free(s);
        s = engine->reading =
            syntax_parse(text, view.from, view.earlier ? view.earlier : engine->context);
    }
    if (with_facts && !s->facts && view.from == engine->clang_floor &&
        clang_affordable(engine, g_bytes_get_size(text)))
        facts_learn(s, engine->clang);
    return s;
}

bool run_stages(struct engine *engine, struct view view, enum stage last, unsigned options)
{
    const struct syntax *s = read_view(engine, view, last >= STAGE_REWRITE);
    struct proposals *proposals = proposals_new(s, &(struct brief){ .freeing = view.freeing });
    proposals_gather(proposals, STAGE_DELETE, last);
    bool progress = pass_run(engine, proposals_list(proposals), options);
    proposals_free(proposals);
    return progress;
}

static bool run_reducers(struct engine *engine, const struct syntax *s, enum reducer_trait trait)
{
    struct proposals *proposals = proposals_new(s, &(struct brief){ 0 });
    for (const struct reducer *const *reducer = reducers; *reducer; reducer++)
        if ((*reducer)->traits & trait)
            proposals_ask(proposals, *reducer);
    bool progress = pass_run(engine, proposals_list(proposals), 0);
    proposals_free(proposals);
    return progress;
}

bool run_resolvers(struct engine *engine, struct view view)
{
    return run_reducers(engine, read_view(engine, view, true), NEEDS_FACTS);
}

bool run_on_tables(struct engine *engine)
{
    return run_reducers(engine, study_syntax(engine), IN_TABLES);
}

bool run_floor(struct engine *engine, size_t tail)
{
    bool progress = false, deeper = true;
    for (int depth = 0; deeper && depth < FLOOR_DEPTH && !stop_requested(); depth++) {
        const struct syntax *s = read_view(engine, (struct view){ .from = engine->floor }, false);
        struct proposals *proposals = proposals_new(s, &(struct brief){ .depth = depth });
        proposals_gather(proposals, STAGE_FLOOR, STAGE_FLOOR);
        GPtrArray *candidates = proposals_list(proposals);
        size_t end = g_bytes_get_size(s->text) - tail;
        while (candidates->len > 0 &&
               ((struct candidate *)candidates->pdata[candidates->len - 1])->end > end)
            g_ptr_array_remove_index(candidates, candidates->len - 1);
        deeper = candidates->len > 0;
        progress |= pass_run(engine, candidates, 0);
        proposals_free(proposals);
    }
    return progress;
}

bool exhaust(struct engine *engine, struct view view, enum stage last)
{
    bool progress = false;
    for (enum stage stage = STAGE_DELETE; stage <= last; stage++)
        while (!stop_requested() && run_stages(engine, view, stage, 0))
            progress = true;
    return progress;
}

/* Lets one reducer make the text larger, and goes back unless the others then more than make up for
 * it. */
static bool make_excursion(struct engine *engine, const struct reducer *reducer, struct view view)
{
    int64_t step = engine->state.step, cost = engine->state.size.cost;
    const struct syntax *s = read_view(engine, view, reducer->traits & NEEDS_FACTS);
    struct proposals *proposals = proposals_new(s, &(struct brief){ .growing = true });
    proposals_ask(proposals, reducer);
    bool moved = pass_run(engine, proposals_list(proposals), PASS_ANY_COST);
    proposals_free(proposals);
    if (!moved)
        return false;
    exhaust(engine, view, STAGE_REWRITE);
    if (engine->state.size.cost >= cost)
        engine_return_to(engine, step);
    return engine->state.size.cost < cost;
}

static bool make_excursions(struct engine *engine, struct view view)
{
    bool progress = false;
    for (const struct reducer *const *reducer = reducers; *reducer && !stop_requested(); reducer++)
        if (((*reducer)->traits & MAY_GROW) && open_tokens(engine) <= EXCURSION)
            progress |= make_excursion(engine, *reducer, view);
    return progress;
}

void engine_settle(struct engine *engine)
{
    struct view view = { .from = engine->floor };
    do {
        exhaust(engine, view, STAGE_REWRITE);
        /* What failed on an older state may work now. */
        g_hash_table_remove_all(engine->failed);
    } while (!stop_requested() && (run_stages(engine, view, STAGE_POLISH, PASS_THOROUGH) ||
                                   make_excursions(engine, view)));
}

static void scrub_stage(struct engine *engine, enum stage stage, const struct scrubbing *scrubbing,
                        GHashTable *needed)
{
    const struct syntax *s = read_view(engine, (struct view){ .from = engine->floor }, false);
    struct proposals *proposals = proposals_new(s, &(struct brief){ .scrubbing = scrubbing });
    proposals_gather(proposals, stage, stage);
    GPtrArray *candidates = proposals_list(proposals);
    pass_run(engine, candidates, PASS_ANY_COST | PASS_PATIENT);
    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *candidate = candidates->pdata[i];
        if (candidate->word && candidate->refuted)
            g_hash_table_add(needed, g_strdup(candidate->word));
    }
    proposals_free(proposals);
}

void engine_scrub(struct engine *engine, const struct scrubbing *scrubbing, GHashTable *needed)
{
    /* The strings that are left may have changed, so they are tried again as they are in the end.
     */
    static const enum stage stages[] = { STAGE_BLANK, STAGE_HIDE, STAGE_RENAME, STAGE_BLANK };
    for (size_t i = 0; i < G_N_ELEMENTS(stages) && !stop_requested(); i++) {
        g_hash_table_remove_all(engine->failed);
        scrub_stage(engine, stages[i], scrubbing, needed);
    }
}
