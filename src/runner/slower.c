#include "runner/slower.h"

#include "compiler/notes.h"

/* Times vary by a quarter on a busy machine, and a reduction ends at the edge. */
#define MARGIN 1.5

enum {
    LARGE_BYTES = 100000
}; /* such a text still has its prelude's cost, and is far from the end */

struct slower {
    struct runner runner;
    struct runner *build, *control;
    const struct outcome *failure;
    double fixed_seconds;
};

static double factor_of(const struct outcome *failure)
{
    return g_ascii_strtod(failure->message, NULL);
}

double slowdown_needed(const struct outcome *failure, const struct outcome *control)
{
    return MAX(factor_of(failure) * notes_cpu_seconds(control->times, failure->tool),
               NOISE_SECONDS);
}

void slowdown_blame(struct outcome *outcome, const char *tool, const char *factor)
{
    g_autofree char *old_tool = outcome->tool;
    g_autofree char *old_message = outcome->message;
    outcome->kind = OUTCOME_SLOW;
    outcome->tool = g_strdup(tool);
    outcome->message = g_strdup(factor);
    outcome->frame_count = 0;
}

/* The control is the quicker, and tells how long the build need run. */
static struct outcome *run_draft(struct runner *runner, const struct draft *draft, double seconds,
                                 const atomic_bool *cancel)
{
    const struct slower *slower = (struct slower *)runner;
    const struct outcome *failure = slower->failure;
    g_autoptr(Outcome) control = slower->control->run(slower->control, draft, seconds, cancel);
    if (control->kind != OUTCOME_SUCCESS)
        return g_steal_pointer(&control);
    struct runner *build = slower->build;
    double needed = slowdown_needed(failure, control);
    if (draft_size(draft) < LARGE_BYTES)
        needed = MARGIN *
                 (needed + (build->run_within ? factor_of(failure) * slower->fixed_seconds : 0));
    struct outcome *outcome = build->run_within ? build->run_within(build, draft, needed, cancel)
                                                : build->run(build, draft, G_MAXDOUBLE, cancel);
    bool has_run = outcome->kind == OUTCOME_SUCCESS || outcome->kind == OUTCOME_HANG;
    if (has_run && outcome->error_count == 0 &&
        notes_cpu_seconds(outcome->times, failure->tool) >= needed)
        slowdown_blame(outcome, failure->tool, failure->message);
    return outcome;
}

static struct outcome *explain(struct runner *runner, const struct draft *draft, double seconds)
{
    struct runner *control = ((struct slower *)runner)->control;
    g_autoptr(Outcome) outcome = control->explain(control, draft, seconds);
    return outcome->kind == OUTCOME_SUCCESS ? run_draft(runner, draft, seconds, NULL)
                                            : g_steal_pointer(&outcome);
}

static struct trace *trace(struct runner *runner, GBytes *text, double seconds)
{
    struct runner *control = ((struct slower *)runner)->control;
    return control->trace(control, text, seconds);
}

static void free_slower(struct runner *runner)
{
    struct slower *slower = (struct slower *)runner;
    runner_free(slower->build);
    runner_free(slower->control);
    g_free(slower);
}

struct runner *slower_new(struct runner *build, struct runner *control,
                          const struct outcome *failure, double fixed_seconds)
{
    struct slower *slower = g_new(struct slower, 1);
    *slower =
        (struct slower){ { .run = run_draft,
                           .explain = explain,
                           .trace = control->trace ? trace : NULL,
                           .free = free_slower,
                           .name = g_strconcat(build->name, " slower than ", control->name, NULL),
                           .slow = true },
                         build,
                         control,
                         failure,
                         fixed_seconds };
    return &slower->runner;
}
