/* A tail is a number of bytes at the end of the text, which stays right while the front changes. */
#include "engine/sweep.h"

#include "base/stop.h"
#include "engine/focus.h"
#include "source/prelude.h"

/* In tokens. */
enum {
    WINDOW = 1500,             /* what the sweep takes in at a time */
    FIRST_WINDOW = 3 * WINDOW, /* the most of the user's own code that it starts with */
    SMALL = 2500,              /* every reducer can afford to work on all of this */
    MUCH_OWN_CODE = 20000,     /* so much is mostly the user's own headers */
    WORTH_A_SEARCH = 20000,    /* windows take longer than finding the failing statement does */
    SLOW_TEXT = 60000,         /* a probe of more is slow */
};

enum {
    /* A pass ends with workers waiting for its last probes. So with more of them, each pass takes
     * in more. */
    WORKERS_PER_WINDOW = 4,
    MOST_WINDOWS = 4,
    /* Each pass reads the whole tail again. So a window has at least one token for so many bytes of
     * that, which keeps the work from growing with the square of the text. */
    TAIL_BYTES_PER_TOKEN = 16,
};

struct sweeper {
    const struct parts *parts;
    size_t own_bytes; /* the user's own code at the end, until the sweep has taken it in */
    size_t swept;     /* the tail that the present sweep has been over */
};

struct sweeper *sweeper_new(const struct parts *parts)
{
    struct sweeper *sweeper = g_new(struct sweeper, 1);
    *sweeper = (struct sweeper){ .parts = parts };
    return sweeper;
}

void sweeper_free(struct sweeper *sweeper)
{
    g_free(sweeper);
}

void sweeper_note_own_code(struct sweeper *sweeper, size_t bytes)
{
    sweeper->own_bytes = bytes;
}

/* How many windows one pass takes in. */
static int breadth(const struct parts *parts)
{
    int windows = prober_workers(parts->prober) / WORKERS_PER_WINDOW;
    return CLAMP(windows, 1, MOST_WINDOWS);
}

static bool is_small(const struct parts *parts)
{
    return history_open_tokens(parts->history) <= (int64_t)SMALL * breadth(parts);
}

static bool sweep_is_over(const struct parts *parts)
{
    return stop_requested() || prober_misled(parts->prober) || is_small(parts);
}

static size_t tail_from(const struct parts *parts, size_t offset)
{
    return history_bytes(parts->history) - offset;
}

static size_t start_of(const struct parts *parts, size_t tail)
{
    return history_bytes(parts->history) - tail;
}

/* Whether anything lies between the floor and a tail. */
static bool has_front(const struct parts *parts, size_t tail)
{
    return start_of(parts, tail) > history_floor(parts->history);
}

static int tokens_in(const struct parts *parts, size_t tail)
{
    return study_syntax(parts->study)->count - study_tail_start(parts->study, tail);
}

/* The start of the declaration that lies about `tokens` before the offset `end`. */
static size_t window_start(const struct syntax *whole, size_t end, int tokens)
{
    int target = token_at_offset(whole, end) - tokens;
    int first = 0;
    each_node(node, whole) {
        if (node->first > target)
            break;
        if (node->scope == IN_NAMESPACE)
            first = node->first;
    }
    return whole->tokens[first].offset;
}

/* Where the first window starts. It is the user's own code, if there is not too much of it. */
static size_t first_window(const struct sweeper *sweeper)
{
    const struct syntax *whole = study_syntax(sweeper->parts->study);
    size_t size = g_bytes_get_size(whole->text);
    size_t from = window_start(whole, size, WINDOW);
    if (sweeper->own_bytes > 0 && sweeper->own_bytes <= size) {
        size_t earliest = window_start(whole, size, FIRST_WINDOW);
        from = window_start(whole, MAX(earliest, size - sweeper->own_bytes), 0);
    }
    /* The guard's context can end only outside all namespaces, so go there if it is near. */
    int first = token_at_offset(whole, from);
    const struct node *top = node_around(whole, first);
    while (top && top->parent != NOWHERE)
        top = node_parent(whole, top);
    if (top && top->first + FIRST_WINDOW > first)
        return whole->tokens[top->first].offset;
    return from;
}

/* Frees what comes before a tail, by the cheapest means that works. If it finds that the failure is
 * elsewhere, it prunes from there, sets `*tail` to 0 and returns false. */
static bool prune_front(const struct parts *parts, size_t *tail)
{
    if (prune(parts->pruner, *tail))
        return true;
    if (!history_has_anchor(parts->history) && focus_on_site(parts)) {
        *tail = 0;
        return false;
    }
    if (!prune_by_search(parts->pruner, *tail))
        schedule_floor(parts->scheduler, *tail);
    return true;
}

/* For after a focus: the user's own code is gone, or is no longer what matters. */
static void start_at_site(struct sweeper *sweeper)
{
    const struct parts *parts = sweeper->parts;
    sweeper->own_bytes = 0;
    if (is_small(parts))
        return;
    if (history_has_anchor(parts->history))
        prune(parts->pruner, 0);
    else
        prune(parts->pruner, tail_from(parts, first_window(sweeper)));
}

/* The tails from which the pruning of a whole program starts. */
struct roots {
    size_t own;  /* the user's own code */
    size_t last; /* the same, or only its end if there is much of it */
};

static struct roots find_roots(const struct parts *parts, size_t own_code)
{
    const struct syntax *whole = study_syntax(parts->study);
    size_t size = g_bytes_get_size(whole->text);
    size_t window = size - window_start(whole, size, WINDOW);
    struct roots roots = { window, window };
    if (own_code < size)
        roots.own = size - window_start(whole, own_code, 0);
    /* The end needs as little of the user's own headers as of any library. */
    if (tokens_in(parts, roots.own) <= MUCH_OWN_CODE)
        roots.last = roots.own;
    return roots;
}

/* For a failure that needs the bodies of libraries, or code that nothing names. Sets `*tail` to the
 * one that leads to it. Returns false if the text does not fail as wanted. */
static bool prune_with_bodies(const struct parts *parts, struct roots roots, size_t *tail)
{
    *tail = roots.last;
    if (prune_safely(parts->pruner, roots.last))
        return true;
    if (roots.own > roots.last && prune_safely(parts->pruner, roots.own)) {
        *tail = roots.own;
        return true;
    }
    if (!prober_try(parts->prober, "check", NULL))
        return false;
    prune_by_search(parts->pruner, roots.last);
    return true;
}

/* Returns whether a guess held, be it the `quick` one. None is tried if that one lost the failure
 * without an error. */
static bool prune_after_quick(const struct parts *parts, size_t tail, enum verdict quick)
{
    if (quick == VERDICT_SAME)
        return true;
    return quick != VERDICT_PASSES && prune(parts->pruner, tail);
}

/* For a program that the `quick` guess has not made small. Returns false if it does not fail as
 * wanted. */
static bool prune_from_failure(struct sweeper *sweeper, struct roots roots, enum verdict quick)
{
    const struct parts *parts = sweeper->parts;
    if (focus_on_site(parts)) {
        start_at_site(sweeper);
        return true;
    }
    size_t tail = roots.last;
    if (prune_after_quick(parts, tail, quick)) {
        /* The first window has reducers that bypass libraries, which is quicker than a search. */
        if (tokens_in(parts, tail) <= FIRST_WINDOW)
            return true;
    } else if (!prune_with_bodies(parts, roots, &tail)) {
        return false;
    }
    sweeper->own_bytes = tail;
    if (!is_small(parts) && focus_by_search(parts, tail))
        start_at_site(sweeper);
    return true;
}

bool sweeper_prune(struct sweeper *sweeper, size_t own_code)
{
    const struct parts *parts = sweeper->parts;
    if (history_open_tokens(parts->history) <= SMALL)
        return true;
    study_start_links(parts->study);
    struct roots roots = find_roots(parts, own_code);
    sweeper->own_bytes = roots.last;
    enum verdict quick = prune_quickly(parts->pruner, roots.last);
    if (!is_small(parts) && !prune_from_failure(sweeper, roots, quick))
        return false;
    pruner_forget_pins(parts->pruner);
    guard_prepare_window(parts->guard, study_syntax(parts->study), first_window(sweeper));
    return true;
}

static void delete_in_window(struct scheduler *scheduler, struct view view)
{
    schedule_stages(scheduler, view, STAGE_DELETE);
}

static void simplify_window(struct scheduler *scheduler, struct view view)
{
    schedule_until_stuck(scheduler, view, STAGE_SIMPLIFY);
}

/* What a library only computes, a type or a value, can be spelled out. That may free all of it at
 * once. */
static void resolve_in_window(struct scheduler *scheduler, struct view view)
{
    while (!stop_requested() && schedule_resolvers(scheduler, view))
        simplify_window(scheduler, view);
}

/* Reduces a tail as a window of the guard, and returns what is left of it. */
static size_t reduce_guarded(const struct parts *parts, size_t tail,
                             void (*reduce)(struct scheduler *, struct view))
{
    const struct syntax *whole = study_syntax(parts->study);
    size_t from = start_of(parts, tail);
    guard_enter_window(parts->guard, whole, from);
    reduce(parts->scheduler, (struct view){ from, whole, .freeing = true });
    guard_leave_window(parts->guard);
    return tail_from(parts, from);
}

static bool probes_are_slow(const struct parts *parts)
{
    return prober_runner(parts->prober)->slow ||
           history_state(parts->history)->size.tokens > SLOW_TEXT;
}

/* Reduces the user's own code, prunes what that frees, and returns the tail that is then swept. */
static size_t reduce_own_code(const struct parts *parts, size_t tail)
{
    if (has_front(parts, tail) && probes_are_slow(parts)) {
        /* Mere deletion is the best use of slow probes. What it frees makes the rest quicker. */
        tail = reduce_guarded(parts, tail, delete_in_window);
        prune(parts->pruner, tail);
    }
    tail = reduce_guarded(parts, tail, simplify_window);
    if (!has_front(parts, tail))
        return tail;
    if (!prune_front(parts, &tail))
        return tail;
    int64_t step = history_state(parts->history)->step;
    if (!is_small(parts))
        tail = reduce_guarded(parts, tail, resolve_in_window);
    guard_drop_window(parts->guard);
    if (history_state(parts->history)->step != step)
        prune_front(parts, &tail);
    return tail;
}

/* Takes in one window after another, from the end of what is swept to the floor. */
static void sweep_windows(struct sweeper *sweeper, bool freeing)
{
    const struct parts *parts = sweeper->parts;
    while (!sweep_is_over(parts) && has_front(parts, sweeper->swept)) {
        const struct syntax *whole = study_syntax(parts->study);
        int tokens = MAX(WINDOW * breadth(parts), (int)(sweeper->swept / TAIL_BYTES_PER_TOKEN));
        size_t from = window_start(whole, start_of(parts, sweeper->swept), tokens);
        simplify_window(parts->scheduler, (struct view){ from, whole, freeing });
        sweeper->swept = tail_from(parts, from);
        if (has_front(parts, sweeper->swept))
            prune_front(parts, &sweeper->swept);
    }
}

static void shrink_tables(struct sweeper *sweeper)
{
    const struct parts *parts = sweeper->parts;
    size_t bytes = history_bytes(parts->history);
    while (!sweep_is_over(parts) && schedule_tables(parts->scheduler, study_syntax(parts->study)))
        continue;
    if (history_bytes(parts->history) != bytes)
        sweeper->own_bytes = 0;
}

/* Only files that are reduced as they are written have headers. */
static void drop_headers(struct sweeper *sweeper)
{
    const struct parts *parts = sweeper->parts;
    if (has_prelude(history_state(parts->history)->text) ||
        !schedule_files(parts->scheduler, study_syntax(parts->study)))
        return;
    sweeper->own_bytes = sweeper->swept = 0;
}

static void free_headers(struct sweeper *sweeper)
{
    const struct parts *parts = sweeper->parts;
    if (has_prelude(history_state(parts->history)->text) || sweeper->own_bytes == 0)
        return;
    size_t tail = tail_from(parts, first_window(sweeper));
    if (has_front(parts, tail))
        sweeper->own_bytes = reduce_guarded(parts, tail, delete_in_window);
    guard_drop_window(parts->guard);
}

static void sweep_own_code(struct sweeper *sweeper)
{
    const struct parts *parts = sweeper->parts;
    sweeper->swept = reduce_own_code(parts, tail_from(parts, first_window(sweeper)));
    sweeper->own_bytes = 0;
}

static void find_failing_statement(struct sweeper *sweeper)
{
    const struct parts *parts = sweeper->parts;
    if (history_has_anchor(parts->history) || history_open_tokens(parts->history) <= WORTH_A_SEARCH)
        return;
    if (focus_by_search(parts, sweeper->swept)) {
        start_at_site(sweeper);
        sweeper->swept = 0;
    }
}

static void sweep_to_free(struct sweeper *sweeper)
{
    sweep_windows(sweeper, true);
}

static void sweep_everything(struct sweeper *sweeper)
{
    sweeper->swept = 0;
    sweep_windows(sweeper, false);
}

static void delete_by_brackets(struct sweeper *sweeper)
{
    schedule_floor(sweeper->parts->scheduler, 0);
}

/* A sweep takes these in order, until the text is small. */
static void (*const phases[])(struct sweeper *sweeper) = {
    shrink_tables,                              /* the other reducers would take for ever in them */
    free_headers,                               /* by deletions in the user's own code */
    drop_headers,       sweep_own_code,         /* it keeps the rest alive, so it is reduced hard */
    drop_headers,       find_failing_statement, /* if much is left, and no site is known */
    sweep_to_free,      /* windows, with the candidates that free something before them */
    delete_by_brackets, /* for what the parser misreads */
    sweep_everything,   /* windows, with all candidates */
    delete_by_brackets,
};

void sweeper_sweep(struct sweeper *sweeper)
{
    for (size_t i = 0; i < G_N_ELEMENTS(phases) && !sweep_is_over(sweeper->parts); i++)
        phases[i](sweeper);
}
