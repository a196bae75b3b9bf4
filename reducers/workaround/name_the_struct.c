/* Declare an unnamed class under its alias's name:  using A = struct {};  ->  struct A {}; */
#include "reducers/reducer.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    for (int i = 0; i < s->count; i++) {
        if (!has_trait(s, i, IS_CLASS_KEY) || !opens_with(s, i + 1, "{"))
            continue;
        int after = skip(s, i + 1);
        if (is(s, i - 3, "using")) {
            offer_put(p, i - 3, i + 1,
                      format(p, "%s %s", word_at(s, i)->text, word_at(s, i - 2)->text));
        } else if (is(s, i - 1, "typedef") && is_name(s, after)) {
            put(p, i - 1, i + 1, format(p, "%s %s", word_at(s, i)->text, word_at(s, after)->text));
            offer_cut(p, after, after + 1);
        }
    }
}

const struct reducer name_the_struct = { "name-the-struct", STAGE_WORKAROUND, 0, propose };
