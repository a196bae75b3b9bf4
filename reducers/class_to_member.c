/* Replace a class by the type of one of its members:  struct A { float x; }; void f(A);  ->  void f(float); */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(member, s) {
        const struct node *class = node_parent(s, member);
        if (!class || class->kind != NODE_CLASS || !is_name(s, member->name) || !is_name(s, class->name))
            continue;
        if (member->kind != NODE_VARIABLE && member->kind != NODE_ALIAS)
            continue;
        struct range type = member->kind == NODE_ALIAS ? value_of(s, member) : declared_type(s, member);
        each_use(use, s, member->name)
            if (is_member_access(s, use) && is(s, use - 1, "."))
                cut(p, use - 1, use + 1);
        each_use(use, s, class->name) {
            g_autoptr(GArray) bindings = bindings_new();
            bind_list(s, p, bindings, class->header, arguments_after(s, use));
            struct range range = use_range(s, use);
            if (refers_to(s, use, class))
                put(p, range.first, chain_end(s, range.first), substitute(s, p, type, bindings));
        }
        offer_cut(p, class->first, class->end);
    }
}

const struct reducer class_to_member = { "class-to-member", STAGE_REWRITE, 0, propose };
