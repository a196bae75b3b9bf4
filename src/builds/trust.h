/* A log is untrusted text, and nvcc hands its arguments to a shell and to a host compiler that
 * loads plug-ins. So only what is known to be harmless is let through. */
#pragma once

#include "compiler/command.h"

/* The programs that the user has named. */
struct trusted {
    const char *nvcc;
    char **toolkits, **host_compilers; /* each optional */
};

/* The words to run for a command that came from a log; or NULL, with `*reason` set. */
GPtrArray *trusted_words(const struct command *command, const struct trusted *trusted,
                         char **reason);
