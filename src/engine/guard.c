#include "engine/guard.h"

#include "base/files.h"

enum {
    QUICK_BYTES = 60000,     /* the most that Clang reads for each probe */
    CONTEXT_BYTES = 3000000, /* the most that it reads to guard one window */
};

struct guard {
    const struct history *history;
    bool enabled;
    int workers;
    enum vigilance vigilance;
    struct clang *clang; /* reads from the floor on */
    struct {
        struct clang *clang; /* reads from the end of `context` on */
        char *context;
        size_t from;
        bool entered; /* its Clang is the one that judges */
    } window;
    struct opinion opinion; /* of the state */
    /* Of all states so far: one error can hide another, which may then come back. */
    uint64_t error_kinds;
};

struct guard *guard_new(const struct history *history, bool enabled, int workers)
{
    struct guard *guard = g_new(struct guard, 1);
    *guard = (struct guard){ .history = history, .enabled = enabled, .workers = workers };
    return guard;
}

void guard_free(struct guard *guard)
{
    guard_use_clang(guard, NULL);
    g_free(guard);
}

void guard_use_clang(struct guard *guard, struct clang *clang)
{
    guard_drop_window(guard);
    clang_free(guard->clang);
    guard->clang = clang;
    guard->opinion.known = false;
}

struct clang *guard_clang(const struct guard *guard)
{
    g_assert(!guard->window.entered);
    return guard->clang;
}

/* The Clang that judges now and where it begins, with nothing to check yet. */
static struct check judge_of(const struct guard *guard)
{
    if (guard->window.entered)
        return (struct check){ .clang = guard->window.clang, .from = guard->window.from };
    return (struct check){ .clang = guard->clang, .from = history_floor(guard->history) };
}

/* Whether it is asked about every text of this many bytes. */
static bool is_affordable(const struct guard *guard, size_t bytes)
{
    struct check judge = judge_of(guard);
    if (!judge.clang)
        return false;
    return guard->vigilance == GUARD_ALL || bytes - judge.from <= QUICK_BYTES;
}

static bool state_is_affordable(const struct guard *guard)
{
    return is_affordable(guard, history_bytes(guard->history));
}

struct clang *guard_quick_clang(const struct guard *guard, size_t from)
{
    struct check judge = judge_of(guard);
    return judge.from == from && state_is_affordable(guard) ? judge.clang : NULL;
}

void guard_set_vigilance(struct guard *guard, enum vigilance vigilance)
{
    guard->vigilance = vigilance;
}

bool guard_checks_guesses(const struct guard *guard)
{
    return guard->enabled && guard->clang && guard->vigilance >= GUARD_GUESSES;
}

void guard_consult(struct guard *guard)
{
    if (!guard->enabled || guard->opinion.known || !state_is_affordable(guard))
        return;
    struct check judge = judge_of(guard);
    const char *text = bytes_text(history_state(guard->history)->text);
    guard->opinion = clang_opinion(judge.clang, text + judge.from, 0);
}

void guard_note_state(struct guard *guard, const struct opinion *opinion)
{
    if (opinion)
        guard->opinion = *opinion;
    if (!opinion || !guard->enabled)
        guard->opinion.known = false;
}

struct check guard_check_for(struct guard *guard, size_t bytes)
{
    struct check check = judge_of(guard);
    if (is_affordable(guard, bytes)) {
        guard->error_kinds |= guard->opinion.kinds;
        check.allowed = guard->opinion;
        check.allowed.kinds = guard->error_kinds;
    }
    return check;
}

bool check_passes(const struct check *check, const struct draft *draft, struct opinion *opinion)
{
    g_assert(check->allowed.known);
    g_autoptr(GBytes) text = draft_text(draft);
    *opinion = clang_opinion(check->clang, bytes_text(text) + check->from, 0);
    return opinion_no_worse(opinion, &check->allowed);
}

/* Whether a window needs a Clang of its own, and can have one. */
static bool wants_context(const struct guard *guard, const struct syntax *whole, size_t from)
{
    if (!guard->enabled || !guard->clang || state_is_affordable(guard))
        return false;
    const struct node *node = node_around(whole, token_at_offset(whole, from));
    if (node && node->parent != NOWHERE)
        return false; /* a context cannot end inside braces */
    return from - history_floor(guard->history) <= CONTEXT_BYTES;
}

/* Returns whether the window then has a Clang with its context. */
static bool make_context(struct guard *guard, const struct syntax *whole, size_t from)
{
    g_assert(!guard->window.entered);
    if (!wants_context(guard, whole, from))
        return false;
    size_t floor = history_floor(guard->history);
    const char *text = bytes_text(history_state(guard->history)->text);
    g_autofree char *context = g_strndup(text + floor, from - floor);
    if (g_strcmp0(context, guard->window.context) == 0)
        return true;
    guard_drop_window(guard);
    guard->window.clang = clang_extended(guard->clang, context);
    guard->window.context = g_steal_pointer(&context);
    if (guard->workers > 1)
        clang_warm(guard->window.clang, guard->workers - 1);
    return true;
}

void guard_prepare_window(struct guard *guard, const struct syntax *whole, size_t from)
{
    make_context(guard, whole, from);
}

void guard_enter_window(struct guard *guard, const struct syntax *whole, size_t from)
{
    if (from <= history_floor(guard->history) || !make_context(guard, whole, from))
        return;
    guard->window.from = from;
    guard->window.entered = true;
    guard->opinion.known = false;
}

void guard_leave_window(struct guard *guard)
{
    if (guard->window.entered)
        guard->opinion.known = false;
    guard->window.entered = false;
}

void guard_drop_window(struct guard *guard)
{
    g_assert(!guard->window.entered);
    g_clear_pointer(&guard->window.clang, clang_free);
    g_clear_pointer(&guard->window.context, g_free);
}
