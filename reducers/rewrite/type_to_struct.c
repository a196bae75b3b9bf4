/* Replace a template's instance by a plain struct, one from before or a new empty one:
 *     Vec<T, 3> v;  ->  S v; */
#include "reducers/rewrite.h"

static void put_everywhere(const struct syntax *s, struct proposals *p, int name,
                           const char *replacement)
{
    each_use(use, s, name)
        if (!is_declared_name(s, use) && !is(s, use_range(s, use).end, "::"))
            put(p, use_range(s, use).first, use_range(s, use).end, replacement);
}

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        bool is_type = node->kind == NODE_CLASS || node->kind == NODE_ALIAS;
        if (!is_type || node->header == NOWHERE || node->arguments != NOWHERE ||
            !is_name(s, node->name))
            continue;
        const char *name = word_at(s, node->name)->text;
        put_everywhere(s, p, node->name, name);
        offer_put(p, node->first, node->end, format(p, "struct %s {};", name));
        for (const struct node *plain = s->nodes; plain < node; plain++) {
            if (plain->kind != NODE_CLASS || plain->header != NOWHERE ||
                plain->scope != IN_NAMESPACE || !is_name(s, plain->name))
                continue;
            put_everywhere(s, p, node->name, word_at(s, plain->name)->text);
            offer_cut(p, node->first, node->end);
        }
    }
}

const struct reducer type_to_struct = { "type-to-struct", STAGE_REWRITE, MAY_GROW, propose };
