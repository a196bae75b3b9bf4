#include "engine/shortcut.h"

#include "analysis/references.h"
#include "base/stop.h"
#include "base/text.h"
#include "engine/prune.h"
#include "engine/study.h"
#include "syntax/instances.h"

/* Prunes from a declaration that is added at the end. */
static bool try_ending(struct engine *engine, struct guess guess, const char *declaration)
{
    g_autoptr(GString) ending = g_string_new(NULL);
    normal_append_source(ending, declaration, DIALECT_CXX);
    guess.ending = ending->str;
    if (stop_requested() || !prune_leanly(engine, "use-instance", guess, IN_SCOPE, TRY_ONCE))
        return false;
    engine->anchor = g_bytes_get_size(engine->state.text) - strlen(";\n");
    return true;
}

bool shortcut_to_class(struct engine *engine, int horizon)
{
    const GPtrArray *listed = study_trace(engine)->last_instances;
    g_autoptr(GArray) places = prune_crash_places(engine);
    for (guint i = 0; i < listed->len; i++) {
        if (text_matches(strings_at(listed, i), "lambda \\[|<unnamed>"))
            continue;
        g_autofree char *instance = text_replace(strings_at(listed, i), "\\b__nv_bool\\b", "bool");
        g_autofree char *declaration = g_strdup_printf("int instance_size = sizeof(%s);", instance);
        struct guess guess = prune_guess(engine, NAMED, true);
        guess.horizon = horizon;
        guess.places = places;
        if (try_ending(engine, guess, declaration))
            return true;
    }
    return false;
}

static bool try_function(struct engine *engine, const struct node *function,
                         const struct instance *instance, bool on_device)
{
    const struct syntax *s = study_syntax(engine);
    g_autoptr(GArray) places = prune_crash_places(engine);
    g_array_append_val(places, function->first);
    g_autofree bool *called = g_new0(bool, s->node_count + 1);
    calls_mark_reached(study_calls(engine), (struct range){ function->first, function->end },
                       called);
    struct guess guess = prune_guess(engine, NAMED, true);
    guess.places = places;
    guess.called = called;
    if (instance->function) {
        bool is_device_code = on_device && find_in_head(s, function, "__device__") != NOWHERE;
        g_autofree char *address = g_strdup_printf(
            "%s auto instance = &%s;", is_device_code ? "__device__" : "", instance->function);
        if (try_ending(engine, guess, address))
            return true;
    }
    /* This reaches constructors, overloads and private members too. */
    g_autofree char *whole =
        instance->class ? g_strdup_printf("template struct %s;", instance->class) : NULL;
    return whole && try_ending(engine, guess, whole);
}

bool shortcut_to_function(struct engine *engine, const GPtrArray *functions, bool on_device)
{
    if (!engine->clang || functions->len == 0)
        return false;
    g_autoptr(GArray) instances = instances_of(study_syntax(engine), engine->clang, functions);
    for (guint i = 0; i < instances->len; i++)
        if (try_function(engine, functions->pdata[i], &g_array_index(instances, struct instance, i),
                         on_device))
            return true;
    return false;
}
