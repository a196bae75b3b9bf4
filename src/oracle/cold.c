#include "oracle/cold.h"

#include "base/text.h"

struct cold {
    struct oracle oracle;
    struct attempt attempt;
    enum form form;
};

static struct failure *probe_cold(struct oracle *oracle, const struct draft *draft, double seconds,
                                  const atomic_bool *cancel)
{
    const struct cold *cold = (struct cold *)oracle;
    g_autoptr(GBytes) text = draft_text(draft);
    g_autoptr(Bundle) bundle = bundle_make(text, cold->form, cold->attempt.recipe->includes, false);
    struct patience patience = { .seconds = MIN(seconds, cold->attempt.toolchain->timeout), .cancel = cancel };
    struct attempt attempt = cold->attempt;
    attempt.patience = &patience;
    return recipe_attempt(&attempt, bundle);
}

static struct failure *explain_cold(struct oracle *oracle, const struct draft *draft, double seconds)
{
    return probe_cold(oracle, draft, seconds, NULL);
}

static void free_cold(struct oracle *oracle)
{
    g_free(oracle);
}

struct oracle *cold_new(const struct toolchain *toolchain, const struct recipe *recipe,
                        const struct invocation *invocation, enum form form, struct objects *objects)
{
    struct cold *cold = g_new(struct cold, 1);
    g_autofree char *flags = strings_to_shell(invocation->flags);
    char *name = g_strdup_printf("cold %d %d %s", form, objects != NULL, flags);
    *cold = (struct cold){
        { .probe = probe_cold, .explain = explain_cold, .free = free_cold, .name = name, .slow = true },
        { toolchain, recipe, invocation, NULL, objects },
        form
    };
    return &cold->oracle;
}

struct controlled {
    struct oracle oracle;
    struct oracle *main, *control;
    const struct failure *wanted;
};

static struct failure *blame_control(struct failure *failure)
{
    g_free(failure->tool);
    failure->tool = g_strdup("control");
    failure->kind = failure->kind < FAILURE_ENVIRONMENT ? FAILURE_ERRORS : failure->kind;
    return failure;
}

static struct failure *probe_both(struct oracle *oracle, const struct draft *draft, double seconds,
                                  const atomic_bool *cancel)
{
    const struct controlled *both = (struct controlled *)oracle;
    g_autoptr(Failure) failure = both->main->probe(both->main, draft, seconds, cancel);
    if (!failure_same(both->wanted, failure))
        return g_steal_pointer(&failure);
    struct failure *control = both->control->probe(both->control, draft, seconds, cancel);
    if (control->kind == FAILURE_NONE) {
        failure_free(control);
        return g_steal_pointer(&failure);
    }
    return blame_control(control);
}

/* The control's errors come first: the failure itself may be an error, which says nothing of what is missing. */
static struct failure *explain_both(struct oracle *oracle, const struct draft *draft, double seconds)
{
    const struct controlled *both = (struct controlled *)oracle;
    struct failure *control = both->control->explain(both->control, draft, seconds);
    if (control->kind != FAILURE_NONE)
        return blame_control(control);
    failure_free(control);
    return both->main->explain(both->main, draft, seconds);
}

static struct failure *confirm_main(struct oracle *oracle, const struct draft *draft, const atomic_bool *cancel)
{
    struct oracle *main = ((struct controlled *)oracle)->main;
    return main->confirm(main, draft, cancel);
}

/* The control gets further than a run that crashes, so its evidence is the better. */
static struct trace *trace_both(struct oracle *oracle, GBytes *text, double seconds)
{
    const struct controlled *both = (struct controlled *)oracle;
    struct trace *trace = both->main->trace ? both->main->trace(both->main, text, seconds) : NULL;
    struct trace *further = trace && trace->failed ? both->control->trace(both->control, text, seconds) : NULL;
    if (further)
        trace_take_evidence(trace, further);
    trace_free(further);
    return trace;
}

static void rebase_both(struct oracle *oracle, GBytes *text)
{
    const struct controlled *both = (struct controlled *)oracle;
    if (both->main->rebase)
        both->main->rebase(both->main, text);
    if (both->control->rebase)
        both->control->rebase(both->control, text);
}

static void free_both(struct oracle *oracle)
{
    struct controlled *both = (struct controlled *)oracle;
    oracle_free(both->main);
    oracle_free(both->control);
    g_free(both);
}

struct oracle *controlled_new(struct oracle *main, struct oracle *control, const struct failure *wanted)
{
    struct controlled *both = g_new(struct controlled, 1);
    char *name = g_strconcat(main->name, " unless ", control->name, NULL);
    *both = (struct controlled){ { probe_both, explain_both, main->confirm ? confirm_main : NULL, trace_both,
                                   rebase_both, free_both, name, main->slow },
                                 main,
                                 control,
                                 wanted };
    return &both->oracle;
}
