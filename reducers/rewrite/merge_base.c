/* Copy a base's members into the class, or use the base in its place:
 *     struct B { int x; }; struct A : B {};  ->  struct A { int x; }; */
#include "reducers/rewrite.h"

static void merge(const struct syntax *s, struct proposals *p, const struct node *node,
                  const GArray *bases, guint index)
{
    int name = chain_last_name(s, item_at(bases, index).end);
    const struct node *base = class_named(s, name);
    if (!base || base->body == NOWHERE || base == node)
        return;
    g_autoptr(GArray) bindings = bindings_new();
    g_autoptr(GArray) written = list_items(s, (struct range){ node->colon + 1, node->body });
    bind_list(s, texts_of(p), bindings, base->header, arguments_after(s, name));
    struct range item = item_at(written, index);
    if (base->colon != NOWHERE)
        put(p, item.first, item.end,
            substitute(s, texts_of(p), (struct range){ base->colon + 1, base->body }, bindings));
    else if (written->len == 1)
        cut(p, node->colon, node->body);
    else
        cut(p, item_with_comma(written, index).first, item_with_comma(written, index).end);
    put(p, node->body + 1, node->body + 1,
        substitute(s, texts_of(p), inside(s, base->body), bindings));
    if (name_info(s, name)->uses == 2)
        cut(p, base->first, base->end);
    offer(p);
}

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        g_autoptr(GArray) bases = bases_of(s, node);
        for (guint k = 0; k < bases->len; k++) {
            merge(s, p, node, bases, k);
            offer_expansion(s, p, node, item_at(bases, k), AS_TYPE);
        }
    }
}

const struct reducer merge_base = { "merge-base", STAGE_REWRITE, MAY_GROW, propose };
