/* Make a device function the kernel, in place of all that follows it:
 *     __device__ int f() { ... } __global__ void k() { f(); }  ->  __global__ void f() { ... } */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        int space = node->kind == NODE_FUNCTION && node->body != NOWHERE ? find_in_head(s, node, "__device__") : NOWHERE;
        if (space == NOWHERE || node->header != NOWHERE || !is_name(s, node->name))
            continue;
        const struct node *top = outermost(s, node);
        for (const struct node *later = s->nodes + top->after; later < s->nodes + s->node_count; later = s->nodes + later->after)
            cut(p, later->first, later->end);
        /* What it returned is stored, so that the optimizer keeps the code. */
        const char *body = spell_range(p, inside(s, node->body)), *parameters = spell_range(p, inside(s, node->parameters));
        each_child(last, s, node)
            if (is(s, last->first, "return") && last->end == mate(s, node->body) && !is(s, last->first + 1, ";")) {
                const char *out = fresh_name(s, p, "out");
                parameters = format(p, "%s%s%s *%s", parameters, *parameters ? "," : "", spell_range(p, declared_type(s, node)), out);
                body = format(p, "%s *%s = %s", spell(p, node->body + 1, last->first), out, spell(p, last->first + 1, last->end));
            }
        const char *kernel = format(p, "__global__ void %s(%s) {%s}", word_at(s, node->name)->text, parameters, body);
        cut(p, node->first, node->end);
        offer_put(p, top->end, top->end, kernel);
    }
}

const struct reducer device_to_kernel = { "device-to-kernel", STAGE_REWRITE, MAY_GROW, propose };
