/* Have a device function compiled by taking its address, in place of all that follows it. That
 * bypasses the callers, which may run through a whole library:
 *     ...  ->  __device__ auto use = &Functor<float>::operator(); */
#include "reducers/rewrite.h"

enum { MOST_OFFERS = 40 };

/* The function as it is named from outside all namespaces' own code, or NULL if its arguments
 * cannot be told. */
static const char *instance_of(const struct syntax *s, struct proposals *p, const struct node *node)
{
    const char *name = is_name(s, node->name) ? word_at(s, node->name)->text
                                              : spell(p, node->name, node->parameters);
    const char *arguments = node->header == NOWHERE ? "" : NULL;
    if (!arguments && node->arguments == NOWHERE)
        arguments = written_arguments(s, texts_of(p), node);
    else if (!arguments && range_is_empty(inside(s, node->header)))
        arguments = spell_range(p, inside(s, node->arguments));
    if (!arguments && node->arguments == NOWHERE && s->facts)
        arguments = deduced_arguments(s, texts_of(p), node);
    if (!arguments || node->scope >= IN_BLOCK)
        return NULL;
    const char *own = *arguments ? format(p, "%s<%s>", name, arguments) : name;
    const char *class = node->scope == IN_CLASS ? instance_of(s, p, node_parent(s, node)) : "";
    return !class ? NULL : *class ? format(p, "%s::%s", class, own) : own;
}

static void propose(const struct syntax *s, struct proposals *p)
{
    int offers = 0;
    each_node(node, s) {
        if (node->kind != NODE_FUNCTION || node->body == NOWHERE ||
            find_in_head(s, node, "__device__") == NOWHERE ||
            is_constructor(s, node, node_parent(s, node)) || is_qualified(s, node->name) ||
            offers == MOST_OFFERS)
            continue;
        const char *instance = instance_of(s, p, node);
        if (!instance)
            continue;
        put_as_last(s, p, outermost(s, node),
                    format(p, "__device__ auto %s = &%s;", fresh_name(s, p, "use"), instance));
        offer(p);
        offers++;
    }
}

const struct reducer point_at_device_function = { "point-at-device-function", STAGE_DELETE,
                                                  NEEDS_FACTS, propose };
