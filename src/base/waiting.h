/* Shows that a long step is still running:  g_autoptr(Waiting) waiting = waiting_begin("...");
 * Nothing is said of one that takes a few seconds. */
#pragma once

#include <glib.h>

/* `what` must outlive it. */
struct waiting *waiting_begin(const char *what);
void waiting_end(struct waiting *waiting);
typedef struct waiting Waiting;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Waiting, waiting_end)
