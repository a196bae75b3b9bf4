/* Drop a requires-clause, a parameter's concept or a trailing return type:
 *     template <Small T>  ->  template <class T> */
#include "reducers/reducer.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    for (int i = 0; i < s->count; i++) {
        bool is_clause = is(s, i, "requires") &&
                         (closes(s, i - 1) || has_trait(s, i - 1, IS_SPECIFIER | IS_EXCEPTION));
        if (is_clause)
            offer_cut(p, i, constraint_end(s, i + 1));
        int end = starts_chain(s, i) ? chain_end(s, i) : i;
        if (end > i && has_role(s, chain_last_name(s, end), ROLE_CONCEPT) &&
            is_one_of(s, i - 1, "<,("))
            offer_put(p, i, end, is(s, end, "auto") ? "" : "class");
    }
    each_node(node, s) {
        int arrow = node->kind == NODE_FUNCTION ? find_in_head(s, node, "->") : NOWHERE;
        int end = node->body == NOWHERE ? node->end - 1 : node->body;
        if (arrow == NOWHERE)
            continue;
        put(p, declared_type(s, node).first, declared_type(s, node).end, spell(p, arrow + 1, end));
        offer_cut(p, arrow, end);
        offer_cut(p, arrow, end);
    }
}

const struct reducer drop_constraint = { "drop-constraint", STAGE_SIMPLIFY, IN_BATCHES, propose };
