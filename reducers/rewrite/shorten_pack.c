/* Shorten what a pack is given, or make it one parameter:
 *     template <class... T> f(T... x)  ->  template <class T> f(T x) */
#include "reducers/rewrite.h"

static void propose_shorter(const struct syntax *s, struct proposals *p, int list)
{
    g_autoptr(GArray) items =
        list_items(s, list == NOWHERE ? (struct range){ 0 } : inside(s, list));
    for (guint k = 0; k < items->len; k++)
        offer_cut(p, item_with_comma(items, k).first, item_with_comma(items, k).end);
}

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        bool variadic = false;
        for (int i = node->first;
             node->kind != NODE_NAMESPACE && i < MAX(node->start, mate(s, node->parameters)); i++)
            variadic |= is(s, i, "...");
        if (!variadic)
            continue;
        for (int i = node->first; i < node->end; i++)
            if (is(s, i, "..."))
                cut(p, i - (is(s, i + 1, ")") && has_trait(s, i - 1, IS_BINARY)), i + 1);
        offer(p);
        if (!is_name(s, node->name))
            continue;
        each_use(use, s, node->name)
            if (!is_declared_name(s, use)) {
                propose_shorter(s, p, arguments_after(s, use));
                propose_shorter(s, p, call_after(s, use));
            }
    }
}

const struct reducer shorten_pack = { "shorten-pack", STAGE_REWRITE, 0, propose };
