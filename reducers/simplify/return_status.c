/* End a program with the status that its last statement checks, which frees the checking macro or
 * function:
 *     int main() { CHECK(cudaDeviceSynchronize()); }
 * ->  int main() { return cudaDeviceSynchronize(); } */
#include "reducers/reducer.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(function, s) {
        if (function->kind != NODE_FUNCTION || !is(s, function->name, "main"))
            continue;
        const struct node *last = NULL;
        each_child(child, s, function)
            last = child;
        if (!last || !is_name(s, last->first) || !opens_with(s, last->first + 1, "(") ||
            skip(s, last->first + 1) + 1 != last->end)
            continue;
        g_autoptr(GArray) arguments = list_items(s, inside(s, last->first + 1));
        if (arguments->len > 0 && closes(s, item_at(arguments, 0).end - 1))
            offer_put(p, last->first, last->end,
                      format(p, "return %s;", spell_range(p, item_at(arguments, 0))));
    }
}

const struct reducer return_status = { "return-status", STAGE_SIMPLIFY, 0, propose };
