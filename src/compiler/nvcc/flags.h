/* nvcc's options. A flag is always held as one word, with its value attached: -arch=sm_90,
 * -Iinclude. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum flag_role {
    FLAG_OTHER = 1 << 0,
    FLAG_PREPROCESSOR = 1 << 1, /* has done its work once the text is preprocessed */
    FLAG_OUTPUT = 1 << 2,       /* says where results go or how nvcc runs; always dropped */
    FLAG_MODE = 1 << 3,         /* the last phase: -c, -cubin, -dlink */
    FLAG_TARGET = 1 << 4,
    FLAG_STANDARD = 1 << 5,
    FLAG_HOST_COMPILER = 1 << 6,
    FLAG_HOST = 1 << 7, /* -Xcompiler */
    FLAG_LANGUAGE = 1 << 8,
    FLAG_OPTIONS_FILE = 1 << 9,
    FLAG_LINKER = 1 << 10,
};

enum flag_role flag_role(const char *flag);
/* Whether a word is an option whose value comes in the next word. */
bool flag_awaits_value(const char *word);
char *flag_join(const char *option, const char *value);
/* What follows the option's name; "" if nothing does. */
const char *flag_value(const char *flag);

/* The last flag with one of these roles, or NULL. */
const char *flags_last(const GPtrArray *flags, unsigned roles);
GPtrArray *flags_without(const GPtrArray *flags, unsigned roles);
/* `flags` and then `more`, which replace those of their kind where nvcc takes only one. */
GPtrArray *flags_override(const GPtrArray *flags, const GPtrArray *more);
/* Whether a mode among them asks for relocatable device code, as -dc does even beside -c. */
bool flags_ask_relocatable(const GPtrArray *flags);
/* Takes out what makes errors of warnings, for nvcc and for the tools that it passes flags to. */
void flags_spare_warnings(GPtrArray *flags);
/* Makes the folders and files that they name absolute, so that they work from elsewhere. */
void flags_make_absolute(GPtrArray *flags, const char *directory);
/* The C++ dialect that they select, for Clang's -std=. */
char *flags_standard(const GPtrArray *flags);
