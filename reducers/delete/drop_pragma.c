/* Delete a pragma, another directive, or a line of a file that is not C++. */
#include "reducers/reducer.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    for (int i = 0; i < s->count; i++)
        if (is_kind(s, i, WORD_DIRECTIVE))
            offer_cut(p, i, i + 1);
}

const struct reducer drop_pragma = { "drop-pragma", STAGE_DELETE, ALL_AT_ONCE | ANY_LANGUAGE,
                                     propose };
