/* Hide from the compiler an inline function or a template that nothing names. */
#include "workaround/remedies/expressions.h"

static bool is_emitted_anyway(const struct syntax *s, const struct node *node)
{
    struct range head = { node->first, node->body };
    if (range_has_any(s, head, "virtual override final extern used constructor destructor"))
        return true;
    return node->header == NOWHERE && node->scope != IN_CLASS &&
           !range_has_any(s, head, "inline static constexpr __inline__ __forceinline__");
}

/* The language itself calls these. */
static const char implicit_names[] =
    "begin end get main await_ready await_suspend await_resume await_transform get_return_object "
    "initial_suspend final_suspend return_value return_void yield_value unhandled_exception "
    "get_return_object_on_allocation_failure";

static void propose(const struct syntax *s, const struct node *node, struct drafter *d)
{
    if (node->kind != NODE_FUNCTION || node->body == NOWHERE || !is_name(s, node->name))
        return;
    if (name_info(s, node->name)->uses > 1 || is_among(s, node->name, implicit_names) ||
        is_emitted_anyway(s, node))
        return;
    draft_in(d, IN_PROBE, (struct change){ .range = node_range(node), .text = "" });
    draft_in(d, IN_PATCH | IN_CHECK,
             (struct change){ { node->first, node->first }, .text = "\n#ifndef __NVCC__\n" });
    draft_in(
        d, IN_PATCH | IN_CHECK,
        (struct change){ { node->end, node->end }, .clings_back = true, .text = "\n#endif\n" });
    draft_close(d, node_range(node));
}

const struct remedy hide_unused = { "hide-unused", "hides a function that this source does not use",
                                    "Another CUDA source that uses it will no longer compile.",
                                    propose };
