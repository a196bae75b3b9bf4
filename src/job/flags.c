/* Reduces the flags, and the #include lines that --keep-includes kept, like code. */
#include "job/work.h"

#include "base/files.h"
#include "base/stop.h"
#include "base/text.h"
#include "compiler/nvcc/flags.h"
#include "syntax/sections.h"

static int clang_errors(struct job *job, const GPtrArray *flags)
{
    GBytes *text = engine_state(job->engine)->text;
    size_t floor = job->frozen ? prelude_end(text) : 0;
    struct clang *clang = job->options.allow_invalid ? NULL : make_clang(job, flags, text, floor);
    int errors = clang ? clang_opinion(clang, bytes_text(text) + floor, 0).errors : 0;
    clang_free(clang);
    return errors;
}

/* The control loses the same flags, so that it stays the build with only the user's change. */
static bool try_without(struct job *job, const GPtrArray *dropped)
{
    struct recipe *recipe = &job->recipe;
    g_autoptr(GPtrArray) flags = strings_without(recipe->build.flags, dropped);
    g_autoptr(GPtrArray) other_control = strings_without(recipe->control.flags, dropped);
    struct invocation build = recipe->build;
    build.flags = flags;
    GPtrArray *control = recipe->control.flags;
    recipe->control.flags = other_control;
    bool standard = flags_last(dropped, FLAG_STANDARD) != NULL;
    /* A prelude that was preprocessed for one standard says nothing about another. */
    enum route route =
        job->route == ROUTE_COLD || job->options.keep_includes || (standard && job->frozen)
            ? ROUTE_COLD
            : ROUTE_REPLAY;
    struct runner *runner = make_runner(job, &build, route);
    double start = clock_now();
    bool same = reproduces(job, runner, engine_state(job->engine)->text);
    if (same)
        job->slowest_probe = MAX(job->slowest_probe, clock_now() - start);
    runner_free(runner);
    same =
        same && (!standard || clang_errors(job, flags) <= clang_errors(job, recipe->build.flags));
    recipe->control.flags = same ? g_steal_pointer(&other_control) : control;
    if (same) {
        g_ptr_array_unref(control);
        job_set_flags(job, flags);
    }
    return same;
}

/* Halves the list until a part can go. */
static void drop_what_can_go(struct job *job, const GPtrArray *list,
                             bool (*try)(struct job *, const GPtrArray *))
{
    if (list->len == 0 || stop_requested() || try(job, list) || list->len == 1)
        return;
    for (guint half = 0; half < 2; half++) {
        g_autoptr(GPtrArray) part = strings_new();
        for (guint i = half * (list->len / 2); i < (half ? list->len : list->len / 2); i++)
            strings_add(part, strings_at(list, i));
        drop_what_can_go(job, part, try);
    }
}

static bool try_without_includes(struct job *job, const GPtrArray *dropped)
{
    GPtrArray *before = job->recipe.includes;
    job->recipe.includes = strings_without(before, dropped);
    bool same = fails_cold(job, engine_state(job->engine)->text, FORM_BODY);
    g_ptr_array_unref(same ? before : job->recipe.includes);
    job->recipe.includes = same ? job->recipe.includes : before;
    return same;
}

void reduce_includes(struct job *job)
{
    g_autoptr(GPtrArray) includes = strings_copy(job->recipe.includes);
    if (job->options.keep_includes && job_has_prelude(job))
        drop_what_can_go(job, includes, try_without_includes);
}

void release_kernel(struct job *job)
{
    if (!held_kernel_flag(job))
        return;
    g_autoptr(GPtrArray) flag = strings_new();
    strings_add(flag, held_kernel_flag(job));
    if (try_without(job, flag))
        equip_engine(job);
}

void reduce_flags(struct job *job, bool last)
{
    if (!job->recipe.build.is_nvcc)
        return;
    guint count = job->recipe.build.flags->len;
    g_autoptr(GPtrArray) plain =
        flags_without(job->recipe.build.flags, FLAG_MODE | FLAG_OUTPUT | FLAG_STANDARD);
    g_autoptr(GPtrArray) standards =
        flags_without(job->recipe.build.flags, ~(unsigned)FLAG_STANDARD);
    drop_what_can_go(job, plain, try_without);
    if (last)
        drop_what_can_go(job, standards, try_without);
    if (job->recipe.build.flags->len < count && !stop_requested())
        equip_engine(job);
}
