/* Finds toolkits and their tools, and tries the result on other releases. */
#include "job/work.h"

#include "base/files.h"
#include "base/json.h"
#include "base/message.h"
#include "base/stop.h"
#include "base/text.h"

#include <glob.h>

static const char usual_places[] = "{/usr/local/cuda*,/opt/cuda*,/opt/nvidia/hpc_sdk/*/*/cuda/*,/"
                                   "usr/lib/nvidia-cuda-toolkit}/bin/nvcc";

char *toolkit_nvcc(const char *path)
{
    g_autofree char *in_root = g_build_filename(path, "bin", "nvcc", NULL);
    g_autofree char *in_bin = g_build_filename(path, "nvcc", NULL);
    const char *guesses[] = { path, in_root, in_bin };
    for (size_t i = 0; i < G_N_ELEMENTS(guesses); i++) {
        char *found = process_find(guesses[i], NULL, NULL);
        if (found)
            return found;
    }
    die("there is no nvcc at %s.", path);
}

static char *beside(const char *program, const char *relative)
{
    g_autofree char *real = program ? realpath(program, NULL) : NULL;
    g_autofree char *folder = real ? g_path_get_dirname(real) : NULL;
    return folder ? process_find(relative, NULL, folder) : NULL;
}

char *toolkit_tool(struct job *job, const char *program)
{
    char ***environment = &job->toolchain.environment;
    g_autofree char *nvcc =
        process_find(job->options.nvcc ? job->options.nvcc : "nvcc", *environment, NULL);
    char *tool = process_find(program, *environment, job->command->directory);
    if (!tool && nvcc && (!strchr(program, '/') || *program == '$')) /* as in $CICC_PATH/cicc */
        tool = toolchain_program(&(struct toolchain){ .nvcc = nvcc, .environment = *environment },
                                 command_direct_tool(job->command));
    if (!tool)
        die("cannot find %s.", program);
    char *own = beside(tool, g_str_has_suffix(tool, "cicc") ? "../../bin/nvcc" : "./nvcc");
    job->toolchain.nvcc = own ? own : g_strdup(tool);
    job->version = toolchain_version(&job->toolchain);
    g_autofree char *libdevice = path_absolute("../../libdevice", tool);
    if (file_exists(libdevice))
        *environment = g_environ_setenv(*environment, "NVVMIR_LIBRARY_DIR", libdevice, FALSE);
    return tool;
}

/* "VERSION PATH" for each release, oldest first, the job's own among them. */
static GPtrArray *list_toolkits(const struct job *job)
{
    g_autoptr(GPtrArray) paths = strings_new();
    for (char **given = job->options.toolkits; given && *given; given++)
        g_ptr_array_add(paths, toolkit_nvcc(*given));
    glob_t found;
    if (glob(usual_places, GLOB_BRACE, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            strings_add(paths, found.gl_pathv[i]);
    globfree(&found);
    g_autoptr(GHashTable) versions = string_set_new();
    g_hash_table_add(versions, g_strdup(job->version));
    GPtrArray *toolkits = strings_new();
    strings_addf(toolkits, "%s %s", job->version, job->toolchain.nvcc);
    for (guint i = 0; i < paths->len; i++) {
        struct toolchain other = job->toolchain;
        other.nvcc = strings_at(paths, i);
        g_autofree char *version = toolchain_version(&other);
        if (version && g_hash_table_add(versions, g_strdup(version)))
            strings_addf(toolkits, "%s %s", version, other.nvcc);
    }
    strings_sort(toolkits);
    return toolkits;
}

/* Frames and line numbers change with every release, so only a message can show that it is the
 * same. */
static const char *compare(const struct outcome *wanted, const struct outcome *found)
{
    if (found->kind == OUTCOME_SUCCESS)
        return "passes";
    if (found->kind >= OUTCOME_ENVIRONMENT)
        return "could not be run";
    g_autofree char *mine = text_replace(wanted->message, "line \\d+", "");
    g_autofree char *theirs = text_replace(found->message, "line \\d+", "");
    bool same_tool = strcmp(wanted->tool, found->tool) == 0;
    if (same_tool && wanted->kind == found->kind && wanted->number == found->number &&
        strcmp(mine, theirs) == 0)
        return "fails in the same way";
    return same_tool && outcome_is_crash(wanted) && outcome_is_crash(found)
               ? "crashes otherwise, possibly the same bug"
               : "fails otherwise";
}

struct comparison {
    const struct job *job;
    const struct result *result;
    const GPtrArray *toolkits;
};

static json_t *try_toolkit(const void *data, guint index)
{
    const struct comparison *comparison = data;
    const struct job *job = comparison->job;
    g_auto(GStrv) parts = g_strsplit(strings_at(comparison->toolkits, index), " ", 2);
    struct invocation build = job->recipe.build;
    build.program = parts[1];
    g_autoptr(Outcome) failure =
        strcmp(parts[0], job->version) == 0
            ? NULL
            : recipe_attempt(&(struct attempt){ &job->toolchain, &job->recipe, &build, NULL, NULL },
                             comparison->result->bundle);
    json_t *row = json_pack("{ss ss}", "version", parts[0], "verdict",
                            compare(job->wanted, failure ? failure : job->wanted));
    if (failure && outcome_is_crash(failure))
        json_object_set_new(row, "failure", json_take_text(outcome_title(failure)));
    if (failure && failure->kind == OUTCOME_SUCCESS && job->command) {
        g_autoptr(Outcome) original = run_original(job, parts[1], NULL, NULL);
        json_object_set_new(row, "original_passes",
                            json_boolean(original->kind == OUTCOME_SUCCESS));
    }
    return row;
}

static bool verdict_is(const json_t *rows, size_t index, const char *start)
{
    return g_str_has_prefix(json_get_text(json_array_get(rows, index), "verdict"), start);
}

static char *release_of(const json_t *rows, size_t index)
{
    return text_capture(json_get_text(json_array_get(rows, index), "version"), "(\\d+\\.\\d+)");
}

static void tell_history(json_t *report, const json_t *rows, size_t own)
{
    size_t first = own;
    while (first > 0 && (verdict_is(rows, first - 1, "fails in the same") ||
                         verdict_is(rows, first - 1, "crashes")))
        first--;
    if (first > 0 && verdict_is(rows, first - 1, "passes"))
        json_object_set_new(report, "regression_since", json_take_text(release_of(rows, first)));
    for (size_t i = own + 1; i < json_array_size(rows); i++)
        if (json_get_flag(json_array_get(rows, i), "original_passes")) {
            json_object_set_new(report, "fixed_in", json_take_text(release_of(rows, i)));
            return;
        }
}

void compare_toolkits(struct job *job, const struct result *result, json_t *report, GString *advice)
{
    if (!job->recipe.build.is_nvcc)
        return;
    g_autoptr(GPtrArray) toolkits = list_toolkits(job);
    json_t *rows =
        job_map(job, toolkits->len, try_toolkit, &(struct comparison){ job, result, toolkits });
    for (guint i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (strcmp(json_get_text(row, "version"), job->version) == 0)
            tell_history(report, rows, i);
        if (json_get_flag(row, "original_passes"))
            g_string_append_printf(advice, "Workaround: your command succeeds with nvcc %s (%s).\n",
                                   json_get_text(row, "version"),
                                   strchr(strings_at(toolkits, i), ' ') + 1);
    }
    json_object_set_new(report, "toolkits", rows);
}
