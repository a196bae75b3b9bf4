#include "workaround/amendment.h"

#include "base/files.h"

static void clear_change(void *change)
{
    g_free(((struct change *)change)->text);
}

struct amendment *amendment_new(const struct remedy *remedy)
{
    struct amendment *amendment = g_new(struct amendment, 1);
    *amendment = (struct amendment){ .remedy = remedy,
                                     .changes = g_array_new(FALSE, FALSE, sizeof(struct change)) };
    g_array_set_clear_func(amendment->changes, clear_change);
    return amendment;
}

void amendment_free(struct amendment *amendment)
{
    g_array_unref(amendment->changes);
    g_free(amendment);
}

static bool goes_before(const struct change *a, const struct change *b)
{
    if (a->range.first != b->range.first)
        return a->range.first < b->range.first;
    if (a->clings_back != b->clings_back)
        return a->clings_back;
    return a->range.end < b->range.end;
}

void amendment_add(struct amendment *amendment, struct change change)
{
    guint index = amendment->changes->len;
    while (index > 0 && goes_before(&change, change_at(amendment, index - 1)))
        index--;
    g_array_insert_val(amendment->changes, index, change);
}

struct range amendment_span(const struct amendment *amendment)
{
    return (struct range){ change_at(amendment, 0)->range.first,
                           change_at(amendment, amendment->changes->len - 1)->range.end };
}

bool amendment_assumes(const struct amendment *amendment)
{
    for (guint i = 0; i < amendment->changes->len; i++)
        if (change_at(amendment, i)->venues == IN_CHECK)
            return true;
    return false;
}

char *change_text(const struct change *change, char *(*spell)(struct range, const void *data),
                  const void *data)
{
    g_auto(GStrv) pieces = g_strsplit(change->text, QUOTE_MARK, -1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; pieces[i]; i++) {
        if (i % 2 == 0) {
            g_string_append(text, pieces[i]);
            continue;
        }
        char *end;
        int first = (int)g_ascii_strtoll(pieces[i], &end, 10);
        g_autofree char *quoted =
            spell((struct range){ first, (int)g_ascii_strtoll(end, NULL, 10) }, data);
        if (!quoted)
            return NULL;
        g_string_append(text, quoted);
    }
    return g_strdup(text->str);
}

static char *spell_tokens(struct range range, const void *data)
{
    const struct syntax *s = data;
    size_t start = s->tokens[range.first].offset;
    return g_strndup(bytes_text(s->text) + start, s->tokens[range.end].offset - start);
}

void amendment_edit(const struct amendment *amendment, const struct syntax *s, enum venue venue,
                    GArray *edits, GStringChunk *texts)
{
    for (guint i = 0; i < amendment->changes->len; i++) {
        const struct change *change = change_at(amendment, i);
        if (!(change->venues & venue))
            continue;
        g_autofree char *source = change_text(change, spell_tokens, s);
        g_autoptr(GString) normal = g_string_new(NULL);
        normal_append_source(normal, source, DIALECT_CXX);
        edits_add(edits, s->tokens[change->range.first].offset, s->tokens[change->range.end].offset,
                  g_string_chunk_insert(texts, normal->str));
    }
}
