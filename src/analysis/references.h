/* Finds uses and declarations by spelling and scope. */
#pragma once

#include "syntax/shapes.h"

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
/* The innermost declaration in a namespace or class that holds a token and lies in no function; or
 * NULL. */
const struct node *declaration_around(const struct syntax *s, int token);
/* Whether a node has template parameters of its own. */
bool is_template(const struct syntax *s, const struct node *node);
/* Whether a node (optional), or one around it, has. */
bool is_in_template(const struct syntax *s, const struct node *node);
bool is_friend(const struct syntax *s, const struct node *node);
/* A data member that is not static. */
bool is_field(const struct syntax *s, const struct node *node);
/* A node's text without its template header and its trailing semicolon or body. */
struct range value_of(const struct syntax *s, const struct node *node);
/* The bases of a class, without access words: a GArray of struct range. */
GArray *bases_of(const struct syntax *s, const struct node *node);
/* Whether any token is a name with this spelling. */
bool text_uses(const struct syntax *s, const char *spelling);
/* Whether it holds one of some tokens: a GArray of int, or NULL. */
bool holds_place(const struct node *node, const GArray *places);
