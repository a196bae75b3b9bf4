/* What this process may use, with its affinity mask, control groups and Slurm job taken into
 * account. */
#pragma once

#include <stddef.h>

#define MEGABYTE ((size_t)1 << 20)

int machine_cores(void);
/* Bytes that could be allocated now. */
size_t machine_free_memory(void);
/* The stack that a child gets, in bytes; 0 if it has no limit. */
size_t machine_stack_limit(void);
/* The same for the memory that the user's ulimit allows it. */
size_t machine_memory_limit(void);
/* Such as "Debian GNU/Linux 12 (bookworm)". */
char *machine_system_name(void);
/* CPU seconds that this process has used itself, without its children. */
double machine_own_cpu(void);
/* The most memory that this process has held, in bytes. */
size_t machine_own_peak(void);
