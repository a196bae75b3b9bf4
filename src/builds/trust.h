/* A log is untrusted text, and nvcc hands its arguments to a shell and to a host compiler that
 * loads plug-ins. So a log chooses no program, and no flag that can run one or write a file. */
#pragma once

#include "compiler/command.h"

/* The programs that the user has named. Each list is optional. All must outlive it. */
struct trusted *trusted_new(const char *nvcc, char **toolkits, char **host_compilers);
void trusted_free(struct trusted *trusted);

/* The words to run for a command of a log that may name its nvcc's `release` (optional); or NULL,
 * with `*reason` set. If they may not run that nvcc, `*doubt` says so. */
GPtrArray *trusted_words(struct trusted *trusted, const struct command *command,
                         const char *release, char **reason, char **doubt);
