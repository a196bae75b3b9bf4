/* Drop one item of a list in parentheses or angle brackets, and nothing else:  f(a, b)  ->  f(a) */
#include "reducers/reducer.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    for (int i = 0; i < s->count; i++) {
        if (!opens(s, i) || !is_one_of(s, i, "(<"))
            continue;
        g_autoptr(GArray) items = list_items(s, inside(s, i));
        for (guint k = 0; k < items->len; k++)
            offer_cut(p, item_with_comma(items, k).first, item_with_comma(items, k).end);
    }
}

const struct reducer drop_argument = { "drop-argument", STAGE_POLISH, IN_BATCHES | ANY_LANGUAGE,
                                       propose };
