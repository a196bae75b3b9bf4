/* What several reducers need: which uses belong to a declaration, and substitution of its parameters. */
#pragma once

#include "reducers/reducer.h"

/* Whether a token spelled like a declaration's name probably refers to it, from outside it. */
bool refers_to(const struct syntax *s, int use, const struct node *node);
/* A use with its qualifiers and template arguments; for a member, with its object too. */
struct range use_range(const struct syntax *s, int use);
/* The < of the template arguments after a name, and the ( of the call after those; or NOWHERE. */
int arguments_after(const struct syntax *s, int name);
int call_after(const struct syntax *s, int name);
/* The definition of the class, or the primary template, that a name stands for; or NULL. */
const struct node *class_named(const struct syntax *s, int name);
/* The declaration at namespace scope that a node is or lies in. */
const struct node *outermost(const struct syntax *s, const struct node *node);
/* A node's text without its template header and its trailing semicolon or body. */
struct range value_of(const struct syntax *s, const struct node *node);
/* The bases of a class, without access words: a GArray of struct range. */
GArray *bases_of(const struct syntax *s, const struct node *node);

/* Parameters with the text that stands for each: a GArray of struct binding. */
struct binding {
    int name;
    const char *value;
    bool pack;
};
GArray *bindings_new(void);
void bind_name(GArray *bindings, int name, const char *value, bool pack);
/* Binds the parameters in one pair of brackets to the arguments in another (or NOWHERE), or to their defaults. */
void bind_list(const struct syntax *s, struct proposals *p, GArray *bindings, int parameters, int arguments);
/* The text of a range with the bound names replaced. */
const char *substitute(const struct syntax *s, struct proposals *p, struct range range, const GArray *bindings);
/* The arguments that some use spells out for a template, followed back through the templates around that use; or
 * NULL. */
const char *written_arguments(const struct syntax *s, struct proposals *p, const struct node *node);
/* Those that Clang saw it get, and int or 1 where it saw none. */
const char *deduced_arguments(const struct syntax *s, struct proposals *p, const struct node *node);
/* Drafts the same replacements in place. */
void put_bindings(const struct syntax *s, struct proposals *p, struct range range, const GArray *bindings);

/* Drafts the removal of an item, and of the list's brackets with it if it is the only one and `with_brackets`. */
void cut_item(const struct syntax *s, struct proposals *p, int opener, guint index, bool with_brackets);
/* Drafts the removal of a statement, which leaves `;` where one is required. */
void cut_node(struct proposals *p, const struct node *node);
/* Offers a replacement of every run of tokens that is spelled like `range`, if it is the first of several.
 * A<T> and the start of A<T>::B count as different. */
void offer_put_everywhere(const struct syntax *s, struct proposals *p, struct range range, const char *source);
/* Marks, by node, the declarations at namespace scope from the token `from` on that `source` names, directly or
 * not. */
void mark_needed(const struct syntax *s, const char *source, int from, bool *needed);
/* Drafts the move of those to just before `user`'s outermost declaration, so that it can use `source`. */
void put_needed_before(const struct syntax *s, struct proposals *p, const char *source, const struct node *user);
/* Drafts `source` as the end of the text, in place of all after `node` that it does not need. */
void put_as_last(const struct syntax *s, struct proposals *p, const struct node *node, const char *source);
/* Drafts what makes a function return void. */
void put_void_return(const struct syntax *s, struct proposals *p, const struct node *function);

/* Offers to replace the uses of a declaration by `value`: all of them along with the declaration, then each alone.
 */
enum expansion { AS_TYPE, AS_EXPRESSION, AS_CALL };
void offer_expansion(const struct syntax *s, struct proposals *p, const struct node *node, struct range value,
                     enum expansion as);

/* A name that the text does not use yet: `stem`, or `stem` with a number. */
const char *fresh_name(const struct syntax *s, struct proposals *p, const char *stem);
bool text_uses(const struct syntax *s, const char *spelling);
