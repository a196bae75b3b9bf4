/* Drop an overload without parameters, and have another serve its calls:
 *     void f(int); int f(); int x = f();  ->  int f(int); int x = f(0); */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        if (node->kind != NODE_FUNCTION || !is_name(s, node->name) ||
            name_info(s, node->name)->declarations < 2 ||
            !range_is_empty(inside(s, node->parameters)))
            continue;
        each_use(use, s, node->name) {
            int call = call_after(s, use);
            if (is_declared_name(s, use)) {
                struct range type = declared_type(s, node_around(s, use));
                put(p, type.first, type.end, spell_range(p, declared_type(s, node)));
            } else if (call != NOWHERE && range_is_empty(inside(s, call))) {
                put(p, call + 1, call + 1, "0");
            }
        }
        offer_cut(p, node->first, node->end);
    }
}

const struct reducer drop_overload = { "drop-overload", STAGE_POLISH, 0, propose };
