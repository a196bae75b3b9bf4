/* Takes a large text down to a small one. C++ declares before it uses. So the back is reduced
 * first, while the front is still in snapshots, and what the back no longer names is then deleted
 * in bulk. */
#include "engine/focus.h"
#include "engine/guard.h"
#include "engine/prune.h"
#include "engine/schedule.h"
#include "engine/study.h"

#include "base/stop.h"

enum {
    WINDOW = 1500, /* tokens that the sweep takes in at a time */
    WORKERS_PER_WINDOW = 4,
    MOST_WINDOWS = 4,
    MUCH_OWN_CODE = 20000,
    WORTH_A_SEARCH =
        20000, /* tokens of which windows take longer than finding the failing statement does */
    SLOW_TEXT = 60000, /* tokens from which a probe is slow */
    SMALL = 2500,      /* tokens at which every reducer runs on everything */
};

/* A pass ends with workers waiting for its last probes. So with more of them, each pass takes in
 * more. */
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
        from = window_start(
            whole, MAX(window_start(whole, size, 3 * WINDOW), size - engine->own_bytes), 0);
    const struct node *top = node_around(whole, token_at_offset(whole, from));
    while (top && top->parent != NOWHERE)
        top = node_parent(whole, top);
    if (top && top->first + 3 * WINDOW > token_at_offset(whole, from))
        from =
            whole->tokens[top->first].offset; /* outside any namespace, where a context can end */
    return from;
}

void engine_note_own_code(struct engine *engine, size_t bytes)
{
    engine->own_bytes = bytes;
}

/* Frees what comes before the last `tail` bytes, by the cheapest means that works. Returns false if
 * it found that the failure is elsewhere, and pruned from there. */
static bool prune_front(struct engine *engine, size_t tail)
{
    if (prune(engine, tail))
        return true;
    if (engine->anchor == SIZE_MAX && focus_on_site(engine))
        return false;
    if (!prune_by_search(engine, tail))
        run_floor(engine, tail);
    return true;
}

static void start_at_site(struct engine *engine)
{
    engine->own_bytes = 0;
    if (!is_small(engine))
        prune(engine, engine->anchor == SIZE_MAX
                          ? bytes_from(engine, first_window(engine, study_syntax(engine)))
                          : 0);
}

/* Where the pruning of a whole program starts. Both are counted in bytes from the end. */
struct roots {
    size_t own;  /* the user's own code */
    size_t last; /* the same, or only its end if there is much of it */
};

static struct roots find_roots(const struct syntax *whole, size_t own_code)
{
    size_t size = g_bytes_get_size(whole->text), window = size - window_start(whole, size, WINDOW);
    size_t own = own_code < size ? size - window_start(whole, own_code, 0) : window;
    /* So much is mostly the user's own headers, of which the end needs as little as of any library.
     */
    bool much = whole->count - token_at_offset(whole, size - own) > MUCH_OWN_CODE;
    return (struct roots){ own, much ? window : own };
}

/* For a failure that needs the bodies of libraries, or code that nothing names. Returns the bytes
 * at the end that lead to it, or SIZE_MAX if the text does not fail as wanted. */
static size_t prune_with_bodies(struct engine *engine, struct roots roots)
{
    if (prune_safely(engine, roots.last))
        return roots.last;
    if (roots.own > roots.last && prune_safely(engine, roots.own))
        return roots.own;
    if (!engine_try(engine, "check", NULL))
        return SIZE_MAX;
    prune_by_search(engine, roots.last);
    return roots.last;
}

/* The first windows hold this much, and have reducers that bypass libraries. */
static bool is_quickly_swept(struct engine *engine, size_t tail)
{
    const struct syntax *whole = study_syntax(engine);
    return whole->count - token_at_offset(whole, bytes_from(engine, tail)) <= 3 * WINDOW;
}

/* For a program that the `quick` guess has not made small. Returns false if it does not fail as
 * wanted. */
static bool prune_from_failure(struct engine *engine, struct roots roots, enum verdict quick)
{
    if (focus_on_site(engine)) {
        start_at_site(engine);
        return true;
    }
    bool without_bodies =
        quick == VERDICT_SAME || (quick != VERDICT_PASSES && prune(engine, roots.last));
    if (without_bodies && is_quickly_swept(engine, roots.last))
        return true;
    size_t tail = without_bodies ? roots.last : prune_with_bodies(engine, roots);
    if (tail == SIZE_MAX)
        return false;
    engine->own_bytes = tail;
    if (!is_small(engine) && focus_by_search(engine, tail))
        start_at_site(engine);
    return true;
}

bool engine_prune(struct engine *engine, size_t own_code)
{
    if (open_tokens(engine) <= SMALL)
        return true;
    study_start_links(engine);
    struct roots roots = find_roots(study_syntax(engine), own_code);
    engine->own_bytes = roots.last;
    enum verdict quick = prune_quickly(engine, roots.last);
    if (!is_small(engine) && !prune_from_failure(engine, roots, quick))
        return false;
    lessons_forget_pins(engine->lessons); /* most of what needed them is about to go */
    const struct syntax *whole = study_syntax(engine);
    guard_prepare(engine, whole, first_window(engine, whole));
    return true;
}

static void delete_in_window(struct engine *engine, struct view view)
{
    run_stages(engine, view, STAGE_DELETE, 0);
}

static void exhaust_window(struct engine *engine, struct view view)
{
    exhaust(engine, view, STAGE_SIMPLIFY);
}

/* What a library only computes, a type or a value, can be spelled out. That may free all of it at
 * once. */
static void resolve_in_window(struct engine *engine, struct view view)
{
    while (!stop_requested() && run_resolvers(engine, view))
        exhaust_window(engine, view);
}

/* Reduces the last `tail` bytes, and returns their size afterwards. */
static size_t reduce_guarded(struct engine *engine, size_t tail,
                             void (*reduce)(struct engine *, struct view))
{
    const struct syntax *whole = study_syntax(engine);
    size_t from = bytes_from(engine, tail);
    guard_begin(engine, whole, from);
    reduce(engine, (struct view){ from, whole, true });
    guard_end(engine);
    return bytes_from(engine, from);
}

/* The user's own code is reduced hard first, since it keeps the rest alive. Returns its size. */
static size_t reduce_own_code(struct engine *engine, size_t tail)
{
    bool more = bytes_from(engine, tail) > engine->floor;
    if (more && (engine->runner->slow || engine->state.size.tokens > SLOW_TEXT)) {
        /* Mere deletion is the best use of slow probes. What it frees makes the rest quicker. */
        tail = reduce_guarded(engine, tail, delete_in_window);
        prune(engine, tail);
    }
    tail = reduce_guarded(engine, tail, exhaust_window);
    if (bytes_from(engine, tail) <= engine->floor)
        return tail;
    if (!prune_front(engine, tail))
        return 0;
    int64_t step = engine->state.step;
    if (!is_small(engine))
        tail = reduce_guarded(engine, tail, resolve_in_window);
    guard_release(engine);
    return engine->state.step == step || prune_front(engine, tail) ? tail : 0;
}

static void sweep_once(struct engine *engine, bool freeing)
{
    size_t tail =
        freeing ? reduce_own_code(engine,
                                  bytes_from(engine, first_window(engine, study_syntax(engine))))
                : 0;
    engine->own_bytes = 0;
    if (freeing && engine->anchor == SIZE_MAX && open_tokens(engine) > WORTH_A_SEARCH &&
        focus_by_search(engine, tail)) {
        start_at_site(engine);
        tail = 0;
    }
    while (!stop_requested() && !engine->misled && !is_small(engine) &&
           bytes_from(engine, tail) > engine->floor) {
        const struct syntax *whole = study_syntax(engine);
        size_t from = window_start(whole, bytes_from(engine, tail),
                                   MAX(WINDOW * breadth(engine), (int)(tail / 16)));
        exhaust_window(engine, (struct view){ from, whole, freeing });
        tail = bytes_from(engine, from);
        if (from > engine->floor && !prune_front(engine, tail))
            tail = 0;
    }
}

void engine_sweep(struct engine *engine)
{
    size_t size = g_bytes_get_size(engine->state.text);
    while (!is_small(engine) && !stop_requested() && run_on_tables(engine))
        continue;
    if (g_bytes_get_size(engine->state.text) != size)
        engine->own_bytes = 0;
    for (int round = 0; round < 2 && !is_small(engine) && !engine->misled && !stop_requested();
         round++) {
        sweep_once(engine, round == 0);
        if (!is_small(engine))
            run_floor(engine, 0);
    }
}
