/* One thing that libclang knows about a range of a text. */
#pragma once

#include "syntax/syntax.h"

enum fact_kind {
    FACT_TYPE,     /* the range names this type */
    FACT_VALUE,    /* the range has this value */
    FACT_ARGUMENT, /* the template parameter that the range declares is bound to this (for a pack, a
                      list) */
    FACT_EXPRESSION, /* the range is an expression of this type */
};

/* A range inside a template has one fact for each distinct answer. */
struct fact {
    enum fact_kind kind;
    struct range range;
    char *text;
};
