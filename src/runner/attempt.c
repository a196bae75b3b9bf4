/* Carries out a recipe. */
#include "runner/recipe.h"

#include "base/files.h"
#include "base/text.h"
#include "compiler/nvcc/flags.h"
#include "predicate/signature.h"

#include <stdio.h>
#include <string.h>

/* A program that is run may map a GPU's address space, so it gets no cap on that; its time is
 * capped. */
#define NO_MEMORY_CAP 0

struct objects {
    char *folder;
};

struct objects *objects_new(void)
{
    struct objects *objects = g_new(struct objects, 1);
    objects->folder = scratch_folder();
    return objects;
}

void objects_free(struct objects *objects)
{
    if (!objects)
        return;
    folder_remove(objects->folder);
    g_free(objects->folder);
    g_free(objects);
}

static struct run run_in(const struct attempt *attempt, const GPtrArray *command,
                         char **environment, const char *folder, size_t memory)
{
    struct patience whole = { .seconds = attempt->toolchain->timeout };
    return process_run(&(struct launch){ command, environment, folder, memory, 0 },
                       attempt->patience ? attempt->patience : &whole);
}

static char **private_environment(const struct attempt *attempt, const char *folder)
{
    g_autofree char *temporary = g_build_filename(folder, ".tmp", NULL);
    folder_make(temporary, 0700);
    return g_environ_setenv(g_strdupv(attempt->toolchain->environment), "TMPDIR", temporary, TRUE);
}

static struct outcome *with_output(struct outcome *failure, struct run *run)
{
    g_free(failure->output);
    failure->output = g_utf8_make_valid(run->output->str, -1);
    if (run->ending != ENDED)
        failure->kind = run->ending == CANCELLED ? OUTCOME_CANCELLED : OUTCOME_HANG;
    else if (run->status == 128 + SIGKILL)
        failure->kind = OUTCOME_ENVIRONMENT;
    run_release(run);
    return failure;
}

static struct outcome *run_script(const struct attempt *attempt, const char *folder)
{
    g_autoptr(GPtrArray) command = strings_new();
    strings_add(command, attempt->recipe->script);
    g_auto(GStrv) environment = private_environment(attempt, folder);
    struct run run = run_in(attempt, command, environment, folder, attempt->toolchain->memory);
    return with_output(
        outcome_new(run.status == 0 ? OUTCOME_SCRIPT : OUTCOME_SUCCESS, "script", ""), &run);
}

/* Warnings of undefined behaviour count among the errors of a program that fails when run, so that
 * no candidate may add one. */
static void note_hazards(struct outcome *failure, const char *build_output)
{
    static const char *const hazards[][2] = {
        { "a missing return",
          "warning.*(missing return statement|should return a value|\\[-Wreturn-type\\])" },
        { "an uninitialized use",
          "warning.*(is used before its value is set|-W(maybe-)?uninitialized\\])" },
    };
    for (size_t i = 0; failure->kind == OUTCOME_RUN && i < G_N_ELEMENTS(hazards); i++)
        if (text_matches(build_output, hazards[i][1]))
            strings_add(failure->errors, hazards[i][0]);
}

/* A program is known by its status, and by the signature or else its last line of output. */
struct outcome *recipe_run_program(const struct attempt *attempt, const char *folder,
                                   const char *build_output)
{
    const struct recipe *recipe = attempt->recipe;
    g_autoptr(GPtrArray) command = strings_new();
    if (recipe->sanitizer && attempt->invocation == &recipe->control) {
        g_autoptr(GPtrArray) options =
            strings_from_shell("--error-exitcode 99 --target-processes all --require-cuda-init no");
        strings_add(command, recipe->sanitizer);
        strings_extend(command, options);
    }
    strings_add(command, "/bin/sh");
    strings_add(command, "-c");
    strings_add(command, recipe->run);
    g_auto(GStrv) environment = private_environment(attempt, folder);
    struct run run = run_in(attempt, command, environment, folder, NO_MEMORY_CAP);
    bool signed_off =
        recipe->signature && signature_matches_text(recipe->signature, run.output->str);
    g_autofree char *last =
        recipe->signature ? NULL : text_capture(run.output->str, "^(.*\\S)\\s*\\z");
    g_autofree char *message = text_replace(last         ? last
                                            : signed_off ? "the output matches the signature"
                                                         : "",
                                            "0x[0-9a-f]+|\\d+", "N");
    struct outcome *failure =
        outcome_new(run.status || signed_off ? OUTCOME_RUN : OUTCOME_SUCCESS, "program", message);
    failure->number = run.status;
    note_hazards(with_output(failure, &run), build_output);
    return failure;
}

static struct outcome *compile(const struct attempt *attempt, const GPtrArray *arguments,
                               const char *folder)
{
    const struct invocation *invocation = attempt->invocation;
    struct toolchain toolchain = *attempt->toolchain;
    toolchain.nvcc = invocation->program;
    if (invocation->is_nvcc)
        return toolchain_run(&toolchain, arguments, folder, attempt->patience, NULL);
    g_autoptr(GPtrArray) command = strings_copy(arguments);
    g_ptr_array_insert(command, 0, g_strdup(invocation->program));
    g_auto(GStrv) environment =
        watched_environment(toolchain.environment, folder, WHOLE_RUN_SPIN_MS);
    g_autofree char *tool = g_path_get_basename(invocation->program);
    struct run run = run_in(attempt, command, environment, folder, toolchain.memory);
    struct outcome *failure = outcome_read(&run, tool);
    run_release(&run);
    return failure;
}

static void hash_with_includes(GChecksum *hash, const struct bundle *bundle, int index, bool *seen)
{
    const char *text = strings_at(bundle->texts, (guint)index);
    seen[index] = true;
    g_checksum_update(hash, (const guchar *)text, (gssize)strlen(text) + 1);
    for (guint i = 0; i < bundle->names->len; i++)
        if (!seen[i] && strstr(text, strings_at(bundle->names, i)))
            hash_with_includes(hash, bundle, (int)i, seen);
}

/* Returns the object's path, and sets `*failure` if it had to be compiled and could not be. What
 * the compiler said is kept beside the object, and added to `said`. */
static char *object_for(const struct attempt *attempt, const struct bundle *bundle, int index,
                        const char *folder, GString *said, struct outcome **failure)
{
    g_autoptr(GPtrArray) arguments =
        flags_without(attempt->invocation->flags, FLAG_MODE | FLAG_OUTPUT);
    strings_add(arguments, flags_ask_relocatable(attempt->invocation->flags) ? "-dc" : "-c");
    strings_add(arguments, strings_at(bundle->names, (guint)index));
    g_autofree char *line = strings_to_shell(arguments);
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree bool *seen = g_new0(bool, bundle->names->len);
    g_checksum_update(hash, (const guchar *)attempt->invocation->program, -1);
    g_checksum_update(hash, (const guchar *)line, -1);
    hash_with_includes(hash, bundle, index, seen);
    char *object =
        g_strdup_printf("%s/%s.o", attempt->objects->folder, g_checksum_get_string(hash));
    g_autofree char *log = g_strconcat(object, ".log", NULL), *before = NULL;
    if (file_exists(object) && g_file_get_contents(log, &before, NULL, NULL)) {
        g_string_append(said, before);
        return object;
    }
    g_autofree char *fresh = g_build_filename(folder, "fresh.o", NULL);
    strings_addf(arguments, "-o=%s", fresh);
    *failure = compile(attempt, arguments, folder);
    g_string_append(said, (*failure)->output);
    if ((*failure)->kind == OUTCOME_SUCCESS &&
        g_file_set_contents(log, (*failure)->output, -1, NULL) && rename(fresh, object) == 0)
        g_clear_pointer(failure, outcome_free);
    return object;
}

static struct outcome *build(const struct attempt *attempt, const struct bundle *bundle,
                             const char *folder, GString *said)
{
    g_autoptr(GPtrArray) given = invocation_arguments(attempt->invocation, bundle);
    if (!attempt->objects || !attempt->invocation->is_nvcc)
        return compile(attempt, given, folder);
    g_autoptr(GPtrArray) arguments = flags_without(given, FLAG_LANGUAGE);
    struct outcome *failure = NULL;
    for (guint i = 0; i < arguments->len && !failure; i++) {
        g_autofree char *argument = arguments->pdata[i];
        int index = strings_find(bundle->names, argument);
        arguments->pdata[i] = index < 0
                                  ? g_strdup(argument)
                                  : object_for(attempt, bundle, index, folder, said, &failure);
    }
    return failure ? failure : compile(attempt, arguments, folder);
}

struct outcome *recipe_attempt(const struct attempt *attempt, const struct bundle *bundle)
{
    g_autofree char *folder = scratch_folder();
    bundle_write(bundle, folder);
    g_autoptr(GString) said = g_string_new(NULL);
    struct outcome *failure = attempt->recipe->script ? run_script(attempt, folder)
                                                      : build(attempt, bundle, folder, said);
    if (failure->kind == OUTCOME_SUCCESS && attempt->recipe->run) {
        g_string_append(said, failure->output);
        outcome_free(failure);
        failure = recipe_run_program(attempt, folder, said->str);
    }
    folder_remove(folder);
    return failure;
}
