/* The engine's life and its state. sweep.c and schedule.c have the long calls. */
#include "engine/trial.h"

#include "analysis/lessons.h"
#include "base/files.h"
#include "base/lists.h"
#include "base/stop.h"
#include "engine/guard.h"
#include "engine/study.h"

static struct size size_of(GBytes *text)
{
    return normal_size(bytes_text(text), 0, g_bytes_get_size(text));
}

struct engine *engine_new(const struct engine_setup *setup)
{
    struct engine *engine = g_new0(struct engine, 1);
    struct step_record step = store_step(setup->store, 0);
    GBytes *text = store_text(setup->store, step.id);
    engine->setup = *setup;
    engine->state =
        (struct state){ text, step.id, size_of(text), store_settings(setup->store, step.id) };
    engine->epoch = clock_now() - step.seconds;
    engine->failed = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    engine->anchor = SIZE_MAX;
    engine->lessons = lessons_new();
    trials_open(engine);
    return engine;
}

void engine_free(struct engine *engine)
{
    if (!engine)
        return;
    trials_close(engine);
    study_forget(engine);
    runner_free(engine->runner);
    guard_release(engine);
    clang_free(engine->clang);
    syntax_free(engine->context);
    syntax_free(engine->reading);
    g_hash_table_unref(engine->failed);
    lessons_free(engine->lessons);
    g_bytes_unref(engine->state.text);
    settings_release(&engine->state.settings);
    g_free(engine);
}

const struct state *engine_state(const struct engine *engine)
{
    return &engine->state;
}

int64_t engine_probes(const struct engine *engine)
{
    return engine->progress.probes;
}

void engine_use_runner(struct engine *engine, struct runner *runner, double seconds)
{
    study_forget(engine);
    runner_free(engine->runner);
    engine->runner = runner;
    engine->slowest_success = seconds;
    engine->next_confirmation = clock_now() + seconds;
    engine->misled = false;
    if (runner->rebase)
        runner->rebase(runner, engine->state.text);
}

bool engine_misled(const struct engine *engine)
{
    return engine->misled;
}

bool engine_has_runner(const struct engine *engine)
{
    return engine->runner != NULL;
}

void engine_use_clang(struct engine *engine, struct clang *clang, size_t floor)
{
    study_forget(engine);
    guard_release(engine);
    clang_free(engine->clang);
    engine->clang = clang;
    engine->floor = engine->clang_floor = floor;
    engine->opinion.known = false;
    g_clear_pointer(&engine->reading, syntax_free);
    syntax_free(engine->context);
    g_autoptr(GBytes) before =
        g_string_free_to_bytes(g_string_new_len(bytes_text(engine->state.text), (gssize)floor));
    engine->floor_tokens = size_of(before).tokens;
    engine->context = floor ? syntax_parse(before, 0, NULL) : NULL;
}

struct syntax *state_read(const struct engine *engine)
{
    return syntax_parse(engine->state.text, engine->floor, engine->context);
}

void engine_set_vigilance(struct engine *engine, enum vigilance vigilance)
{
    engine->vigilance = vigilance;
    g_hash_table_remove_all(engine->failed);
}

struct clang *engine_clang(const struct engine *engine)
{
    return engine->clang;
}

bool engine_try(struct engine *engine, const char *reducer, const GArray *edits)
{
    trial_start(engine, reducer, edits ? array_copy(edits) : edits_new(), NULL, TRIAL_UNGUARDED);
    struct trial *trial = trial_wait(engine);
    bool same = trial->verdict == VERDICT_SAME;
    if (same && edits)
        trial_accept(engine, trial);
    trial_free(trial);
    return same;
}

void engine_return_to(struct engine *engine, int64_t step)
{
    GBytes *text = store_text(engine->setup.store, step);
    settings_release(&engine->state.settings);
    engine->state.settings = store_settings(engine->setup.store, step);
    engine->opinion.known = false;
    state_advance(engine, text, size_of(text), step, "go-back", NULL);
}

void engine_change_settings(struct engine *engine, const struct settings *settings)
{
    struct state *state = &engine->state;
    if (settings_equal(settings, &state->settings))
        return;
    const char *reducer = strcmp(settings->plan, state->settings.plan) == 0 ? "flags" : "plan";
    settings_release(&state->settings);
    state->settings = settings_copy(settings);
    state_advance(engine, g_bytes_ref(state->text), state->size, state->step, reducer, NULL);
}
