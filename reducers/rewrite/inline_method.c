/* Replace the one call of a member function without parameters by what it returns:
 *     struct A { int x; A f() { return {-x}; } }; a.f()  ->  struct A { int x; }; A{-a.x} */
#include "reducers/rewrite.h"

/* Where the object before a . starts. */
static int object_start(const struct syntax *s, int dot)
{
    int first = dot;
    while (closes(s, first - 1) || is_name(s, first - 1) || is(s, first - 1, ".") ||
           is(s, first - 1, "::"))
        first = closes(s, first - 1) ? mate(s, first - 1) : first - 1;
    return first;
}

static bool names_field(const struct syntax *s, const struct node *class, int token)
{
    each_child(member, s, class)
        if (member->kind == NODE_VARIABLE && same_word(s, member->name, token))
            return !is_qualified(s, token);
    return false;
}

static const char *returned_by(const struct syntax *s, struct proposals *p,
                               const struct node *method, const char *object)
{
    struct range value = { method->body + 2, mate(s, method->body) - 1 };
    const char *text = "";
    for (int i = value.first; i < value.end; i++)
        text = format(p, "%s%s%s", text, names_field(s, node_parent(s, method), i) ? object : "",
                      spell(p, i, i + 1));
    if (opens_with(s, value.first, "{"))
        return format(p, "%s%s", spell_range(p, declared_type(s, method)), text);
    return format(p, "(%s)", text);
}

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        if (node->kind != NODE_FUNCTION || node->scope != IN_CLASS || node->body == NOWHERE ||
            !is_name(s, node->name))
            continue;
        if (!is(s, node->body + 1, "return") || node[1].end != mate(s, node->body) ||
            name_info(s, node->name)->uses != 2)
            continue;
        each_use(use, s, node->name) {
            if (!is(s, use - 1, ".") || !is(s, use + 1, "(") || !is(s, use + 2, ")"))
                continue;
            int first = object_start(s, use - 1);
            put(p, first, use + 3, returned_by(s, p, node, spell(p, first, use)));
            offer_cut(p, node->first, node->end);
        }
    }
}

const struct reducer inline_method = { "inline-method", STAGE_REWRITE, 0, propose };
