/* Give a class's members to its base, which takes its place:
 *     struct A { virtual int f(); }; struct B : A { int f() { return 1; } }; B b;
 * ->  struct A { virtual int f() { return 1; } }; A b; */
#include "reducers/rewrite.h"

static const struct node *member_like(const struct syntax *s, const struct node *class,
                                      const struct node *member)
{
    each_child(other, s, class)
        if (is_name(s, other->name) && same_word(s, other->name, member->name))
            return other;
    return NULL;
}

static void fold(const struct syntax *s, struct proposals *p, const struct node *derived,
                 const struct node *base)
{
    g_autoptr(GArray) bindings = bindings_new();
    bind_name(bindings, derived->name, word_at(s, base->name)->text, false);
    const char *added = "";
    each_child(member, s, derived) {
        const struct node *hidden = member_like(s, base, member);
        if (hidden && hidden->kind == NODE_FUNCTION && member->body != NOWHERE)
            put(p, mate(s, hidden->parameters) + 1, hidden->end,
                substitute(s, texts_of(p),
                           (struct range){ mate(s, member->parameters) + 1, member->end },
                           bindings));
        else if (!hidden)
            added = format(
                p, "%s%s", added,
                substitute(s, texts_of(p), (struct range){ member->first, member->end }, bindings));
    }
    put(p, mate(s, base->body), mate(s, base->body), added);
    put_bindings(s, p, (struct range){ derived->end, s->count }, bindings);
    offer_cut(p, derived->first, derived->end);
}

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        g_autoptr(GArray) bases = bases_of(s, node);
        if (bases->len != 1 || !is_name(s, node->name) || node->header != NOWHERE)
            continue;
        const struct node *base = class_named(s, chain_last_name(s, item_at(bases, 0).end));
        if (!base || base->body == NOWHERE)
            continue;
        if (base->end <= node->first && base->header == NOWHERE)
            fold(s, p, node, base);
    }
}

const struct reducer fold_into_base = { "fold-into-base", STAGE_REWRITE, 0, propose };
