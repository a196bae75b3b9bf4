/* Replace an expression by a part of it:  f(g(x)).y  ->  g(x) */
#include "reducers/reducer.h"

#include "syntax/facts.h"

static void propose_parts(const struct syntax *s, struct proposals *p, int first, int end)
{
    for (int k = first; k < end; k = skip(s, k)) {
        if (k > first && (is(s, k, ".") || is(s, k, "->") || is(s, k, "[")))
            offer_cut(p, k, end);
        if (!opens(s, k) || !is_one_of(s, k, "({") || (is(s, k, "{") && is_block(s, k)))
            continue;
        g_autoptr(GArray) items = list_items(s, inside(s, k));
        for (guint n = 0; n < items->len; n++) {
            cut(p, first, item_at(items, n).first);
            offer_cut(p, item_at(items, n).end, end);
        }
        if (k == first && skip(s, k) < end)
            offer_cut(p, k, skip(s, k)); /* a cast */
    }
}

/* Deeper descendants, where Clang says that the type is the same. */
static void propose_typed(const struct syntax *s, struct proposals *p)
{
    each_fact(outer, s) {
        const struct fact *last = &g_array_index(s->facts, struct fact, s->facts->len - 1);
        for (const struct fact *inner = outer + 1; outer->kind == FACT_EXPRESSION && inner <= last;
             inner++) {
            if (inner->range.first < outer->range.first || inner->range.end > outer->range.end)
                break;
            if (inner->kind != FACT_EXPRESSION || strcmp(inner->text, outer->text) != 0)
                continue;
            cut(p, outer->range.first, inner->range.first);
            offer_cut(p, inner->range.end, outer->range.end);
        }
    }
}

static void propose(const struct syntax *s, struct proposals *p)
{
    for (int i = 0; i < s->count; i++)
        if (starts_operand(s, i))
            propose_parts(s, p, i, operand_end(s, i));
    propose_typed(s, p);
}

const struct reducer hoist_expression = { "hoist-expression", STAGE_SIMPLIFY, 0, propose };
