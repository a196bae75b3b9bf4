#include "engine/trial.h"

#include "base/files.h"
#include "base/json.h"
#include "base/lists.h"
#include "base/message.h"
#include "base/pool.h"
#include "base/stop.h"
#include "base/text.h"

#include <xxhash.h>

enum { HASH_BLOCK = 65536, CLANG_BYTES = 60000, ENVIRONMENT_TRIES = 3, PATIENCE = 20 };

/* The time between two confirmations, in units of what one takes. */
enum { CONFIRMATION_GAP = 4 };

static const char *const verdict_names[] = { "same",    "passes",  "errors",   "other",
                                             "invalid", "timeout", "cancelled" };

struct cached {
    enum verdict verdict;
    int clang_errors;
};

bool clang_affordable(const struct engine *engine, size_t size)
{
    return engine->clang &&
           (engine->vigilance == GUARD_ALL || size - engine->clang_floor <= CLANG_BYTES);
}

/* It follows the probes that fail as wanted, not the size of the text: a crash can stay slow to the
 * end. */
double probe_limit(const struct engine *engine)
{
    return 1.5 + 5 * engine->slowest_success;
}

static void ask_runner(struct trial *trial)
{
    const struct engine *engine = trial->engine;
    for (int runs = 0, mishaps = 0;
         runs < engine->setup.predicate->repeats && mishaps < ENVIRONMENT_TRIES;) {
        outcome_free(trial->outcome);
        trial->outcome =
            trial->options & TRIAL_EXPLAINED
                ? engine->runner->explain(engine->runner, &trial->draft, trial->limit)
                : engine->runner->run(engine->runner, &trial->draft, trial->limit, &trial->cancel);
        trial->verdict = predicate_judge(engine->setup.predicate, trial->outcome);
        if (trial->outcome->kind == OUTCOME_ENVIRONMENT)
            mishaps++;
        else if (trial->verdict == VERDICT_PASSES || trial->verdict == VERDICT_OTHER)
            runs++;
        else
            return;
    }
}

static void ask_clang(struct trial *trial)
{
    g_autoptr(GBytes) text = draft_text(&trial->draft);
    trial->opinion =
        clang_opinion(trial->engine->clang, bytes_text(text) + trial->engine->clang_floor, 0);
    if (stop_requested())
        trial->verdict = VERDICT_CANCELLED;
    else if (!opinion_no_worse(&trial->opinion, &trial->allowed))
        trial->verdict = VERDICT_INVALID;
}

static void ask_for_confirmation(struct trial *trial)
{
    struct runner *runner = trial->engine->runner;
    outcome_free(trial->outcome);
    trial->outcome = runner->confirm(runner, &trial->draft, &trial->cancel);
    trial->verdict = predicate_judge(trial->engine->setup.predicate, trial->outcome);
    trial->refuted = trial->verdict == VERDICT_PASSES;
}

static void work(void *task)
{
    struct trial *trial = task;
    trial->started = clock_now();
    if (trial->cancel)
        return;
    bool guarded = trial->allowed.known, clang_first = guarded && trial->engine->runner->slow;
    if (clang_first)
        ask_clang(trial);
    if (trial->verdict == VERDICT_SAME)
        ask_runner(trial);
    if (trial->verdict == VERDICT_SAME && guarded && !clang_first)
        ask_clang(trial);
    trial->confirming &= trial->verdict == VERDICT_SAME;
    if (trial->confirming)
        ask_for_confirmation(trial);
    trial->seconds = clock_now() - trial->started;
}

static void remember(const struct probe_record *probe, void *verdicts)
{
    struct cached cached = { VERDICT_SAME, probe->clang_errors };
    while (cached.verdict < VERDICT_TIMEOUT &&
           strcmp(verdict_names[cached.verdict], probe->verdict) != 0)
        cached.verdict++;
    if (cached.verdict < VERDICT_TIMEOUT)
        g_hash_table_insert(verdicts, g_strdup(probe->key), copy_of(&cached, sizeof cached));
}

void trials_open(struct engine *engine)
{
    engine->pool = pool_new(engine->setup.workers, work);
    engine->verdicts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    engine->prefix_hashes = g_array_new(FALSE, FALSE, sizeof(XXH64_hash_t));
    store_each_probe(engine->setup.store, remember, engine->verdicts);
}

void trials_close(struct engine *engine)
{
    pool_free(engine->pool);
    g_hash_table_unref(engine->verdicts);
    g_array_unref(engine->prefix_hashes);
}

/* The hashes of whole blocks are chained and kept, so that a key costs only the draft's tail. */
static void make_key(struct engine *engine, struct trial *trial)
{
    const struct draft *draft = &trial->draft;
    const char *text = bytes_text(draft->base), *name = engine->runner->name;
    GArray *hashes = engine->prefix_hashes;
    size_t blocks = draft->shared / HASH_BLOCK;
    while (hashes->len <= blocks) {
        size_t done = hashes->len;
        XXH64_hash_t hash =
            done == 0 ? 0
                      : XXH3_64bits_withSeed(text + (done - 1) * HASH_BLOCK, HASH_BLOCK,
                                             g_array_index(hashes, XXH64_hash_t, done - 1));
        g_array_append_val(hashes, hash);
    }
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset_withSeed(state, g_array_index(hashes, XXH64_hash_t, blocks));
    XXH3_128bits_update(state, name, strlen(name) + 1);
    XXH3_128bits_update(state, text + blocks * HASH_BLOCK, draft->shared % HASH_BLOCK);
    XXH3_128bits_update(state, draft->tail->str, draft->tail->len);
    XXH128_hash_t key = XXH3_128bits_digest(state);
    XXH3_freeState(state);
    g_snprintf(trial->key, sizeof trial->key,
               "%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", key.high64, key.low64);
}

static bool answer_from_cache(const struct engine *engine, struct trial *trial)
{
    const struct cached *cached = g_hash_table_lookup(engine->verdicts, trial->key);
    if (!cached || trial->edits->len == 0 || (trial->options & TRIAL_EXPLAINED))
        return false;
    /* What Clang allows depends on the state, so its verdicts are reused only where they cannot
     * have changed. */
    bool guarded = trial->allowed.known;
    if (cached->verdict == VERDICT_SAME && guarded && cached->clang_errors != 0)
        return false;
    if (cached->verdict == VERDICT_INVALID &&
        !(guarded && cached->clang_errors > trial->allowed.errors))
        return false;
    trial->opinion.known = cached->clang_errors == 0;
    trial->verdict = cached->verdict;
    return true;
}

struct trial *trial_start(struct engine *engine, const char *reducer, GArray *edits, void *data,
                          unsigned options)
{
    struct trial *trial = g_new(struct trial, 1);
    *trial = (struct trial){ .reducer = reducer,
                             .edits = edits,
                             .draft = draft_make(engine->state.text, edits),
                             .step = engine->state.step,
                             .data = data,
                             .engine = engine,
                             .options = options };
    bool guarded =
        !(options & TRIAL_UNGUARDED) && clang_affordable(engine, draft_size(&trial->draft));
    if (guarded) {
        trial->allowed = engine->opinion;
        engine->error_kinds |= engine->opinion.kinds;
        trial->allowed.kinds = engine->error_kinds;
    }
    trial->limit = probe_limit(engine) * (options & TRIAL_PATIENT ? PATIENCE : 1);
    trial->confirming = engine->runner->confirm && clock_now() >= engine->next_confirmation;
    trial->cancel = engine->misled;
    make_key(engine, trial);
    engine->progress.reducer = reducer;
    g_queue_push_tail(&engine->under_way, trial);
    trial->done = trial->cached = engine->misled || answer_from_cache(engine, trial);
    if (!trial->done)
        pool_submit(engine->pool, trial);
    return trial;
}

static void record(struct engine *engine, const struct trial *trial)
{
    struct store *store = engine->setup.store;
    struct probe_record probe = { trial->step,
                                  trial->reducer,
                                  trial->edits,
                                  trial->key,
                                  verdict_names[trial->verdict],
                                  trial->opinion.known ? trial->opinion.errors : -1,
                                  trial->started - engine->epoch,
                                  trial->seconds };
    int64_t id = store_add_probe(store, &probe);
    remember(&probe, engine->verdicts);
    engine->progress.probes++;
    engine->misled |= trial->refuted;
    if (trial->confirming && trial->verdict != VERDICT_CANCELLED)
        engine->next_confirmation = clock_now() + CONFIRMATION_GAP * trial->seconds;
    else if (trial->verdict == VERDICT_SAME)
        engine->slowest_success = MAX(trial->seconds, engine->slowest_success * 0.8);
    if (trial->verdict == VERDICT_OTHER &&
        trial->outcome->error_count <= engine->setup.predicate->failure->error_count) {
        g_autofree char *key = outcome_key(trial->outcome);
        g_autofree char *own_key = outcome_key(engine->setup.predicate->failure);
        g_autoptr(json_t) identity = outcome_to_json(trial->outcome);
        if (strcmp(key, own_key) != 0)
            store_add_sighting(store, key, identity, id);
    }
    if (trial->outcome && trial->outcome->kind == OUTCOME_ENVIRONMENT)
        die("%s keeps failing for a reason that is not in the code: %s\nThe same command goes on "
            "from here once "
            "that is mended.",
            trial->outcome->tool, trial->outcome->message);
}

static void report_progress(struct engine *engine)
{
    engine->progress.tokens = open_tokens(engine);
    engine->progress.seconds = clock_now() - engine->epoch;
    if (engine->setup.report)
        engine->setup.report(&engine->progress);
}

struct trial *trial_wait(struct engine *engine)
{
    struct trial *trial = g_queue_pop_head(&engine->under_way);
    if (!trial)
        return NULL;
    while (!trial->done) {
        struct trial *ended = pool_wait(engine->pool, 0.2);
        if (ended)
            ended->done = true;
        report_progress(engine);
    }
    if (trial->cancel)
        trial->verdict = VERDICT_CANCELLED;
    if (!trial->cached)
        record(engine, trial);
    return trial;
}

static struct size size_after(const struct state *state, const struct trial *trial, GBytes *text)
{
    size_t removed = 0;
    for (guint i = 0; i < trial->edits->len; i++)
        removed += edits_at(trial->edits, i)->end - edits_at(trial->edits, i)->start;
    if (trial->edits->len > 20 || removed > g_bytes_get_size(text) ||
        g_bytes_get_size(text) < HASH_BLOCK)
        return normal_size(bytes_text(text), 0, g_bytes_get_size(text));
    /* An edit may start inside a token, and a line does not. */
    const char *line = memrchr(bytes_text(text), '\n', trial->draft.shared);
    size_t from = line ? (size_t)(line - bytes_text(text)) : 0;
    struct size before = normal_size(bytes_text(state->text), from, g_bytes_get_size(state->text));
    struct size after = normal_size(bytes_text(text), from, g_bytes_get_size(text));
    return (struct size){ state->size.tokens - before.tokens + after.tokens,
                          state->size.cost - before.cost + after.cost };
}

void state_advance(struct engine *engine, GBytes *text, struct size size, int64_t parent,
                   const char *reducer, const GArray *edits)
{
    struct state *state = &engine->state;
    size_t kept_blocks = common_prefix(state->text, text) / HASH_BLOCK;
    g_array_set_size(engine->prefix_hashes,
                     (guint)MIN(engine->prefix_hashes->len, kept_blocks + 1));
    if (engine->anchor != SIZE_MAX && text != state->text)
        engine->anchor = edits ? edits_trace_forward(edits, engine->anchor) : SIZE_MAX;
    g_bytes_unref(state->text);
    state->text = text;
    state->size = size;
    state->step = store_add_step(engine->setup.store,
                                 &(struct step_record){ .parent = parent,
                                                        .reducer = reducer,
                                                        .edits = edits,
                                                        .settings = &state->settings,
                                                        .tokens = size.tokens,
                                                        .bytes = (int64_t)g_bytes_get_size(text),
                                                        .seconds = clock_now() - engine->epoch });
    if (engine->runner && engine->runner->rebase)
        engine->runner->rebase(engine->runner, text);
}

void trial_accept(struct engine *engine, const struct trial *trial)
{
    g_assert(trial->verdict == VERDICT_SAME && trial->step == engine->state.step);
    GBytes *text = draft_text(&trial->draft);
    engine->opinion = trial->opinion;
    engine->opinion.known &= engine->setup.guard;
    state_advance(engine, text, size_after(&engine->state, trial, text), trial->step,
                  trial->reducer, trial->edits);
}

void trial_free(struct trial *trial)
{
    g_array_unref(trial->edits);
    draft_release(&trial->draft);
    outcome_free(trial->outcome);
    g_free(trial);
}
