#include "workaround/remedies/remedy.h"

#include "base/text.h"

struct drafter {
    const struct syntax *s;
    const bool *needed;
    GStringChunk *strings;
    struct amendment *open;
    GPtrArray *closed;
};

const char assumption_support[] =
    "template <bool> struct __attribute__((deprecated)) cureduce_assumes {};\n"
    "template <class A, class B> constexpr bool cureduce_same = __is_same(A, B);\n"
    /* A value that can be copied and outlive its expression unnoticed. */
    "template <class T> constexpr bool cureduce_plain =\n"
    "    !__is_reference(T) && __is_trivially_copyable(T);\n"
    /* No temporary that a result could point into. */
    "template <class T> constexpr bool cureduce_lasts =\n"
    "    __is_lvalue_reference(T) || __is_scalar(T) || __is_void(T);\n";

int next_own_token(const struct syntax *s, const struct node *node, int token)
{
    int end = node->body == NOWHERE ? node->end : node->body;
    while (token < end && node_around(s, token) != node)
        token++;
    return token < end ? token : NOWHERE;
}

static const char *format_list(struct drafter *d, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return g_string_chunk_insert(d->strings, text);
}

const char *draft_format(struct drafter *d, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_list(d, format, arguments);
    va_end(arguments);
    return text;
}

const char *draft_quote(struct drafter *d, struct range range)
{
    if (range_is_empty(range))
        return "";
    return draft_format(d, QUOTE_MARK "%d %d" QUOTE_MARK, range.first, range.end);
}

static bool is_taken(const struct syntax *s, const char *name)
{
    const struct word *word = word_intern(name, strlen(name), WORD_NAME);
    return word->id < s->name_count && s->names[word->id].uses > 0;
}

const char *draft_name(struct drafter *d, const char *stem)
{
    const char *name = stem;
    for (int number = 2; is_taken(d->s, name); number++)
        name = draft_format(d, "%s%d", stem, number);
    return name;
}

void draft_in(struct drafter *d, unsigned venues, struct change change)
{
    change.text = g_strdup(change.text);
    change.venues = venues;
    amendment_add(d->open, change);
}

void draft_instead(struct drafter *d, struct range range, const char *text)
{
    draft_in(d, EVERYWHERE, (struct change){ .range = range, .text = (char *)text });
}

void draft_before(struct drafter *d, int token, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    draft_instead(d, (struct range){ token, token }, format_list(d, format, arguments));
    va_end(arguments);
}

void draft_after(struct drafter *d, int token, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = (char *)format_list(d, format, arguments);
    va_end(arguments);
    draft_in(d, EVERYWHERE,
             (struct change){ { token + 1, token + 1 }, .clings_back = true, .text = text });
}

void draft_ahead(struct drafter *d, const struct node *node, const char *text)
{
    int first = node->first;
    d->open->adds_statement = true;
    if (node->scope == IN_CONTROL) {
        draft_before(d, first, "{ %s ", text);
        draft_after(d, node->end - 1, " }");
    } else {
        draft_before(d, first, "%s\n", text);
    }
}

void draft_assumption(struct drafter *d, int token, const char *setting, const char *condition)
{
    const char *text =
        draft_format(d, "static_assert(sizeof(cureduce_assumes<(%s)>), \"\"); ", condition);
    if (*setting)
        text = draft_format(d, "{ %s %s} ", setting, text);
    draft_in(d, IN_CHECK, (struct change){ .range = { token, token }, .text = (char *)text });
}

static bool has_needed(const struct drafter *d, struct range range)
{
    for (int i = range.first; i < range.end; i++)
        if (!d->needed || d->needed[i])
            return true;
    return false;
}

void draft_close(struct drafter *d, struct range focus)
{
    struct amendment *amendment = d->open;
    amendment->focus = focus;
    d->open = amendment_new(amendment->remedy);
    if (amendment->changes->len > 0 && has_needed(d, focus))
        g_ptr_array_add(d->closed, amendment);
    else
        amendment_free(amendment);
}

/* By node: whether it holds a needed token. */
static bool *nodes_concerned(const struct syntax *s, const bool *needed)
{
    bool *concerned = g_new0(bool, s->node_count + 1);
    for (int i = 0; i < s->count; i++) {
        const struct node *node = !needed || needed[i] ? node_around(s, i) : NULL;
        for (; node && !concerned[node - s->nodes]; node = node_parent(s, node))
            concerned[node - s->nodes] = true;
    }
    return concerned;
}

GPtrArray *amendments_by(const struct remedy *const *list, const struct syntax *s,
                         const bool *needed)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    g_autofree bool *concerned = nodes_concerned(s, needed);
    struct drafter d = { s, needed, strings, NULL,
                         g_ptr_array_new_with_free_func((GDestroyNotify)amendment_free) };
    for (const struct remedy *const *remedy = list; *remedy; remedy++) {
        d.open = amendment_new(*remedy);
        for (int i = s->node_count; i-- > 0;)
            if (concerned[i])
                (*remedy)->propose(s, &s->nodes[i], &d);
        amendment_free(d.open);
    }
    return d.closed;
}
