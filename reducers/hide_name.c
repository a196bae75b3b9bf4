/* Give a name one that says nothing and meets no other:  render_scene  ->  hidden_7 */
#include "reducers/rewrite.h"

#include "base/text.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    int count = 0;
    for (int i = 0; i < s->count; i++) {
        if (!is_name(s, i) || name_info(s, i)->first_use != i || is_public(p, i))
            continue;
        const char *name = word_at(s, i)->text;
        if (text_matches(name, "\\A(__(builtin|is|has|nv)_|hidden_\\d+\\z|\\.|%[a-z]{1,3}\\d*\\z)") ||
            strchr(name, '.'))
            continue;
        const char *hidden;
        do
            hidden = format(p, "hidden_%d", ++count);
        while (text_uses(s, hidden));
        each_use(use, s, i)
            put(p, use, use + 1, hidden);
        offer(p);
    }
}

const struct reducer hide_name = { "hide-name", STAGE_HIDE, ALL_AT_ONCE | ANY_LANGUAGE, propose };
