#pragma once

#include <glib.h>

/* Calls a thread-safe function for each index below `count`, on at most so many `workers`. After a
 * stop request it is called for no more. */
void parallel_each(int workers, guint count, void (*function)(void *data, guint index), void *data);
