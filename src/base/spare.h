/* The cores that this process may use and no probe has. With them, a probe that others wait for
 * does its independent parts at once. Thread-safe. */
#pragma once

#include <glib.h>

/* The process may use so many. Until then there is none to spare. */
void spare_allow(int cores);
/* A probe has one from when it waits for its turn until it ends. */
void spare_occupy(void);
void spare_vacate(void);

/* Calls a thread-safe function for each index below `count`, starting them in order, on this thread
 * and on the cores that are spare now. */
void spare_each(guint count, void (*function)(void *data, guint index), void *data);
