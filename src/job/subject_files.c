/* What is reduced otherwise: the files as they are written. */
#include "job/subject.h"

#include "base/files.h"
#include "base/message.h"
#include "base/text.h"
#include "compiler/nvcc/flags.h"
#include "source/sources.h"
#include "syntax/sections.h"

#include <unistd.h>

/* The rule that nvcc -MM gives, or NULL. It goes to a file, apart from nvcc's warnings. */
static char *dependency_rule(const struct job *job, const char *input)
{
    if (text_matches(input, "[\"$`,]"))
        return NULL;
    g_autofree char *folder = scratch_folder();
    g_autofree char *path = g_build_filename(folder, "rule", NULL);
    g_autoptr(GPtrArray) arguments = flags_without(job->command->flags, FLAG_MODE | FLAG_TARGET);
    g_ptr_array_insert(arguments, 0, g_strdup(job->toolchain.nvcc));
    strings_add(arguments, "-MM");
    strings_addf(arguments, "-o=%s", path);
    strings_add(arguments, input);
    g_autofree char *said =
        process_ask(arguments, job->toolchain.environment, job->command->directory);
    char *rule = NULL;
    if (said)
        g_file_get_contents(path, &rule, NULL, NULL);
    folder_remove(folder);
    return rule;
}

/* The user's own headers: those that the preprocessor lists outside the system's and the toolkit's
 * folders. */
static void add_headers(const struct job *job, const char *input, GPtrArray *paths)
{
    const struct command *command = job->command;
    g_autofree char *rule = dependency_rule(job, input);
    g_autofree char *list = text_replace(rule ? rule : "", "\\A.*? : |\\\\\\n", " ");
    g_autoptr(GPtrArray) named = strings_from_shell(list);
    for (guint i = named ? named->len : 0;
         i-- > 1;) { /* a header comes before those that include it */
        g_autofree char *path = path_absolute(strings_at(named, i), command->directory);
        if (!strstr(strings_at(named, i), "/bin/../") && file_exists(path) &&
            strings_find(paths, path) < 0)
            strings_add(paths, path);
    }
}

GPtrArray *files_read(const struct job *job)
{
    GPtrArray *paths = strings_new();
    strings_add(paths, job->toolchain.nvcc);
    for (guint i = 0; !command_direct_tool(job->command) && i < job->command->inputs->len; i++) {
        const char *input = strings_at(job->command->inputs, i);
        g_ptr_array_add(paths, path_absolute(input, job->command->directory));
        if (command_compiles(job->command, input))
            add_headers(job, input, paths);
    }
    return paths;
}

/* A command's inputs under their new names. */
static GPtrArray *renamed_inputs(const struct command *command, const GPtrArray *paths,
                                 const GPtrArray *names)
{
    GPtrArray *inputs = strings_new();
    for (guint i = 0; i < command->inputs->len; i++) {
        g_autofree char *path = path_absolute(strings_at(command->inputs, i), command->directory);
        int index = strings_find(paths, path);
        strings_add(inputs, index < 0 ? path : strings_at(names, (guint)index));
    }
    return inputs;
}

static GPtrArray *files_flags(const struct job *job, const struct command *command)
{
    GPtrArray *flags = strings_copy(command->flags);
    flags_make_absolute(flags, command->directory);
    if (job->recipe.run)
        strings_add(flags, "-o=" PROGRAM_NAME);
    return flags;
}

/* The words of a command that is not nvcc's, with neutral names for its outputs and without
 * `inputs`. */
static GPtrArray *foreign_flags(const struct command *command, const GPtrArray *inputs)
{
    GPtrArray *flags = strings_new();
    const char *before = "";
    for (guint i = 0; i < command->arguments->len; before = strings_at(command->arguments, i++)) {
        const char *word = strings_at(command->arguments, i);
        g_autofree char *kind = text_capture(before, "\\A--(\\w+)_(?:file|path)_name\\z");
        if (kind)
            strings_addf(flags, PROGRAM_NAME ".%s", kind);
        else if (text_matches(before, "\\A(-o|--output-file|-MF)\\z"))
            strings_add(flags, before[1] == 'M' ? PROGRAM_NAME ".d" : PROGRAM_NAME);
        else if (strings_find(inputs, word) < 0 && !text_matches(word, "\\A(-o.|--output-file=)"))
            strings_add(flags, word);
    }
    flags_make_absolute(flags, command->directory);
    return flags;
}

static void take_whole_control(struct job *job, const GPtrArray *paths, const GPtrArray *names)
{
    g_autoptr(GPtrArray) line = strings_new();
    strings_add(line, job->options.good);
    struct command *good = parse_or_die(line, job->command->directory);
    for (guint i = good->inputs->len; i-- > 0;) {
        g_autofree char *path = path_absolute(strings_at(good->inputs, i), good->directory);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_remove_index(good->inputs, i); /* the value of another compiler's option */
    }
    if (!good->compiler || good->inputs->len == 0)
        die("--good takes a whole command, with its compiler and the same sources.");
    bool is_nvcc = g_str_has_suffix(good->compiler, "nvcc");
    g_autofree char *program =
        command_find_nvcc(good, !strcmp(good->compiler, "nvcc") ? job->toolchain.nvcc : NULL);
    GPtrArray *flags = is_nvcc ? files_flags(job, good) : foreign_flags(good, good->inputs);
    if (!is_nvcc && !good->output && job->recipe.run)
        strings_add(flags, "-o" PROGRAM_NAME);
    set_invocation(&job->recipe.control, program, is_nvcc, flags,
                   renamed_inputs(good, paths, names));
    command_free(good);
}

static struct unit unit_from_lists(const GPtrArray *paths, const GPtrArray *names, bool renamed)
{
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(struct source));
    for (guint i = 0; i < paths->len; i++)
        g_array_append_vals(sources, &(struct source){ strings_at(paths, i), strings_at(names, i) },
                            1);
    return unit_from_sources(sources, renamed);
}

void take_files_subject(struct job *job)
{
    const struct command *command = job->command;
    g_autoptr(GPtrArray) paths = strings_new();
    g_autoptr(GPtrArray) sources = strings_new();
    g_autoptr(GPtrArray) names = strings_new();
    for (guint i = 0; i < command->inputs->len; i++) {
        const char *input = strings_at(command->inputs, i);
        if (!command_compiles(command, input))
            continue;
        g_ptr_array_add(sources, path_absolute(input, command->directory));
        if (!g_str_has_suffix(input, ".ptx"))
            add_headers(job, input, paths);
    }
    for (guint i = 0; i < paths->len; i++)
        strings_addf(names, "repro%u.h", sources->len + i + 1);
    /* The first CUDA source is repro.cu. */
    guint lead = 0;
    for (guint i = sources->len; i-- > 0;)
        lead = command_is_cuda(command, strings_at(sources, i)) ? i : lead;
    for (guint i = 0; i < sources->len; i++) {
        const char *path = strings_at(sources, i);
        g_ptr_array_add(names,
                        neutral_file_name(i == lead ? 0 : i + (i < lead),
                                          command_is_cuda(command, path) ? MAIN_FILE : path));
    }
    strings_extend(paths, sources);
    set_unit(job, unit_from_lists(paths, names, true));
    job->device = false;
    g_ptr_array_set_size(job->recipe.includes, 0);
    strings_extend(job->recipe.includes, job->unit.includes);
    set_invocation(&job->recipe.build, job->toolchain.nvcc, true, files_flags(job, command),
                   renamed_inputs(command, paths, names));
    if (job->options.good)
        take_whole_control(job, paths, names);
    else
        derive_control(job);
}

static bool is_direct_input(const char *word)
{
    return text_matches(word, "\\A[^-].*\\.(ptx|ii|cup)\\z");
}

void take_direct_subject(struct job *job)
{
    const struct command *command = job->command;
    const char *tool = command_direct_tool(command), *before = "";
    bool is_ptxas = !strcmp(tool, "ptxas");
    g_autoptr(GPtrArray) inputs = strings_new();
    for (guint i = 0; i < command->arguments->len; before = strings_at(command->arguments, i++))
        if (is_direct_input(strings_at(command->arguments, i)) &&
            !text_matches(before, "\\A(-o|.*_name)\\z"))
            strings_add(inputs, strings_at(command->arguments, i));
    if (inputs->len != 1)
        die("a direct %s command needs one input that ends in %s.", tool,
            is_ptxas ? ".ptx" : ".ii");
    g_autoptr(GPtrArray) paths = strings_new();
    g_autoptr(GPtrArray) names = strings_from_shell(is_ptxas ? "repro.ptx" : "repro.ii");
    g_ptr_array_add(paths, path_absolute(strings_at(inputs, 0), command->directory));
    g_autoptr(GBytes) text = file_read(strings_at(paths, 0));
    set_unit(job, is_ptxas ? unit_from_lists(paths, names, false)
                           : unit_from_preprocessed(text, strings_at(names, 0), 0, NULL));
    g_autofree char *program = toolkit_tool(job, command->compiler);
    GPtrArray *flags = foreign_flags(command, inputs);
    if (!is_ptxas && strings_find(flags, "--gen_module_id_file") < 0)
        g_ptr_array_insert(flags, 0, g_strdup("--gen_module_id_file"));
    set_invocation(&job->recipe.build, program, false, flags, strings_copy(names));
    job->name = stem_of(strings_at(paths, 0));
    job->device = !strcmp(tool, "cicc");
    job->cold_form = FORM_BARE;
}

static void add_tree(const char *name, GPtrArray *paths, GPtrArray *names, const char *suffix)
{
    g_autoptr(GPtrArray) entries =
        g_file_test(name, G_FILE_TEST_IS_DIR) ? folder_entries(name) : NULL;
    for (guint i = 0; entries && i < entries->len; i++)
        if (!g_file_test(strings_at(entries, i), G_FILE_TEST_IS_SYMLINK) ||
            !g_file_test(strings_at(entries, i), G_FILE_TEST_IS_DIR))
            add_tree(strings_at(entries, i), paths, names, suffix);
    if (entries)
        return;
    g_autofree char *here = g_get_current_dir();
    g_autofree char *path = path_absolute(name, here);
    bool below = g_str_has_prefix(path, here) && path[strlen(here)] == '/';
    const char *relative = below ? path + strlen(here) + 1 : strrchr(path, '/') + 1;
    if (strpbrk(relative, "\n\t"))
        die("%s has a line break or a tab in its name.", path);
    strings_add(paths, path);
    strings_addf(names, "%s%s", relative, suffix);
}

void take_script_subject(struct job *job, bool as_lines)
{
    const struct options *options = &job->options;
    if (options->files->len == 0 || options->words->len > 0)
        die("--test takes the files or folders to reduce, and no command.");
    g_free(job->recipe.script);
    job->recipe.script = path_absolute(options->test, NULL);
    if (access(job->recipe.script, X_OK) != 0)
        die("the test script %s is missing or not executable.", options->test);
    g_autoptr(GPtrArray) paths = strings_new();
    g_autoptr(GPtrArray) names = strings_new();
    for (guint i = 0; i < options->files->len; i++)
        add_tree(strings_at(options->files, i), paths, names, as_lines ? SECTION_AS_LINES : "");
    if (paths->len == 0)
        die("there is no file to reduce in %s.", strings_at(options->files, 0));
    set_unit(job, unit_from_lists(paths, names, false));
    if (!job->name) {
        job->name = stem_of(strings_at(options->files, 0));
        job->toolchain.environment = g_get_environ();
    }
}
