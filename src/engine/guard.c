#include "engine/guard.h"

#include "base/files.h"

enum { CONTEXT_BYTES = 3000000 /* the most that Clang reads to guard one window */ };

void guard_release(struct engine *engine)
{
    g_clear_pointer(&engine->spare_clang, clang_free);
    g_clear_pointer(&engine->spare_context, g_free);
}

/* Returns whether `spare_clang` then has that context. */
static bool make_spare(struct engine *engine, const struct syntax *whole, size_t from)
{
    GBytes *text = engine->state.text;
    const struct node *node = node_around(whole, token_at_offset(whole, from));
    if (!engine->clang || !engine->setup.guard || (node && node->parent != NOWHERE) ||
        clang_affordable(engine, g_bytes_get_size(text)) || from - engine->floor > CONTEXT_BYTES)
        return false;
    g_autofree char *context = g_strndup(bytes_text(text) + engine->floor, from - engine->floor);
    if (g_strcmp0(context, engine->spare_context) == 0)
        return true;
    guard_release(engine);
    engine->spare_clang = clang_extended(engine->clang, context);
    engine->spare_context = g_steal_pointer(&context);
    if (engine->setup.workers > 1)
        clang_warm(engine->spare_clang, engine->setup.workers - 1);
    return true;
}

void guard_prepare(struct engine *engine, const struct syntax *whole, size_t from)
{
    make_spare(engine, whole, from);
}

static void swap_clangs(struct engine *engine, size_t floor)
{
    struct clang *other = engine->spare_clang;
    engine->spare_clang = engine->clang;
    engine->clang = other;
    engine->clang_floor = floor;
    engine->opinion.known = false;
}

void guard_begin(struct engine *engine, const struct syntax *whole, size_t from)
{
    if (from > engine->floor && make_spare(engine, whole, from))
        swap_clangs(engine, from);
}

void guard_end(struct engine *engine)
{
    if (engine->clang_floor != engine->floor)
        swap_clangs(engine, engine->floor);
}
