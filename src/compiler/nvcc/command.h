/* Takes apart a command of nvcc or of one of its tools. */
#pragma once

#include "compiler/command.h"

/* `words` is a whole command, or only flags and inputs, or one word that holds either as a shell
 * line. It may start with `cd DIR &&`, variables and launchers. NVCC_PREPEND_FLAGS and its like are
 * folded in. Returns NULL and sets `*problem` if it cannot be understood. */
struct command *command_parse(const GPtrArray *words, const char *directory, char **problem);
/* The same for a command that is to be run, whose folder must therefore exist. */
struct command *command_take(const GPtrArray *words, const char *directory, GError **error);

/* Only its folder, variables, program and arguments, whatever program that is. */
struct command *command_split(const GPtrArray *words, const char *directory);
/* Whether `words` is one word that holds a shell line. */
bool command_is_one_line(const GPtrArray *words);
/* `words` with such a line split; NULL for an open quote. */
GPtrArray *command_words(const GPtrArray *words);

/* Folds in NVCC_CCBIN, which only some releases read. */
void command_take_host_variable(struct command *command);

/* By their endings. */
bool is_source_name(const char *name);
bool is_linked_name(const char *name);
/* Whether an input is compiled (and so can be reduced), rather than only linked. */
bool command_compiles(const struct command *command, const char *input);
/* Whether nvcc reads an input as CUDA. */
bool command_is_cuda(const struct command *command, const char *input);
/* The tool, if the command runs cudafe++, cicc or ptxas without nvcc; else NULL. */
const char *command_direct_tool(const struct command *command);
/* Takes an environment, and returns it in the C locale and without the variables that a command
 * folds in. */
char **environment_for_tools(char **environment);
/* The same for ours with the command's variables. */
char **command_environment(const struct command *command);
/* The compiler to run: `chosen` if given, else the command's own, $NVCC, $CUDACXX, PATH. */
char *command_find_nvcc(const struct command *command, const char *chosen, GError **error);
