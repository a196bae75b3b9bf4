/* What is reduced: makes the unit and the recipe from the user's command. */
#include "job/work.h"

#include "base/files.h"
#include "base/message.h"
#include "base/stop.h"
#include "base/text.h"
#include "nvcc/flags.h"
#include "nvcc/sources.h"
#include "syntax/sections.h"

#include <unistd.h>

static char *stem_of(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *base = g_path_get_basename(absolute);
    return text_replace(base, "(?<=.)\\.[^.]*\\z", "");
}

static struct command *parse_or_die(const GPtrArray *words, const char *directory)
{
    g_autofree char *problem = NULL;
    struct command *command = command_parse(words, directory, &problem);
    if (!command)
        die("%s.", problem);
    if (!g_file_test(command->directory, G_FILE_TEST_IS_DIR))
        die("the command's folder %s does not exist.", command->directory);
    return command;
}

static void check_input(const struct command *command, const char *input)
{
    g_autofree char *path = g_canonicalize_filename(input, command->directory);
    g_autoptr(GError) error = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        die("%s: %s", path, file_exists(path) ? "not a file" : "no such file");
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &error);
    if (!file)
        die("%s", error->message);
    size_t size = g_mapped_file_get_length(file);
    if (!command_compiles(command, input))
        return;
    if (size > LARGEST_UNIT)
        die("%s is " TOO_LARGE, input);
    if (size >= 4 && memchr(g_mapped_file_get_contents(file), '\0', 4))
        die("%s is UTF-16 or binary, which nvcc cannot read. Save it as UTF-8.", input);
}

/* The name of the user's program is private, so it is replaced. */
static char *run_command(const struct job *job)
{
    const char *output = job->command->output ? job->command->output : "a.out";
    g_autofree char *escaped = g_regex_escape_string(output + (g_str_has_prefix(output, "./") ? 2 : 0), -1);
    g_autofree char *pattern = g_strdup_printf("(?<![^\\s'\"=;&|(])(\\./)?%s(?![^\\s'\";&|)<>])", escaped);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    if (!regex || !g_regex_match(regex, job->options.run, 0, NULL))
        die("--run must run what the command builds, %s.", output);
    return g_regex_replace_literal(regex, job->options.run, -1, 0, "./" PROGRAM_NAME, 0, NULL);
}

static bool is_direct_input(const char *word)
{
    return text_matches(word, "\\A[^-].*\\.(ptx|ii|cup)\\z");
}

void take_command(struct job *job)
{
    const struct options *options = &job->options;
    g_autofree char *here = g_get_current_dir();
    struct command *command = job->command = parse_or_die(options->words, here);
    for (guint i = 0; i < options->files->len; i++)
        if (strings_find(command->inputs, strings_at(options->files, i)) < 0)
            strings_add(command->inputs, strings_at(options->files, i));
    job->toolchain.environment = command_environment(command);
    if (command_direct_tool(command))
        return;
    const char *first = NULL, *mode = flags_last(command->flags, FLAG_MODE);
    for (guint i = 0; i < command->inputs->len; i++) {
        check_input(command, strings_at(command->inputs, i));
        first = !first && command_compiles(command, strings_at(command->inputs, i)) ? strings_at(command->inputs, i)
                                                                                    : first;
    }
    if (!first)
        die("the command names no source file to reduce. For a name that nvcc does not know, add -x cu.");
    if (!mode && !command->compiler && !options->run)
        strings_add(command->flags, g_str_has_suffix(first, ".ptx") ? "-cubin" : "-c");
    job->name = stem_of(first);
    job->toolchain.nvcc = command_find_nvcc(command, options->nvcc);
    job->version = toolchain_version(&job->toolchain);
    if (!job->version && !stop_requested())
        die("%s is not nvcc: its --version does not say so. For another compiler, use --test.",
            job->toolchain.nvcc);
    job->recipe.run = options->run ? run_command(job) : NULL;
    job->recipe.signature = options->run ? g_strdup(options->signature) : NULL;
}

static void set_invocation(struct invocation *invocation, const char *program, bool is_nvcc, GPtrArray *flags,
                           GPtrArray *inputs)
{
    g_free(invocation->program);
    g_ptr_array_unref(invocation->flags);
    g_ptr_array_unref(invocation->inputs);
    *invocation = (struct invocation){ g_strdup(program), is_nvcc, flags, inputs };
}

static void set_unit(struct job *job, struct unit unit)
{
    unit_release(&job->unit);
    job->unit = unit;
    g_clear_pointer(&job->public_words, g_hash_table_unref);
}

/* The control that is the build with another nvcc or more flags. */
static void derive_control(struct job *job)
{
    const struct options *options = &job->options;
    if (!options->good_flags && !options->good_nvcc)
        return;
    g_autoptr(GPtrArray) words = strings_from_shell(options->good_flags ? options->good_flags : "");
    if (!words)
        die("--good-flags has an unclosed quote.");
    g_ptr_array_insert(words, 0, g_strdup("nvcc"));
    struct command *more = parse_or_die(words, job->command->directory);
    g_autofree char *nvcc = options->good_nvcc ? toolkit_nvcc(options->good_nvcc) : g_strdup(job->toolchain.nvcc);
    set_invocation(&job->recipe.control, nvcc, true, flags_override(job->recipe.build.flags, more->flags),
                   strings_copy(job->recipe.build.inputs));
    command_free(more);
}

/* ---- One preprocessed unit ---- */

static const struct step *front_step(const struct job *job)
{
    const struct step *last = pipeline_last(job->pipeline);
    bool host_side = !strcmp(last->tool, "cudafe++") || !strcmp(last->tool, TOOL_HOST);
    return pipeline_back_to(job->pipeline, last, host_side ? "cudafe++" : "cicc");
}

/* Preprocesses again, with the #include lines kept. */
static GBytes *read_with_includes(const struct job *job, const char *path)
{
    for (guint i = 0; i < job->pipeline->steps->len; i++) {
        const struct step *step = job->pipeline->steps->pdata[i];
        if (g_strcmp0(step_value(step, "-o"), path) != 0)
            continue;
        g_autoptr(GPtrArray) arguments = strings_copy(step->arguments);
        strings_add(arguments, "-dI");
        g_autofree char *output = process_ask(arguments, job->toolchain.environment, job->command->directory);
        if (output)
            return file_read(path);
    }
    die("--keep-includes needs a host compiler that takes -E -dI.");
}

static char *failing_target(const struct job *job, const struct step *front)
{
    const char *virtual = step_value(front, "-arch"), *real = step_value(pipeline_last(job->pipeline), "-arch");
    if (!virtual || !g_str_has_prefix(virtual, "compute_"))
        return NULL;
    const char *number = virtual + strlen("compute_");
    if (real && g_str_has_prefix(real, "sm_") && strcmp(real + strlen("sm_"), number) != 0)
        return g_strdup_printf("-gencode=arch=%s,code=%s", virtual, real);
    return g_strdup_printf("-arch=sm_%s", number);
}

/* With `narrow`, only the failing target and phase, and no flag that names a path. */
static GPtrArray *unit_flags(const struct job *job, const struct step *front, bool narrow)
{
    const GPtrArray *given = job->command->flags;
    g_autofree char *target = narrow && job->device ? failing_target(job, front) : NULL;
    unsigned dropped = FLAG_MODE | FLAG_LANGUAGE | FLAG_LINKER | (target ? FLAG_TARGET : 0);
    GPtrArray *flags = flags_without(given, dropped | (job->options.keep_includes ? 0 : FLAG_PREPROCESSOR));
    flags_make_absolute(flags, job->command->directory);
    for (guint i = flags->len; narrow && i-- > 0;)
        if (strchr(strings_at(flags, i), '/') &&
            !(flag_role(strings_at(flags, i)) & (FLAG_HOST_COMPILER | FLAG_PREPROCESSOR)))
            g_ptr_array_remove_index(flags, i);
    if (target)
        strings_add(flags, target);
    const char *mode = flags_last(given, FLAG_MODE);
    if (mode && text_matches(mode, "\\A(-dc|--device-c|-dlink|--device-link)\\z"))
        strings_add(flags, "-rdc=true");
    /* Text that was preprocessed for the device must not go through cudafe++. */
    bool keeps_mode = mode && text_matches(mode, "cubin|ptx|fatbin|optix|ltoir");
    strings_add(flags, target ? "-cubin" : keeps_mode ? mode : job->device ? "-fatbin" : "-c");
    return flags;
}

/* Build systems pass a project's own libraries with -isystem too. */
static GPtrArray *own_system_folders(const struct command *command)
{
    GPtrArray *folders = strings_new();
    for (guint i = 0; i < command->flags->len; i++) {
        char *folder = text_capture(strings_at(command->flags, i),
                                    "(?:-isystem|--system-include|-idirafter)=?(?!/usr/include|.*/cuda[^/]*/)(.+)");
        if (folder)
            g_ptr_array_add(folders, folder);
    }
    return folders;
}

bool take_unit_subject(struct job *job, int way)
{
    enum { MARK_SYSTEM = 1, WIDE_FLAGS = 2, WAYS = 4 };
    const struct step *front = job->pipeline && pipeline_last(job->pipeline) ? front_step(job) : NULL;
    if (way >= WAYS || !front || !step_input(front) || !file_exists(step_input(front)))
        return false;
    job->device = !strcmp(front->tool, "cicc");
    bool keep = job->options.keep_includes;
    g_autoptr(GBytes) text = keep ? read_with_includes(job, step_input(front)) : file_read(step_input(front));
    g_autoptr(GPtrArray) own_folders = own_system_folders(job->command);
    unsigned options = (keep ? UNIT_KEEP_INCLUDES : 0) | (way & MARK_SYSTEM ? UNIT_MARK_SYSTEM : 0);
    set_unit(job, unit_from_preprocessed(text, MAIN_FILE, options, own_folders));
    g_ptr_array_set_size(job->recipe.includes, 0);
    strings_extend(job->recipe.includes, job->unit.includes);
    set_invocation(&job->recipe.build, job->toolchain.nvcc, true, unit_flags(job, front, !(way & WIDE_FLAGS)),
                   strings_from_shell(MAIN_FILE));
    derive_control(job);
    return true;
}

/* ---- Files as they are ---- */

/* The user's own headers: those that the preprocessor lists outside the system's and the toolkit's folders. */
static void add_headers(const struct job *job, const char *input, GPtrArray *paths)
{
    const struct command *command = job->command;
    g_autoptr(GPtrArray) arguments = flags_without(command->flags, FLAG_MODE | FLAG_TARGET);
    g_ptr_array_insert(arguments, 0, g_strdup(job->toolchain.nvcc));
    strings_add(arguments, "-MM");
    strings_add(arguments, input);
    g_autofree char *rule = text_matches(input, "[\"$`,]")
                                ? NULL
                                : process_ask(arguments, job->toolchain.environment, command->directory);
    g_autofree char *list = text_replace(rule ? rule : "", "\\A.*? : |\\\\\\n", " ");
    g_autoptr(GPtrArray) named = strings_from_shell(list);
    for (guint i = named ? named->len : 0; i-- > 1;) { /* a header comes before those that include it */
        g_autofree char *path = g_canonicalize_filename(strings_at(named, i), command->directory);
        if (!strstr(strings_at(named, i), "/bin/../") && file_exists(path) && strings_find(paths, path) < 0)
            strings_add(paths, path);
    }
}

GPtrArray *files_read(const struct job *job)
{
    GPtrArray *paths = strings_new();
    strings_add(paths, job->toolchain.nvcc);
    for (guint i = 0; !command_direct_tool(job->command) && i < job->command->inputs->len; i++) {
        const char *input = strings_at(job->command->inputs, i);
        g_ptr_array_add(paths, g_canonicalize_filename(input, job->command->directory));
        if (command_compiles(job->command, input))
            add_headers(job, input, paths);
    }
    return paths;
}

/* A command's inputs under their new names. */
static GPtrArray *renamed_inputs(const struct command *command, const GPtrArray *paths, const GPtrArray *names)
{
    GPtrArray *inputs = strings_new();
    for (guint i = 0; i < command->inputs->len; i++) {
        g_autofree char *path = g_canonicalize_filename(strings_at(command->inputs, i), command->directory);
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

/* The words of a command that is not nvcc's, with neutral names for its outputs and without `inputs`. */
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
        g_autofree char *path = g_canonicalize_filename(strings_at(good->inputs, i), good->directory);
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
    set_invocation(&job->recipe.control, program, is_nvcc, flags, renamed_inputs(good, paths, names));
    command_free(good);
}

static struct unit unit_from_lists(const GPtrArray *paths, const GPtrArray *names, bool renamed)
{
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(struct source));
    for (guint i = 0; i < paths->len; i++)
        g_array_append_vals(sources, &(struct source){ strings_at(paths, i), strings_at(names, i) }, 1);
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
        g_ptr_array_add(sources, g_canonicalize_filename(input, command->directory));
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
        g_ptr_array_add(names, neutral_file_name(i == lead ? 0 : i + (i < lead),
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

void take_direct_subject(struct job *job)
{
    const struct command *command = job->command;
    const char *tool = command_direct_tool(command), *before = "";
    bool is_ptxas = !strcmp(tool, "ptxas");
    g_autoptr(GPtrArray) inputs = strings_new();
    for (guint i = 0; i < command->arguments->len; before = strings_at(command->arguments, i++))
        if (is_direct_input(strings_at(command->arguments, i)) && !text_matches(before, "\\A(-o|.*_name)\\z"))
            strings_add(inputs, strings_at(command->arguments, i));
    if (inputs->len != 1)
        die("a direct %s command needs one input that ends in %s.", tool, is_ptxas ? ".ptx" : ".ii");
    g_autoptr(GPtrArray) paths = strings_new();
    g_autoptr(GPtrArray) names = strings_from_shell(is_ptxas ? "repro.ptx" : "repro.ii");
    g_ptr_array_add(paths, g_canonicalize_filename(strings_at(inputs, 0), command->directory));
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
    g_autoptr(GPtrArray) entries = g_file_test(name, G_FILE_TEST_IS_DIR) ? folder_entries(name) : NULL;
    for (guint i = 0; entries && i < entries->len; i++)
        if (!g_file_test(strings_at(entries, i), G_FILE_TEST_IS_SYMLINK) ||
            !g_file_test(strings_at(entries, i), G_FILE_TEST_IS_DIR))
            add_tree(strings_at(entries, i), paths, names, suffix);
    if (entries)
        return;
    g_autofree char *here = g_get_current_dir();
    g_autofree char *path = g_canonicalize_filename(name, here);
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
    job->recipe.script = g_canonicalize_filename(options->test, NULL);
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
