/* Finds where in the text the failure is, and prunes from there. The program may
 * never name that code, and what it does name is then of no use. Both return whether the state
 * changed. */
#pragma once

#include "engine/parts.h"

/* By what the failing tool tells: its messages, or where its trace ends. */
bool focus_on_site(const struct parts *parts);
/* For a failure after the front end: by bisection over the statements that the last `tail` bytes
 * lead to. */
bool focus_by_search(const struct parts *parts, size_t tail);
