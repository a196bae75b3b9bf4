/* Shared by the files of the auditing library. It lives in a namespace of its own, so the program
 * sees none of its symbols. */
#pragma once

#include "audit/protocol.h"

#include <link.h>
#include <stdbool.h>

/* The address of a function of a library that has just been mapped, or NULL. */
void *library_symbol(const struct link_map *library, const char *name);
/* Has every later use of that function lead to `wrapper`, whether it is linked or looked up.
 * Returns the real one. */
void *library_redirect(const struct link_map *library, const char *name, void *wrapper);

/* Has the CUDA runtime call what `replace` returns for each function of the driver. With
 * `per_thread`, that function has a default stream for each thread. */
void driver_replace(const struct link_map *library,
                    void *(*replace)(const char *name, void *function, bool per_thread));

void watch_launches(const struct link_map *library);
void watch_faults(const struct link_map *library);
void watch_nvrtc(const struct link_map *library);
