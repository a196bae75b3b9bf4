/* Name the parameters that have no name:  void f(Args...)  ->  void f(Args... unnamed1) */
#include "workaround/remedies/remedy.h"

static void propose(const struct syntax *s, const struct node *node, struct drafter *d)
{
    if (node->kind != NODE_FUNCTION)
        return;
    g_autoptr(GArray) items = list_items(s, inside(s, node->parameters));
    for (guint i = 0; i < items->len; i++) {
        struct parameter parameter = parameter_of(s, item_at(items, i));
        struct range type = parameter.type;
        bool is_no_parameter =
            type.end - type.first == 1 && (is(s, type.first, "...") || is(s, type.first, "void"));
        if (parameter.name == NOWHERE && !is_no_parameter && !is_one_of(s, type.end - 1, ")]"))
            draft_after(d, type.end - 1, " %s", draft_name(d, draft_format(d, "unnamed%u", i + 1)));
    }
    draft_close(d, (struct range){ node->name, skip(s, node->parameters) });
}

const struct remedy name_parameters = { "name-parameters", "names a function's parameters", NULL,
                                        propose };
