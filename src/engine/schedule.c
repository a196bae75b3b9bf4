/* Which reducers run when, and on what part of the text. */
#include "engine/pass.h"
#include "engine/prune.h"

#include "base/files.h"
#include "base/stop.h"
#include "syntax/facts.h"

enum {
    WINDOW = 1500, /* tokens that the sweep takes in at a time */
    WORKERS_PER_WINDOW = 4,
    MOST_WINDOWS = 4,
    MUCH_OWN_CODE = 20000,
    SLOW_TEXT = 60000,       /* tokens from which a probe is slow */
    CONTEXT_BYTES = 3000000, /* the most that Clang reads to guard one window */
    SMALL = 2500,            /* tokens at which every reducer runs on everything */
    EXCURSION = 1000,        /* and at which the text may grow for a while */
};

/* A pass ends with workers waiting for its last probes. So with more of them, each pass takes in more. */
static int breadth(const struct engine *engine)
{
    return CLAMP(engine->setup.workers / WORKERS_PER_WINDOW, 1, MOST_WINDOWS);
}

static bool is_small(const struct engine *engine)
{
    return open_tokens(engine) <= (int64_t)SMALL * breadth(engine);
}

static void consult_clang(struct engine *engine)
{
    GBytes *text = engine->state.text;
    if (engine->setup.guard && !engine->opinion.known && clang_affordable(engine, g_bytes_get_size(text)))
        engine->opinion = clang_opinion(engine->clang, bytes_text(text) + engine->clang_floor, 0);
}

/* The part of the text that reducers see. */
struct view {
    size_t from;
    const struct syntax *earlier;
    bool freeing; /* see struct brief */
};

/* The reading lasts until the next call. Facts are dear, so one that has them serves while the text stays. */
static const struct syntax *read_view(struct engine *engine, struct view view, bool with_facts)
{
    consult_clang(engine);
    GBytes *text = engine->state.text;
    struct syntax *s = engine->reading;
    if (!s || !s->facts || s->tokens[0].offset != view.from || !g_bytes_equal(s->text, text)) {
        syntax_free(s);
        s = engine->reading = syntax_parse(text, view.from, view.earlier ? view.earlier : engine->context);
    }
    if (with_facts && !s->facts && view.from == engine->clang_floor && clang_affordable(engine, g_bytes_get_size(text)))
        facts_learn(s, engine->clang);
    return s;
}

/* One pass with the reducers of all stages up to `last`. The earlier ones clear away what the later ones free. */
static bool run_stages(struct engine *engine, struct view view, enum stage last, unsigned options)
{
    const struct syntax *s = read_view(engine, view, last >= STAGE_REWRITE);
    struct proposals *proposals = proposals_new(s, &(struct brief){ .freeing = view.freeing });
    proposals_gather(proposals, STAGE_DELETE, last);
    bool progress = pass_run(engine, proposals_list(proposals), options);
    proposals_free(proposals);
    return progress;
}

static bool exhaust(struct engine *engine, struct view view, enum stage last)
{
    bool progress = false;
    for (enum stage stage = STAGE_DELETE; stage <= last; stage++)
        while (!stop_requested() && run_stages(engine, view, stage, 0))
            progress = true;
    return progress;
}

/* The start of the declaration that lies about `tokens` before the offset `end`. */
static size_t window_start(const struct syntax *whole, size_t end, int tokens)
{
    const struct node *found = NULL;
    int target = token_at_offset(whole, end) - tokens;
    each_node(node, whole) {
        if (node->first > target)
            break;
        found = node->scope == IN_NAMESPACE ? node : found;
    }
    return whole->tokens[found ? found->first : 0].offset;
}

static size_t bytes_from(const struct engine *engine, size_t offset)
{
    return g_bytes_get_size(engine->state.text) - offset;
}

void engine_note_own_code(struct engine *engine, size_t bytes)
{
    engine->own_bytes = bytes;
}

void engine_prune(struct engine *engine, size_t own_code)
{
    size_t size = g_bytes_get_size(engine->state.text);
    if (open_tokens(engine) <= SMALL || own_code >= size)
        return;
    struct syntax *whole = state_read(engine);
    engine->own_bytes = size - window_start(whole, own_code, 0);
    /* So much is mostly the user's own headers, of which the end needs as little as of any library. */
    size_t last_bytes = size - window_start(whole, size, WINDOW);
    if (whole->count - token_at_offset(whole, own_code) > MUCH_OWN_CODE)
        prune_safely(engine, &whole, last_bytes);
    if (g_bytes_get_size(engine->state.text) == size)
        prune_safely(engine, &whole, engine->own_bytes);
    else
        engine->own_bytes = last_bytes;
    syntax_free(whole);
}

static void delete_in_window(struct engine *engine, struct view view)
{
    run_stages(engine, view, STAGE_DELETE, 0);
}

static void exhaust_window(struct engine *engine, struct view view)
{
    exhaust(engine, view, STAGE_SIMPLIFY);
}

/* What a library only computes, a type or a value, can be spelled out. That may free all of it at once. */
static void resolve_in_window(struct engine *engine, struct view view)
{
    for (bool progress = true; progress && !stop_requested();) {
        struct proposals *proposals = proposals_new(read_view(engine, view, true), &(struct brief){ 0 });
        for (const struct reducer *const *reducer = reducers; *reducer; reducer++)
            if ((*reducer)->traits & NEEDS_FACTS)
                proposals_ask(proposals, *reducer);
        progress = pass_run(engine, proposals_list(proposals), 0);
        proposals_free(proposals);
        if (progress)
            exhaust_window(engine, view);
    }
}

/* Code after the point of a crash is never checked by nvcc. So for the user's own, Clang gets all that comes before
 * as a context, which it parses once. */
static void with_guard(struct engine *engine, struct view view, void (*reduce)(struct engine *, struct view))
{
    struct clang *usual = engine->clang;
    GBytes *text = engine->state.text;
    const struct node *node = node_around(view.earlier, token_at_offset(view.earlier, view.from));
    if (!usual || !engine->setup.guard || (node && node->parent != NOWHERE) ||
        clang_affordable(engine, g_bytes_get_size(text)) || view.from - engine->floor > CONTEXT_BYTES) {
        reduce(engine, view);
        return;
    }
    g_autofree char *context = g_strndup(bytes_text(text) + engine->floor, view.from - engine->floor);
    engine->clang = clang_extended(usual, context);
    engine->clang_floor = view.from;
    engine->opinion.known = false;
    reduce(engine, view);
    clang_free(engine->clang);
    engine->clang = usual;
    engine->clang_floor = engine->floor;
    engine->opinion.known = false;
}

/* C++ declares before it uses. So the back is reduced first, while the front is still in snapshots, and what the
 * back no longer names is then deleted in bulk. */
static void sweep_once(struct engine *engine, bool freeing)
{
    struct syntax *whole = state_read(engine);
    size_t size = g_bytes_get_size(whole->text), from = window_start(whole, size, WINDOW);
    if (engine->own_bytes > 0 && engine->own_bytes <= size)
        from = window_start(whole, MAX(window_start(whole, size, 3 * WINDOW), size - engine->own_bytes), 0);
    const struct node *top = node_around(whole, token_at_offset(whole, from));
    while (top && top->parent != NOWHERE)
        top = node_parent(whole, top);
    if (top && top->first + 3 * WINDOW > token_at_offset(whole, from))
        from = whole->tokens[top->first].offset; /* outside any namespace, where a context can end */
    engine->own_bytes = 0;
    bool slow = engine->oracle->slow || engine->state.size.tokens > SLOW_TEXT;
    if (freeing && slow && from > engine->floor) {
        /* Mere deletion is the best use of slow probes. What it frees makes the rest quicker. */
        with_guard(engine, (struct view){ from, whole, true }, delete_in_window);
        size_t tail = bytes_from(engine, from);
        prune(engine, &whole, tail, false);
        from = bytes_from(engine, tail);
    }
    for (bool first = freeing; !stop_requested(); first = false) {
        struct view view = { from, whole, freeing };
        if (first)
            with_guard(engine, view, exhaust_window);
        else
            exhaust_window(engine, view);
        if (from <= engine->floor)
            break;
        size_t tail = bytes_from(engine, from);
        prune(engine, &whole, tail, true);
        if (first && !is_small(engine)) {
            int64_t step = engine->state.step;
            from = bytes_from(engine, tail);
            with_guard(engine, (struct view){ from, whole, true }, resolve_in_window);
            tail = bytes_from(engine, from);
            if (engine->state.step != step)
                prune(engine, &whole, tail, true);
        }
        if (is_small(engine))
            break;
        from = window_start(whole, bytes_from(engine, tail), MAX(WINDOW * breadth(engine), (int)(tail / 16)));
    }
    syntax_free(whole);
}

void engine_sweep(struct engine *engine)
{
    for (int round = 0; round < 2 && !is_small(engine) && !stop_requested(); round++)
        sweep_once(engine, round == 0);
}

/* Lets one reducer make the text larger, and goes back unless the others then more than make up for it. */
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
    } while (!stop_requested() &&
             (run_stages(engine, view, STAGE_POLISH, PASS_THOROUGH) || make_excursions(engine, view)));
}

void engine_scrub(struct engine *engine, GHashTable *public_words, bool keep_names)
{
    g_hash_table_remove_all(engine->failed);
    for (enum stage stage = STAGE_BLANK; stage <= (keep_names ? STAGE_BLANK : STAGE_RENAME); stage++) {
        const struct syntax *s = read_view(engine, (struct view){ .from = engine->floor }, false);
        struct proposals *proposals = proposals_new(s, &(struct brief){ .public_words = public_words });
        proposals_gather(proposals, stage, stage);
        pass_run(engine, proposals_list(proposals), PASS_ANY_COST);
        proposals_free(proposals);
    }
}
