/* Say the same in fewer or plainer tokens:  using A = int;  ->  typedef int A; */
#include "reducers/rewrite.h"

static void propose_for_node(const struct syntax *s, struct proposals *p, const struct node *node)
{
    if (node->kind == NODE_ALIAS && node->header == NOWHERE && node->value != NOWHERE)
        offer_put(p, node->first, node->end,
                  format(p, "typedef %s %s;", spell_range(p, value_of(s, node)),
                         word_at(s, node->name)->text));
    /* struct A {}; A a;  ->  struct A {} a; */
    const struct node *next = node->after < s->node_count ? &s->nodes[node->after] : NULL;
    if (node->kind == NODE_CLASS && node->body != NOWHERE && next && next->first == node->end &&
        same_word(s, next->first, node->name))
        offer_cut(p, node->end - 1, node->end + 1);
}

/* T *p ... p->x  ->  T p ... p.x */
static void offer_as_object(const struct syntax *s, struct proposals *p, int pointer)
{
    each_use(use, s, pointer) {
        if (is(s, use + 1, "->"))
            put(p, use + 1, use + 2, ".");
        else if (is(s, use - 1, "*"))
            put(p, use - 1, use, "");
    }
    offer(p);
}

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s)
        propose_for_node(s, p, node);
    for (int i = 0; i < s->count; i++) {
        if (is(s, i, "typename") && is_one_of(s, i - 1, "<,") && !starts_type(s, i))
            offer_put(p, i, i + 1, "class");
        if (is_kind(s, i, WORD_NUMBER) || has_trait(s, i, IS_VALUE)) {
            offer_put(p, i, i + 1, "0");
            offer_put(p, i, i + 1, "1");
        }
        if (is(s, i, "&&") && !starts_operand(s, i + 1))
            offer_put(p, i, i + 1, "&");
        if (is(s, i, "->") && !is(s, i - 3, "*") && is_name(s, i - 1))
            offer_as_object(s, p, i - 1);
    }
}

const struct reducer shorten_syntax = { "shorten-syntax", STAGE_POLISH, 0, propose };
