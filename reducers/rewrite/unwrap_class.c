/* Replace a class by its members:  struct A { int x; void f(); };  ->  int x; void f(); */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        if (node->kind != NODE_CLASS || node->body == NOWHERE || !is_name(s, node->name))
            continue;
        cut(p, node->first, node->body + 1);
        cut(p, mate(s, node->body), node->end);
        each_use(use, s, node->name) {
            struct range range = use_range(s, use);
            if (is(s, range.end, "::"))
                cut(p, range.first, range.end + 1 + is(s, range.end + 1, "template"));
        }
        each_child(member, s, node)
            if (member->kind == NODE_LABEL)
                cut(p, member->first, member->end);
        offer(p);
    }
}

const struct reducer unwrap_class = { "unwrap-class", STAGE_REWRITE, 0, propose };
