/* Replace a type or a trait by one of its template arguments:
 *     typename remove_cv<T>::type  ->  T */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    for (int i = 0; i < s->count; i++) {
        int end = starts_chain(s, i) && !is_member_access(s, i) ? chain_end(s, i) : i;
        if (end == i || is_declared_name(s, chain_last_name(s, end)) ||
            (is(s, end, "(") && !starts_type(s, i)))
            continue;
        for (int k = i; k < end; k = skip(s, k)) {
            if (!opens_with(s, k, "<"))
                continue;
            g_autoptr(GArray) items = list_items(s, inside(s, k));
            for (guint n = 0; n < items->len; n++) {
                struct range item = item_at(items, n);
                item.end -= is(s, item.end - 1, "...");
                if (is_kind(s, item.first, WORD_NUMBER))
                    continue;
                offer_put(p, i, end, spell_range(p, item));
                offer_put_everywhere(s, p, (struct range){ i, end + is_one_of(s, end, "&*") },
                                     spell_range(p, item));
            }
            /* And by the class alone:  A<T>::self  ->  A<T> */
            if (skip(s, k) < end && starts_type(s, i))
                offer_put(p, i, end, spell(p, i + is(s, i, "typename"), skip(s, k)));
        }
    }
}

const struct reducer type_to_argument = { "type-to-argument", STAGE_SIMPLIFY, 0, propose };
