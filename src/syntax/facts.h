/* What libclang knows about a text: types and values, in the instantiations that really happen. */
#pragma once

#include "syntax/clang.h"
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

/* Fills s->facts, with two parses. `s` must reach back to where Clang's context ends. */
void facts_learn(struct syntax *s, struct clang *clang);

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define each_fact(f, s)                                                                            \
    for (const struct fact *f = (s)->facts ? (const void *)(s)->facts->data : NULL;                \
         f && f < (const struct fact *)(const void *)(s)->facts->data + (s)->facts->len; f++)
/* NOLINTEND(bugprone-macro-parentheses) */
