/* Give an unnamed namespace a name to be reached by. Its members keep their internal linkage.
 *     namespace { ... }  ->  inline namespace own_part { namespace { ... } } */
#include "workaround/remedies/remedy.h"

static bool is_unnamed(const struct syntax *s, const struct node *node)
{
    return node->kind == NODE_NAMESPACE && is(s, node->first, "namespace") && node->name == NOWHERE;
}

static const struct word *outer_name(const struct syntax *s, const struct node *node)
{
    return word_at(s, node->parent == NOWHERE ? NOWHERE : node_parent(s, node)->name);
}

static void propose(const struct syntax *s, const struct node *node, struct drafter *d)
{
    if (!is_unnamed(s, node))
        return;
    each_node(other, s)
        if (other != node && is_unnamed(s, other) && outer_name(s, other) == outer_name(s, node))
            return; /* the two would no longer be one */
    draft_before(d, node->first, "inline namespace %s { ", draft_name(d, "own_part"));
    draft_after(d, node->end - 1, " }");
    draft_close(d, node_range(node));
}

const struct remedy name_namespace = { "name-namespace",
                                       "puts an unnamed namespace inside an inline one", NULL,
                                       propose };
