/* Takes in the user's command, and checks its inputs and its compiler. */
#include "job/subject.h"

#include "base/files.h"
#include "base/message.h"
#include "base/stop.h"
#include "base/text.h"
#include "compiler/nvcc/flags.h"
#include "job/run.h"

static void check_input(const struct command *command, const char *input)
{
    g_autofree char *path = path_absolute(input, command->directory);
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
        first = !first && command_compiles(command, strings_at(command->inputs, i))
                    ? strings_at(command->inputs, i)
                    : first;
    }
    if (!first)
        die("the command names no source file to reduce. For a name that nvcc does not know, add "
            "-x cu.");
    if (!mode && !command->compiler && !options->run)
        strings_add(command->flags, g_str_has_suffix(first, ".ptx") ? "-cubin" : "-c");
    job->name = stem_of(first);
    job->toolchain.nvcc = command_find_nvcc(command, options->nvcc);
    job->version = toolchain_version(&job->toolchain);
    if (!job->version && !stop_requested())
        die("%s is not nvcc: its --version does not say so. For another compiler, use --test.",
            job->toolchain.nvcc);
    job->recipe.run = options->run ? run_renamed(options->run, command->output) : NULL;
    job->recipe.signature = options->run ? g_strdup(options->signature) : NULL;
}
