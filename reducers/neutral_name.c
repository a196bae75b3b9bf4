/* Give hidden names short ones by kind:  struct hidden_1 { int hidden_2; };  ->  struct A { int a; }; */
#include "reducers/rewrite.h"

/* None of these is a macro or a global name of nvcc's prelude, as I, y0 and j1 are.
 * The last letter takes numbers. */
static const struct {
    unsigned roles;
    const char *letters;
} kinds[] = {
    { ROLE_NAMESPACE, "N" },          { ROLE_CONCEPT, "K" },     { ROLE_CLASS | ROLE_ALIAS, "ABCDEFGHS" },
    { ROLE_TYPE_PARAMETER, "TUVWP" }, { ROLE_FUNCTION, "fghk" }, { 0, "abcdemnpqrsv" },
};

static const char *next_name(const struct syntax *s, struct proposals *p, size_t kind, int *count)
{
    const char *letters = kinds[kind].letters, *name;
    int last = (int)strlen(letters) - 1;
    do {
        int index = (*count)++;
        name = index <= last ? format(p, "%c", letters[index]) : format(p, "%c%d", letters[last], index - last + 1);
    } while (text_uses(s, name));
    return name;
}

static void propose(const struct syntax *s, struct proposals *p)
{
    int counts[G_N_ELEMENTS(kinds)] = { 0 };
    for (int i = 0; i < s->count; i++) {
        if (!is_name(s, i) || name_info(s, i)->first_use != i || !g_str_has_prefix(word_at(s, i)->text, "hidden_"))
            continue;
        size_t kind = 0;
        while (kinds[kind].roles && !has_role(s, i, kinds[kind].roles))
            kind++;
        const char *name = next_name(s, p, kind, &counts[kind]);
        each_use(use, s, i)
            put(p, use, use + 1, name);
        offer(p);
    }
}

const struct reducer neutral_name = { "neutral-name", STAGE_RENAME, ALL_AT_ONCE | ANY_LANGUAGE, propose };
