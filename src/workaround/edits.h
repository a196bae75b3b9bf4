/* Small edits that keep the meaning, and make a reproducer compile. */
#pragma once

#include "problem/problem.h"
#include "problem/result.h"
#include "syntax/clang.h"

struct hint {
    const char *reducer; /* its name says what to do */
    size_t offset;       /* in the result's text */
};

/* Of struct hint. `clang` judges the text from `floor` on. */
GArray *workaround_edits(const struct problem *problem, const struct result *result,
                         struct clang *clang, size_t floor);
