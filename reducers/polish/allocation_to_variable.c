/* Replace memory from cudaMalloc by one managed element:
 *     void f() { int *p; cudaMalloc(&p, 4); k<<<1, 1>>>(p); }
 * ->  __managed__ int p; void f() { k<<<1, 1>>>(&p); } */
#include "reducers/rewrite.h"

static bool is_allocated_at(const struct syntax *s, int use)
{
    int call = node_around(s, use)->first;
    return is(s, use - 1, "&") && (is(s, call, "cudaMalloc") || is(s, call, "cudaMallocManaged"));
}

static void offer_before(const struct syntax *s, struct proposals *p, const struct node *pointer,
                         const struct node *place)
{
    put(p, place->first, place->first,
        format(p, "__managed__ %s %s;", spell(p, pointer->start, pointer->name - 1),
               word_at(s, pointer->name)->text));
    each_use(use, s, pointer->name) {
        if (!refers_to(s, use, pointer))
            continue;
        if (is_allocated_at(s, use) || is(s, use - 2, "cudaFree"))
            cut_node(p, node_around(s, use));
        else
            put(p, use, use + 1,
                format(p, is_one_of(s, use + 1, ",);") ? "&%s" : "(&%s)", word_at(s, use)->text));
    }
    offer_cut(p, pointer->first, pointer->end);
}

/* It comes before the kernels of its file if it can, so that they can use it without a parameter.
 */
static const struct node *first_kernel_before(const struct syntax *s, const struct node *function)
{
    const struct node *found = function;
    for (int i = function->first - 1; i >= 0 && !is_kind(s, i, WORD_BOUNDARY); i--)
        if (is(s, i, "__global__") && node_around(s, i))
            found = outermost(s, node_around(s, i));
    return found;
}

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        if (node->kind != NODE_VARIABLE || node->scope != IN_BLOCK || node->several ||
            !is(s, node->name - 1, "*"))
            continue;
        int use = s->next_use[node->name];
        if (use == NOWHERE || !refers_to(s, use, node) || !is_allocated_at(s, use))
            continue;
        offer_before(s, p, node, first_kernel_before(s, outermost(s, node)));
        offer_before(s, p, node, outermost(s, node));
    }
}

const struct reducer allocation_to_variable = { "allocation-to-variable", STAGE_POLISH, 0,
                                                propose };
