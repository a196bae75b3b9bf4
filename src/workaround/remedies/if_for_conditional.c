/* Write ?: with if, where both sides are values of one type:
 *     c ? x : y  ->  [&] { if (c) return x; else return y; }() */
#include "workaround/remedies/expressions.h"

static const char *both_are_values(const struct syntax *s, struct drafter *d, struct range whole,
                                   const struct conditional *parts)
{
    const char *yes = draft_quote(d, parts->yes);
    return draft_format(d,
                        "cureduce_same<decltype((%s)), decltype((%s))> && "
                        "cureduce_plain<decltype((%s))> && %s",
                        yes, draft_quote(d, parts->no), yes, has_no_inner_temporary(s, d, whole));
}

static void propose(const struct syntax *s, const struct node *node, struct drafter *d)
{
    g_autoptr(GArray) values = expressions_of(s, node);
    for (guint i = 0; i < values->len; i++) {
        struct range whole = item_at(values, i);
        struct conditional parts;
        if (!is_conditional(s, whole, &parts) ||
            range_has_any(s, whole, "co_await co_yield __func__ __PRETTY_FUNCTION__ __FUNCTION__"))
            continue;
        bool can_capture = node->scope != IN_NAMESPACE || node->kind == NODE_FUNCTION;
        draft_before(d, whole.first, "[%s] { ", can_capture ? "&" : "");
        draft_assumption(d, whole.first, "", both_are_values(s, d, whole, &parts));
        draft_before(d, whole.first, "if (");
        draft_after(d, parts.condition.end - 1, ")");
        draft_instead(d, one_token(parts.condition.end), " return ");
        draft_after(d, parts.yes.end - 1, ";");
        draft_instead(d, one_token(parts.yes.end), " else return ");
        draft_after(d, whole.end - 1, "; }()");
        draft_close(d, whole);
    }
}

const struct remedy if_for_conditional = {
    "if-for-conditional", "writes a ?: with if, in a lambda that is called at once", NULL, propose
};
