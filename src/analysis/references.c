#include "analysis/references.h"

bool refers_to(const struct syntax *s, int use, const struct node *node)
{
    const struct node *parent = node_parent(s, node);
    if (node_holds(node, use) || is_declared_name(s, use))
        return false;
    if (node->scope >= IN_BLOCK)
        return use > node->first && parent && use < parent->end && !is_qualified(s, use);
    if (node->scope == IN_NAMESPACE)
        return use > node->first && !is_member_access(s, use);
    if (name_info(s, use)->declarations <= 1 || !parent)
        return true;
    if (!is_qualified(s, use))
        return node_holds(parent, use);
    int colons = use - 1 - is(s, use - 1, "template");
    return is_member_access(s, use) || same_word(s, chain_last_name(s, colons), parent->name);
}

int arguments_after(const struct syntax *s, int name)
{
    return opens_with(s, name + 1, "<") ? name + 1 : NOWHERE;
}

int call_after(const struct syntax *s, int name)
{
    int next = opens_with(s, name + 1, "<") ? skip(s, name + 1) : name + 1;
    next = opens_with(s, next, "<<<") ? skip(s, next) : next;
    return opens_with(s, next, "(") ? next : NOWHERE;
}

/* The start of the object in  a.b(c)->name */
static int object_start(const struct syntax *s, int name)
{
    int at = name;
    while (is_member_access(s, at)) {
        at -= 2 + (is(s, at - 1, "template") || is(s, at - 1, "~"));
        while (closes(s, at) && (closes(s, mate(s, at) - 1) || is_name(s, mate(s, at) - 1) ||
                                 has_trait(s, mate(s, at) - 1, IS_CAST)))
            at = mate(s, at) - 1;
        at = closes(s, at) ? mate(s, at) : at;
    }
    return is_name(s, at) ? chain_start(s, at) : MAX(at, 0);
}

struct range use_range(const struct syntax *s, int use)
{
    return (struct range){ object_start(s, use),
                           opens_with(s, use + 1, "<") ? skip(s, use + 1) : use + 1 };
}

const struct node *class_named(const struct syntax *s, int name)
{
    const struct node *found = NULL;
    if (!has_role(s, name, ROLE_CLASS))
        return NULL;
    each_use(use, s, name) {
        bool may_declare = has_trait(s, use - 1, IS_CLASS_KEY) || is_one_of(s, use - 1, ")]") ||
                           is(s, use - 1, "::");
        const struct node *node = may_declare ? node_around(s, use) : NULL;
        bool primary =
            node && node->name == use && node->kind == NODE_CLASS && node->arguments == NOWHERE;
        if (primary &&
            (!found || (node->body != NOWHERE && (found->body == NOWHERE || use < name))))
            found = node;
    }
    return found;
}

const struct node *outermost(const struct syntax *s, const struct node *node)
{
    while (node->scope != IN_NAMESPACE && node->parent != NOWHERE)
        node = node_parent(s, node);
    return node;
}

const struct node *declaration_around(const struct syntax *s, int token)
{
    const struct node *found = node_around(s, token);
    for (const struct node *node = found; node; node = node_parent(s, node)) {
        const struct node *parent = node_parent(s, node);
        bool is_member = parent && parent->kind == NODE_CLASS && node->first > parent->body;
        if (parent && parent->kind != NODE_NAMESPACE && !is_member)
            found = parent;
    }
    return found;
}

bool is_in_template(const struct syntax *s, const struct node *node)
{
    for (; node; node = node_parent(s, node))
        if (node->header != NOWHERE && !range_is_empty(inside(s, node->header)))
            return true;
    return false;
}

bool is_friend(const struct syntax *s, const struct node *node)
{
    return node->scope == IN_CLASS && find_in_head(s, node, "friend") != NOWHERE;
}

bool is_field(const struct syntax *s, const struct node *node)
{
    return node->scope == IN_CLASS && node->kind == NODE_VARIABLE &&
           find_in_head(s, node, "static") == NOWHERE;
}

struct range value_of(const struct syntax *s, const struct node *node)
{
    if (node->value != NOWHERE)
        return (struct range){ node->value + is(s, node->value, "="),
                               node->end - is(s, node->end - 1, ";") };
    return (struct range){ node->start + 1, node->kind == NODE_ALIAS ? node->name : node->start };
}

GArray *bases_of(const struct syntax *s, const struct node *node)
{
    bool any = node->kind == NODE_CLASS && node->colon != NOWHERE && node->body != NOWHERE;
    GArray *bases =
        list_items(s, any ? (struct range){ node->colon + 1, node->body } : (struct range){ 0 });
    for (guint i = 0; i < bases->len; i++) {
        struct range *base = &g_array_index(bases, struct range, i);
        while (has_trait(s, base->first, IS_ACCESS) || is(s, base->first, "virtual"))
            base->first++;
    }
    return bases;
}

bool text_uses(const struct syntax *s, const char *spelling)
{
    const struct word *word = word_intern(spelling, strlen(spelling), WORD_NAME);
    return word->id < s->name_count && s->names[word->id].uses > 0;
}
