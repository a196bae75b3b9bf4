/* Delete a declaration, and put int or 0 where it was used:  struct A {}; A f(A);  ->  int f(int); */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        bool is_type = node->kind == NODE_CLASS || node->kind == NODE_ENUM || node->kind == NODE_ALIAS;
        bool is_value = node->kind == NODE_VARIABLE || node->kind == NODE_FUNCTION || node->kind == NODE_CONCEPT;
        if (!is_name(s, node->name) || (!is_type && !is_value) || is_constructor(s, node, node_parent(s, node)))
            continue;
        each_use(use, s, node->name) {
            if (is_declared_name(s, use) && node->scope == IN_NAMESPACE && node_around(s, use)->scope == IN_NAMESPACE)
                cut_node(p, node_around(s, use));
            if (!refers_to(s, use, node))
                continue;
            struct range range = use_range(s, use);
            range.end = is_type ? chain_end(s, range.first) : call_after(s, use) == NOWHERE ? range.end : skip(s, call_after(s, use));
            put(p, range.first, range.end, is_type ? "int" : node->kind == NODE_CONCEPT ? "true" : "0");
        }
        cut_node(p, node);
        offer(p);
    }
}

const struct reducer drop_and_repair = { "drop-and-repair", STAGE_REWRITE, 0, propose };
