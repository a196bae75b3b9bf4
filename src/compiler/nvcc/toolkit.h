/* What a CUDA toolkit has. The invocation's program is its nvcc. See struct compiler for most of
 * these. */
#pragma once

#include "compiler/compiler.h"

#define NVIDIA_TRACKER "https://developer.nvidia.com/nvidia_bug/add"

GPtrArray *nvcc_find_drivers(const char *path);
/* The one nvcc that a path names or holds. */
char *nvcc_find_driver(const char *path, GError **error);
struct toolkit nvcc_toolkit(const struct invocation *invocation);
char *nvcc_version(const struct invocation *invocation);
char *nvcc_version_guard(const char *first, const char *last);
char *nvcc_explorer_name(const char *version);
char *nvcc_help(const struct invocation *invocation);
GPtrArray *nvcc_targets(const struct invocation *invocation);

/* What nvcc would do to preprocess a source, with no flag but the host compiler; NULL if it
 * refuses. */
struct pipeline *nvcc_plain_plan(const struct invocation *invocation);
/* The path of a program as nvcc would find it, or NULL. nvcc may be a script that is far from its
 * toolkit. */
char *nvcc_find_program(const struct invocation *invocation, const char *name);
