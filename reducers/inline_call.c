/* Replace a call by the function's body:  int f(int x) { return x + 1; } f(2)  ->  (2 + 1) */
#include "reducers/rewrite.h"

static void propose_statements(const struct syntax *s, struct proposals *p, const struct node *function)
{
    each_use(use, s, function->name) {
        const struct node *caller = node_around(s, use);
        int call = call_after(s, use);
        if (call == NOWHERE || !refers_to(s, use, function) || !caller || caller->scope < IN_BLOCK)
            continue;
        g_autoptr(GArray) bindings = bindings_new();
        bind_list(s, p, bindings, function->header, arguments_after(s, use));
        bind_list(s, p, bindings, function->parameters, call);
        const char *body = substitute(s, p, inside(s, function->body), bindings);
        put(p, caller->first, caller->end, caller->scope == IN_CONTROL ? format(p, "{%s}", body) : body);
        if (name_info(s, use)->uses == 2)
            cut(p, function->first, function->end);
        offer(p);
    }
}

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        if (node->kind != NODE_FUNCTION || node->body == NOWHERE || !is_name(s, node->name))
            continue;
        struct range body = inside(s, node->body);
        if (is(s, body.first, "return") && node[1].end == body.end)
            offer_expansion(s, p, node, (struct range){ body.first + 1, body.end - 1 }, AS_CALL);
        else
            propose_statements(s, p, node);
    }
}

const struct reducer inline_call = { "inline-call", STAGE_REWRITE, MAY_GROW, propose };
