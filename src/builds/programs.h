/* What the programs are that a build starts, and whether a command is a build at all. */
#pragma once

#include "compiler/host/flags.h"

#include <glib.h>
#include <stdbool.h>

enum program_kind {
    PROGRAM_OTHER,
    PROGRAM_NVCC, /* or a launcher that has a server run it */
    PROGRAM_TOOL, /* cudafe++, cicc or ptxas */
    PROGRAM_HOST, /* the driver of GCC or Clang */
    PROGRAM_ARCHIVER,
};

/* That of a running `executable`, whose links are resolved. nvcc is known under any name. */
enum program_kind program_kind(const char *executable, const GPtrArray *words);

/* Whether the words after -- are a build, which starts compilers, and not a compiler's command or
 * flags. */
bool is_build_command(const GPtrArray *words);
