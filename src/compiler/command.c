#include "compiler/command.h"

#include "base/files.h"
#include "base/text.h"

struct command *command_new(const char *directory)
{
    struct command *command = g_new(struct command, 1);
    *command = (struct command){ .directory = g_strdup(directory),
                                 .variables = strings_new(),
                                 .flags = strings_new(),
                                 .inputs = strings_new(),
                                 .arguments = strings_new() };
    return command;
}

void command_free(struct command *command)
{
    g_free(command->directory);
    g_free(command->compiler);
    g_free(command->wrapper);
    g_free(command->output);
    g_ptr_array_unref(command->variables);
    g_ptr_array_unref(command->flags);
    g_ptr_array_unref(command->inputs);
    g_ptr_array_unref(command->arguments);
    g_free(command);
}

char *command_input_path(const struct command *command, guint index)
{
    return path_absolute(strings_at(command->inputs, index), command->directory);
}
