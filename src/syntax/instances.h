/* The names of instances of function templates that really happen, as libclang knows them. */
#pragma once

#include "syntax/clang.h"
#include "syntax/syntax.h"

/* Both are written as at the end of the text. Each is NULL where it does not apply or cannot be
 * written. */
struct instance {
    char *function; /* n::A<int>::f<char> */
    char *class;    /* n::A<int>, if the function is a member and has no parameters of its own */
};

/* The first instance (struct instance) of each function (const struct node *) with a body, from one
 * parse. `s` must reach back to where Clang's context ends. */
GArray *instances_of(const struct syntax *s, struct clang *clang, const GPtrArray *functions);
