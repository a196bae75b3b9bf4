/* Clang as the judge of whether a problem's texts are valid code. */
#pragma once

#include "problem/problem.h"
#include "syntax/clang.h"

/* One for texts that start as `text` does up to `floor`, and are built with these flags. NULL if
 * Clang has no say. */
struct clang *clang_for(const struct problem *problem, const GPtrArray *flags, GBytes *text,
                        size_t floor);
/* Its opinion of such a text from `floor` on. */
struct opinion opinion_of_text(const struct problem *problem, const GPtrArray *flags, GBytes *text,
                               size_t floor);
/* Its opinion of the user's own code in the source. */
struct opinion opinion_of_source(const struct problem *problem);
