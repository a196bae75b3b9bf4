/* A flag that gets the user's own command past the bug. */
#pragma once

#include "problem/problem.h"
#include "problem/result.h"

/* The mildest with which the original has been seen to succeed, or NULL. */
const char *workaround_flag(const struct problem *problem, const struct result *result,
                            const struct original *original, int workers);

/* Whether a replay of a text succeeds with these flags. Thread-safe. */
bool replay_succeeds(const struct problem *problem, const GPtrArray *flags, GBytes *text);
