/* Takes a large text down to a small one. C++ declares before it uses. So the back is reduced first, while the
 * front is still in snapshots, and what the back no longer names is then deleted in bulk. */
#include "engine/guard.h"
#include "engine/prune.h"
#include "engine/schedule.h"

#include "base/stop.h"

enum {
    WINDOW = 1500, /* tokens that the sweep takes in at a time */
    WORKERS_PER_WINDOW = 4,
    MOST_WINDOWS = 4,
    MUCH_OWN_CODE = 20000,
    SLOW_TEXT = 60000, /* tokens from which a probe is slow */
    SMALL = 2500,      /* tokens at which every reducer runs on everything */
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

/* The first window is the user's own code, if there is not too much of it. */
static size_t first_window(const struct engine *engine, const struct syntax *whole)
{
    size_t size = g_bytes_get_size(whole->text), from = window_start(whole, size, WINDOW);
    if (engine->own_bytes > 0 && engine->own_bytes <= size)
        from = window_start(whole, MAX(window_start(whole, size, 3 * WINDOW), size - engine->own_bytes), 0);
    const struct node *top = node_around(whole, token_at_offset(whole, from));
    while (top && top->parent != NOWHERE)
        top = node_parent(whole, top);
    if (top && top->first + 3 * WINDOW > token_at_offset(whole, from))
        from = whole->tokens[top->first].offset; /* outside any namespace, where a context can end */
    return from;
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
    guard_prepare(engine, whole, first_window(engine, whole));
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
    while (!stop_requested() && run_resolvers(engine, view))
        exhaust_window(engine, view);
}

/* Returns the size of the window afterwards. */
static size_t reduce_guarded(struct engine *engine, const struct syntax *whole, size_t from,
                             void (*reduce)(struct engine *, struct view))
{
    guard_begin(engine, whole, from);
    reduce(engine, (struct view){ from, whole, true });
    guard_end(engine);
    return bytes_from(engine, from);
}

/* The user's own code is reduced hard first, since it keeps the rest alive. Returns its size. */
static size_t reduce_own_code(struct engine *engine, struct syntax **whole, size_t tail)
{
    bool more = bytes_from(engine, tail) > engine->floor;
    if (more && (engine->oracle->slow || engine->state.size.tokens > SLOW_TEXT)) {
        /* Mere deletion is the best use of slow probes. What it frees makes the rest quicker. */
        tail = reduce_guarded(engine, *whole, bytes_from(engine, tail), delete_in_window);
        prune(engine, whole, tail, false);
    }
    tail = reduce_guarded(engine, *whole, bytes_from(engine, tail), exhaust_window);
    if (bytes_from(engine, tail) <= engine->floor)
        return tail;
    prune(engine, whole, tail, true);
    int64_t step = engine->state.step;
    if (!is_small(engine))
        tail = reduce_guarded(engine, *whole, bytes_from(engine, tail), resolve_in_window);
    guard_release(engine);
    if (engine->state.step != step)
        prune(engine, whole, tail, true);
    return tail;
}

static void sweep_once(struct engine *engine, bool freeing)
{
    struct syntax *whole = state_read(engine);
    size_t tail = freeing ? reduce_own_code(engine, &whole, bytes_from(engine, first_window(engine, whole))) : 0;
    engine->own_bytes = 0;
    while (!stop_requested() && !is_small(engine) && bytes_from(engine, tail) > engine->floor) {
        size_t from =
            window_start(whole, bytes_from(engine, tail), MAX(WINDOW * breadth(engine), (int)(tail / 16)));
        exhaust_window(engine, (struct view){ from, whole, freeing });
        tail = bytes_from(engine, from);
        if (from > engine->floor)
            prune(engine, &whole, tail, true);
    }
    syntax_free(whole);
}

void engine_sweep(struct engine *engine)
{
    for (int round = 0; round < 2 && !is_small(engine) && !stop_requested(); round++)
        sweep_once(engine, round == 0);
}
