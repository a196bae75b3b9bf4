/* Edits that several reducers draft. */
#include "reducers/rewrite.h"

void cut_item(const struct syntax *s, struct proposals *p, int opener, guint index, bool with_brackets)
{
    g_autoptr(GArray) items = list_items(s, inside(s, opener));
    if (with_brackets && items->len <= 1)
        cut(p, opener, skip(s, opener));
    else if (index < items->len)
        cut(p, item_with_comma(items, index).first, item_with_comma(items, index).end);
}

void cut_node(struct proposals *p, const struct node *node)
{
    put(p, node->first, node->end, node->scope == IN_CONTROL ? ";" : "");
}

void put_void_return(const struct syntax *s, struct proposals *p, const struct node *function)
{
    struct range type = declared_type(s, function);
    if (!range_is_empty(type) && !(is(s, type.first, "void") && type.end == type.first + 1))
        put(p, type.first, type.end, "void");
    int arrow = find_in_head(s, function, "->");
    if (arrow != NOWHERE)
        cut(p, arrow, function->body == NOWHERE ? function->end - 1 : function->body);
    for (const struct node *inner = function + 1; inner < s->nodes + function->after; inner++) {
        if (!is(s, inner->first, "return"))
            continue;
        if (is(s, inner->first + 1, "{"))
            cut_node(p, inner);
        else
            cut(p, inner->first, inner->first + 1);
    }
}
