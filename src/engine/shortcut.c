#include "engine/shortcut.h"

#include "analysis/references.h"
#include "base/stop.h"
#include "base/text.h"
#include "syntax/instances.h"

/* Prunes from a declaration that is added at the end. */
static bool try_ending(const struct parts *parts, struct guess guess, const char *declaration)
{
    g_autoptr(GString) ending = g_string_new(NULL);
    normal_append_source(ending, declaration, DIALECT_CXX);
    guess.ending = ending->str;
    if (stop_requested() || !prune_leanly(parts->pruner, "use-instance", guess, IN_SCOPE, TRY_ONCE))
        return false;
    history_set_anchor(parts->history, history_bytes(parts->history) - strlen(";\n"));
    return true;
}

bool shortcut_to_class(const struct parts *parts, int horizon)
{
    const GPtrArray *listed = study_trace(parts->study)->last_instances;
    g_autoptr(GArray) places = study_crash_places(parts->study);
    for (guint i = 0; i < listed->len; i++) {
        if (text_matches(strings_at(listed, i), "lambda \\[|<unnamed>"))
            continue;
        g_autofree char *instance = text_replace(strings_at(listed, i), "\\b__nv_bool\\b", "bool");
        g_autofree char *declaration = g_strdup_printf("int instance_size = sizeof(%s);", instance);
        struct guess guess = pruner_empty_guess(parts->pruner);
        guess.horizon = horizon;
        guess.places = places;
        if (try_ending(parts, guess, declaration))
            return true;
    }
    return false;
}

/* Has one instance of a function made by taking its address, or else by instantiating its class. */
static bool try_function(const struct parts *parts, const struct node *function,
                         const struct instance *instance, bool on_device)
{
    const struct syntax *s = study_syntax(parts->study);
    g_autoptr(GArray) places = study_crash_places(parts->study);
    g_array_append_val(places, function->first);
    g_autofree bool *called = study_called_from(parts->study, node_range(function));
    struct guess guess = pruner_empty_guess(parts->pruner);
    guess.places = places;
    guess.called = called;
    if (instance->function) {
        bool is_device_code = on_device && find_in_head(s, function, "__device__") != NOWHERE;
        g_autofree char *address = g_strdup_printf(
            "%s auto instance = &%s;", is_device_code ? "__device__" : "", instance->function);
        if (try_ending(parts, guess, address))
            return true;
    }
    if (!instance->class)
        return false;
    /* This reaches constructors, overloads and private members too. */
    g_autofree char *whole = g_strdup_printf("template struct %s;", instance->class);
    return try_ending(parts, guess, whole);
}

bool shortcut_to_function(const struct parts *parts, const GPtrArray *functions, bool on_device)
{
    struct clang *clang = guard_clang(parts->guard);
    if (!clang || functions->len == 0)
        return false;
    g_autoptr(GArray) instances = instances_of(study_syntax(parts->study), clang, functions);
    for (guint i = 0; i < instances->len; i++)
        if (try_function(parts, functions->pdata[i], &g_array_index(instances, struct instance, i),
                         on_device))
            return true;
    return false;
}
