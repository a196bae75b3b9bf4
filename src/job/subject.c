#include "job/subject.h"

#include "base/files.h"
#include "base/message.h"
#include "base/text.h"
#include "compiler/nvcc/flags.h"

char *stem_of(const char *path)
{
    g_autofree char *absolute = path_absolute(path, NULL);
    g_autofree char *base = g_path_get_basename(absolute);
    return text_replace(base, "(?<=.)\\.[^.]*\\z", "");
}

struct command *parse_or_die(const GPtrArray *words, const char *directory)
{
    g_autofree char *problem = NULL;
    struct command *command = command_parse(words, directory, &problem);
    if (!command)
        die("%s.", problem);
    if (!g_file_test(command->directory, G_FILE_TEST_IS_DIR))
        die("the command's folder %s does not exist.", command->directory);
    return command;
}

void set_invocation(struct invocation *invocation, const char *program, bool is_nvcc,
                    GPtrArray *flags, GPtrArray *inputs)
{
    g_free(invocation->program);
    g_ptr_array_unref(invocation->flags);
    g_ptr_array_unref(invocation->inputs);
    *invocation = (struct invocation){ g_strdup(program), is_nvcc, flags, inputs };
}

void set_unit(struct job *job, struct unit unit)
{
    unit_release(&job->unit);
    job->unit = unit;
    g_clear_pointer(&job->public_words, g_hash_table_unref);
}

void derive_control(struct job *job)
{
    const struct options *options = &job->options;
    if (!options->good_flags && !options->good_nvcc)
        return;
    g_autoptr(GPtrArray) words = strings_from_shell(options->good_flags ? options->good_flags : "");
    if (!words)
        die("--good-flags has an unclosed quote.");
    g_ptr_array_insert(words, 0, g_strdup("nvcc"));
    struct command *more = parse_or_die(words, job->command->directory);
    g_autofree char *nvcc =
        options->good_nvcc ? toolkit_nvcc(options->good_nvcc) : g_strdup(job->toolchain.nvcc);
    set_invocation(&job->recipe.control, nvcc, true,
                   flags_override(job->recipe.build.flags, more->flags),
                   strings_copy(job->recipe.build.inputs));
    command_free(more);
}
