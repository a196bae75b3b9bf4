#pragma once

#include <glib.h>
#include <stdbool.h>

/* Raises the pins (see struct brief) of the names in the front end's errors. Returns whether any changed. */
bool pins_learn(GHashTable *pins, const char *output);
