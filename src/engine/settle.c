#include "engine/settle.h"

#include "base/stop.h"

/* An excursion has every reducer start over, which is cheap only up to so many tokens. */
enum { EXCURSION_TOKENS = 1000 };

static void reduce_until_stuck(const struct parts *parts)
{
    schedule_until_stuck(parts->scheduler, scheduler_whole_view(parts->scheduler), STAGE_REWRITE);
}

static bool polish(const struct parts *parts)
{
    return schedule_polish(parts->scheduler);
}

/* Lets one reducer make the text larger, and goes back unless the others then more than make up for
 * it. */
static bool make_excursion(const struct parts *parts, const struct reducer *reducer)
{
    const struct state *state = history_state(parts->history);
    int64_t step = state->step;
    int64_t cost = state->size.cost;
    if (!schedule_growth(parts->scheduler, reducer))
        return false;
    reduce_until_stuck(parts);
    if (state->size.cost < cost)
        return true;
    prober_return_to(parts->prober, step);
    return false;
}

static bool make_excursions(const struct parts *parts)
{
    bool progress = false;
    for (const struct reducer *const *reducer = reducers; *reducer && !stop_requested(); reducer++)
        if ((*reducer)->traits & MAY_GROW &&
            history_open_tokens(parts->history) <= EXCURSION_TOKENS)
            progress |= make_excursion(parts, *reducer);
    return progress;
}

/* For when the usual reducers are stuck, cheapest first. They start over after one that helps. */
static bool (*const last_resorts[])(const struct parts *parts) = {
    polish,
    make_excursions,
};

static bool try_last_resorts(const struct parts *parts)
{
    for (size_t i = 0; i < G_N_ELEMENTS(last_resorts) && !stop_requested(); i++)
        if (last_resorts[i](parts))
            return true;
    return false;
}

void settle_text(const struct parts *parts)
{
    do {
        reduce_until_stuck(parts);
        scheduler_forget_stale_failures(parts->scheduler);
    } while (try_last_resorts(parts));
}

static const enum stage scrubbing_stages[] = {
    STAGE_BLANK,  /* strings and directives */
    STAGE_HIDE,   /* private names */
    STAGE_RENAME, /* unwanted ones */
    STAGE_BLANK,  /* the strings that are left, as they are in the end */
};

void settle_private_words(const struct parts *parts, const struct scrubbing *scrubbing,
                          GHashTable *needed)
{
    for (size_t i = 0; i < G_N_ELEMENTS(scrubbing_stages) && !stop_requested(); i++) {
        scheduler_forget_failures(parts->scheduler);
        schedule_scrubbing(parts->scheduler, scrubbing_stages[i], scrubbing, needed);
    }
}
