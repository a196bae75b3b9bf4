/* What code becomes when its parameters are replaced by arguments. `texts` keeps the strings. */
#pragma once

#include "syntax/shapes.h"

/* Parameters with the text that stands for each: a GArray of struct binding. */
struct binding {
    int name;
    const char *value;
    bool pack;
};
GArray *bindings_new(void);
void bind_name(GArray *bindings, int name, const char *value, bool pack);
/* Binds the parameters in one pair of brackets to the arguments in another (or NOWHERE), or to
 * their defaults. */
void bind_list(const struct syntax *s, GStringChunk *texts, GArray *bindings, int parameters,
               int arguments);

/* The object whose member follows at `end`, which is a . or a [ */
struct range object_before(const struct syntax *s, int end);
/* Binds the data members of a class to those of an object. */
void bind_fields(const struct syntax *s, GStringChunk *texts, GArray *bindings,
                 const struct node *class, struct range object);

/* The text of a range with the bound names replaced. */
const char *substitute(const struct syntax *s, GStringChunk *texts, struct range range,
                       const GArray *bindings);
/* Reports the same replacements one by one, in the order of the text. */
typedef void replace_function(void *data, int first, int end, const char *text);
void each_replacement(const struct syntax *s, struct range range, const GArray *bindings,
                      replace_function *replace, void *data);
/* `text`, which stands for the expression in a range, in parentheses unless that is one operand. */
const char *as_operand(const struct syntax *s, GStringChunk *texts, struct range range,
                       const char *text);

/* The arguments that some use spells out for a template, followed back through the templates around
 * that use; or NULL. */
const char *written_arguments(const struct syntax *s, GStringChunk *texts, const struct node *node);
/* Those that Clang saw it get, and int or 1 where it saw none. */
const char *deduced_arguments(const struct syntax *s, GStringChunk *texts, const struct node *node);
