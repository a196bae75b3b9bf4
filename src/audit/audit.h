/* Shared by the files of the auditing library. It lives in a namespace of its own, so the program
 * sees none of its symbols. */
#pragma once

#include "audit/protocol.h"

#include <link.h>

/* The address of a function of a library that has just been mapped, or NULL. */
void *library_symbol(const struct link_map *library, const char *name);
/* Has every later use of that function lead to `wrapper`, whether it is linked or looked up.
 * Returns the real one. */
void *library_redirect(const struct link_map *library, const char *name, void *wrapper);

void watch_driver(const struct link_map *library);
void watch_nvrtc(const struct link_map *library);
