/* nvcc's options. A flag is always held as one word, with its value attached: -arch=sm_90,
 * -Iinclude. */
#pragma once

#include "compiler/compiler.h"

#define NO_PRELUDE_FLAG "-D__CUDA_RUNTIME_H__"
/* Holds ptxas to one kernel. */
#define ENTRY_OPTION "--entry="

enum flag_role flag_role(const char *flag);
/* Whether a word is an option whose value comes in the next word. */
bool flag_awaits_value(const char *word);
char *flag_join(const char *option, const char *value);
/* What follows the option's name; "" if nothing does. */
const char *flag_value(const char *flag);

/* The last flag with one of these roles, or NULL. */
const char *flags_last(const GPtrArray *flags, unsigned roles);
GPtrArray *flags_without(const GPtrArray *flags, unsigned roles);
/* Whether a mode among them asks for relocatable device code, as -dc does even beside -c. */
bool flags_ask_relocatable(const GPtrArray *flags);
/* Takes out what makes errors of warnings, for nvcc and for the tools that it passes flags to. */
void flags_spare_warnings(GPtrArray *flags);
/* See `watchful_flags` of struct compiler. */
GPtrArray *flags_watchful(const GPtrArray *flags);
/* Makes the folders and files that they name absolute, so that they work from elsewhere. */
void flags_make_absolute(GPtrArray *flags, const char *directory);
/* The C++ dialect that they select, for Clang's -std=. */
char *flags_standard(const GPtrArray *flags);
