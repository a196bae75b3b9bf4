/* A job's life, and its record in the database. */
#include "job/work.h"

#include "base/files.h"
#include "base/json.h"
#include "base/machine.h"
#include "base/message.h"
#include "base/stop.h"
#include "base/text.h"
#include "syntax/sections.h"

#include <math.h>

#define DEFAULT_MEMORY (8192 * MEGABYTE)
#define LEAST_MEMORY (2048 * MEGABYTE)

enum { DEFAULT_TIMEOUT = 300, MOST_REPEATS = 30, MEMORY_PER_INPUT_BYTE = 40 };

/* The variables that a compiler needs, and so the only ones that are stored. */
static const char *const stored_variables[] = {
    "PATH",         "LD_LIBRARY_PATH", "CPATH",         "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH",
    "LIBRARY_PATH", "GCC_EXEC_PREFIX", "COMPILER_PATH", "NVVMIR_LIBRARY_DIR"
};

void options_release(struct options *o)
{
    char *strings[] = { o->signature, o->folder, o->database, o->nvcc, o->good_flags,
                        o->good_nvcc, o->good,   o->run,      o->test };
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        g_free(strings[i]);
    g_strfreev(o->toolkits);
}

void job_init(struct job *job, const struct options *options)
{
    *job = (struct job){ .options = *options, .started = clock_now() };
    /* In whole powers of two, so that it seldom differs between a run and its resumption. */
    size_t fitting = DEFAULT_MEMORY;
    while (fitting > LEAST_MEMORY && fitting > machine_free_memory())
        fitting /= 2;
    job->toolchain.memory = options->memory ? options->memory : fitting;
    job->toolchain.timeout = options->timeout > 0 ? options->timeout : DEFAULT_TIMEOUT;
    job->route = options->no_snapshots ? ROUTE_REPLAY : ROUTE_SNAPSHOTS;
    recipe_init(&job->recipe);
}

void job_release(struct job *job)
{
    engine_free(job->engine);
    store_close(job->store);
    objects_free(job->objects);
    if (job->command)
        command_free(job->command);
    if (job->public_words)
        g_hash_table_unref(job->public_words);
    g_free((char *)job->toolchain.nvcc);
    g_strfreev(job->toolchain.environment);
    g_free(job->name);
    g_free(job->kernel);
    g_free(job->version);
    g_free(job->host_version);
    outcome_free(job->wanted);
    pipeline_free(job->pipeline);
    unit_release(&job->unit);
    recipe_release(&job->recipe);
}

void result_release(struct result *result)
{
    g_clear_pointer(&result->bundle, bundle_free);
    g_clear_pointer(&result->failure, outcome_free);
}

void job_set_flags(struct job *job, const GPtrArray *flags)
{
    GPtrArray *copy = strings_copy(flags);
    g_ptr_array_unref(job->recipe.build.flags);
    job->recipe.build.flags = copy;
    struct settings settings = { "", copy, job->recipe.control.flags, job->recipe.includes };
    g_auto(Settings) own = settings_new();
    settings_replace(&own.flags, strings_copy(settings.flags));
    if (job->engine)
        engine_change_settings(job->engine, &own);
}

GHashTable *job_public_words(struct job *job)
{
    if (job->public_words)
        return job->public_words;
    job->public_words = origins_library_words(job->unit.origins, job->unit.text);
    /* Files that keep their #include lines hold no library's text. */
    bool includes = job->recipe.build.is_nvcc && !job_has_prelude(job);
    g_autofree char *context = includes ? library_context(job, job->recipe.build.flags) : NULL;
    struct lexer lexer =
        lexer_for_source(context ? context : "", context ? strlen(context) : 0, DIALECT_CXX);
    for (const struct word *word; (word = lexer_next(&lexer));)
        if (word->kind == WORD_NAME)
            g_hash_table_add(job->public_words, (void *)word);
    return job->public_words;
}

bool job_has_prelude(const struct job *job)
{
    return g_str_has_prefix(bytes_text(job->unit.text), "\n" BOUNDARY_MARK SECTION_PRELUDE);
}

int job_repeats(const struct job *job)
{
    if (job->failures == job->runs)
        return 1;
    return CLAMP((int)ceil(log(0.05) / log(1 - (double)job->failures / job->runs)), 2,
                 MOST_REPEATS);
}

static int workers_for(const struct job *job)
{
    if (job->options.workers > 0)
        return job->options.workers;
    size_t each = 256 * MEGABYTE + MEMORY_PER_INPUT_BYTE * g_bytes_get_size(job->unit.text) /
                                       (job->route == ROUTE_SNAPSHOTS ? 4 : 1);
    if (job->wanted->kind == OUTCOME_MEMORY && job->route == ROUTE_COLD)
        each = job->toolchain.memory;
    return (int)CLAMP(machine_free_memory() / 2 / each, 1, (size_t)machine_cores());
}

static void start_engine(struct job *job)
{
    job->options.workers = workers_for(job);
    job->predicate = predicate_for(job->wanted, job->failures, job->runs);
    job->engine =
        engine_new(&(struct engine_setup){ job->store, &job->predicate, job->options.workers,
                                           !job->options.allow_invalid, job->options.report });
    g_autoptr(GPtrArray) flags = strings_copy(engine_state(job->engine)->settings.flags);
    job_set_flags(job, flags);
}

/* All that decides verdicts, but for the text and the failure. */
static json_t *deciding_setup(const struct job *job)
{
    const struct options *options = &job->options;
    g_autoptr(GBytes) script = job->recipe.script ? file_read(job->recipe.script) : NULL;
    g_autofree char *script_hash =
        script ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, script) : NULL;
    return json_pack(
        "{so so so so so so sb sb sb sb sf sI}", "recipe", recipe_to_json(&job->recipe), "flags",
        json_from_strings(job->command ? job->command->flags : NULL), "nvcc",
        json_text(job->toolchain.nvcc), "version", json_text(job->version), "host_version",
        json_text(job->host_version), "script_hash", json_text(script_hash), "device", job->device,
        "keep_names", options->keep_names, "keep_includes", options->keep_includes, "allow_invalid",
        options->allow_invalid, "timeout", job->toolchain.timeout, "asked_memory",
        (json_int_t)options->memory);
}

static char *fingerprint_of(const struct job *job, const json_t *setup)
{
    g_autofree char *decides = json_format(setup, false);
    bool runaway = outcome_is_runaway(job->wanted);
    g_autofree char *identity = runaway ? g_strdup(job->wanted->tool) : outcome_key(job->wanted);
    g_autofree char *text = bytes_hash(job->unit.text);
    g_autofree char *all = g_strconcat(decides, identity, text, NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
}

static void add_circumstances(const struct job *job, json_t *setup)
{
    json_t *environment = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(stored_variables); i++)
        if (g_environ_getenv(job->toolchain.environment, stored_variables[i]))
            json_set_text(environment, stored_variables[i],
                          g_environ_getenv(job->toolchain.environment, stored_variables[i]));
    json_object_update_new(
        setup, json_pack("{so so so sI si si sf}", "environment", environment, "directory",
                         json_text(job->command ? job->command->directory : NULL), "arguments",
                         json_from_strings(job->command ? job->command->arguments : NULL), "memory",
                         (json_int_t)job->toolchain.memory, "runs", job->runs, "failures",
                         job->failures, "seconds", job->seconds));
}

void job_begin(struct job *job)
{
    g_autoptr(json_t) setup = deciding_setup(job);
    g_autofree char *fingerprint = fingerprint_of(job, setup);
    add_circumstances(job, setup);
    g_autoptr(json_t) identity = outcome_to_json(job->wanted);
    g_autoptr(GBytes) origins = origins_encode(job->unit.origins);
    struct reduction_record record = { 0,        fingerprint,    job->name, setup,
                                       identity, job->unit.text, origins };
    g_auto(Settings) settings = settings_new();
    strings_extend(settings.flags, job->recipe.build.flags);
    size_t size = g_bytes_get_size(job->unit.text);
    bool is_new = store_begin(job->store, &record);
    if (is_new)
        store_add_step(job->store,
                       &(struct step_record){
                           .reducer = "source",
                           .settings = &settings,
                           .bytes = (int64_t)size,
                           .tokens = normal_size(bytes_text(job->unit.text), 0, size).tokens,
                           .seconds = clock_now() - job->started });
    start_engine(job);
    if (!is_new)
        say("resuming at step %" G_GINT64_FORMAT ", with %" G_GINT64_FORMAT " tokens",
            engine_state(job->engine)->step, engine_state(job->engine)->size.tokens);
}

void job_load(struct job *job, int64_t reduction)
{
    struct reduction_record record = store_load(job->store, reduction);
    const json_t *setup = record.setup;
    job->name = g_strdup(record.name);
    job->wanted = outcome_from_json(record.identity);
    job->unit = (struct unit){ g_bytes_ref(record.source), origins_decode(record.origins), NULL };
    recipe_release(&job->recipe);
    recipe_from_json(&job->recipe, json_object_get(setup, "recipe"));
    job->toolchain = (struct toolchain){ g_strdup(json_get_text(setup, "nvcc")),
                                         environment_for_tools(g_get_environ()),
                                         json_get_number(setup, "timeout"),
                                         (size_t)json_get_number(setup, "memory") };
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(setup, "environment"), name, value)
        job->toolchain.environment =
        g_environ_setenv(job->toolchain.environment, name, json_string_value(value), TRUE);
    job->version = g_strdup(json_get_text(setup, "version"));
    job->host_version = g_strdup(json_get_text(setup, "host_version"));
    job->device = json_get_flag(setup, "device");
    job->options.keep_names = json_get_flag(setup, "keep_names");
    job->options.keep_includes = json_get_flag(setup, "keep_includes");
    job->options.allow_invalid = json_get_flag(setup, "allow_invalid");
    job->runs = (int)json_get_number(setup, "runs");
    job->failures = (int)json_get_number(setup, "failures");
    job->seconds = json_get_number(setup, "seconds");
    reduction_record_release(&record);
    start_engine(job);
}
