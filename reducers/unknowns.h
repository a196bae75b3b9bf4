/* A value that the compiler cannot know must stay unknown where many bugs end alike: a constant
 * takes a back end down other paths, on which another of them may lie. */
#pragma once

#include "syntax/syntax.h"

/* Whether putting `source` in place of a range may make a value in a function's body a constant, or
 * another one. */
bool makes_known(const struct syntax *s, struct range range, const char *source);
