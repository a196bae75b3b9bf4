#include "runner/cold.h"

#include "base/text.h"
#include "predicate/predicate.h"

struct cold {
    struct runner runner;
    struct attempt attempt;
    enum form form;
};

static struct outcome *probe_cold(struct runner *runner, const struct draft *draft, double seconds,
                                  const atomic_bool *cancel)
{
    const struct cold *cold = (struct cold *)runner;
    g_autoptr(GBytes) text = draft_text(draft);
    g_autoptr(Bundle) bundle = bundle_make(text, cold->form, cold->attempt.recipe->includes, false);
    struct patience patience = { .seconds = MIN(seconds, cold->attempt.toolchain->timeout),
                                 .cancel = cancel };
    struct attempt attempt = cold->attempt;
    attempt.patience = &patience;
    return recipe_attempt(&attempt, bundle);
}

static struct outcome *explain_cold(struct runner *runner, const struct draft *draft,
                                    double seconds)
{
    return probe_cold(runner, draft, seconds, NULL);
}

static void free_cold(struct runner *runner)
{
    g_free(runner);
}

struct runner *cold_new(const struct toolchain *toolchain, const struct recipe *recipe,
                        const struct invocation *invocation, enum form form,
                        struct objects *objects)
{
    struct cold *cold = g_new(struct cold, 1);
    g_autofree char *flags = strings_to_shell(invocation->flags);
    char *name = g_strdup_printf("cold %d %d %s", form, objects != NULL, flags);
    *cold = (struct cold){ { .run = probe_cold,
                             .explain = explain_cold,
                             .free = free_cold,
                             .name = name,
                             .slow = true },
                           { toolchain, recipe, invocation, NULL, objects },
                           form };
    return &cold->runner;
}

struct controlled {
    struct runner runner;
    struct runner *main, *control;
    const struct outcome *wanted;
};

static struct outcome *blame_control(struct outcome *failure)
{
    g_free(failure->tool);
    failure->tool = g_strdup("control");
    failure->kind = failure->kind < OUTCOME_ENVIRONMENT ? OUTCOME_ERRORS : failure->kind;
    return failure;
}

static struct outcome *probe_both(struct runner *runner, const struct draft *draft, double seconds,
                                  const atomic_bool *cancel)
{
    const struct controlled *both = (struct controlled *)runner;
    g_autoptr(Outcome) failure = both->main->run(both->main, draft, seconds, cancel);
    if (!predicate_holds(&(struct predicate[]){ predicate_for(both->wanted, 1, 1) }[0], failure))
        return g_steal_pointer(&failure);
    struct outcome *control = both->control->run(both->control, draft, seconds, cancel);
    if (control->kind == OUTCOME_SUCCESS) {
        outcome_free(control);
        return g_steal_pointer(&failure);
    }
    return blame_control(control);
}

/* The control's errors come first: the failure itself may be an error, which says nothing of what
 * is missing. */
static struct outcome *explain_both(struct runner *runner, const struct draft *draft,
                                    double seconds)
{
    const struct controlled *both = (struct controlled *)runner;
    struct outcome *control = both->control->explain(both->control, draft, seconds);
    if (control->kind != OUTCOME_SUCCESS)
        return blame_control(control);
    outcome_free(control);
    return both->main->explain(both->main, draft, seconds);
}

static struct outcome *confirm_main(struct runner *runner, const struct draft *draft,
                                    const atomic_bool *cancel)
{
    struct runner *main = ((struct controlled *)runner)->main;
    return main->confirm(main, draft, cancel);
}

/* The control gets further than a run that crashes, so its evidence is the better. */
static struct trace *trace_both(struct runner *runner, GBytes *text, double seconds)
{
    const struct controlled *both = (struct controlled *)runner;
    struct trace *trace = both->main->trace ? both->main->trace(both->main, text, seconds) : NULL;
    struct trace *further =
        trace && trace->failed ? both->control->trace(both->control, text, seconds) : NULL;
    if (further)
        trace_take_evidence(trace, further);
    trace_free(further);
    return trace;
}

static void rebase_both(struct runner *runner, GBytes *text)
{
    const struct controlled *both = (struct controlled *)runner;
    if (both->main->rebase)
        both->main->rebase(both->main, text);
    if (both->control->rebase)
        both->control->rebase(both->control, text);
}

static void free_both(struct runner *runner)
{
    struct controlled *both = (struct controlled *)runner;
    runner_free(both->main);
    runner_free(both->control);
    g_free(both);
}

struct runner *controlled_new(struct runner *main, struct runner *control,
                              const struct outcome *wanted)
{
    struct controlled *both = g_new(struct controlled, 1);
    char *name = g_strconcat(main->name, " unless ", control->name, NULL);
    *both = (struct controlled){ { probe_both, explain_both, main->confirm ? confirm_main : NULL,
                                   trace_both, rebase_both, free_both, name, main->slow },
                                 main,
                                 control,
                                 wanted };
    return &both->runner;
}
