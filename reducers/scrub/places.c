#include "reducers/scrub/places.h"

#include "base/files.h"
#include "syntax/spellings.h"

struct gathering {
    const char *text;
    GPtrArray *list;
    GHashTable *by_spelling;
    GString *spelling;
};

static void free_places(void *data)
{
    struct places *places = data;
    g_free(places->spelling);
    g_array_unref(places->all);
    g_array_unref(places->names);
    g_free(places);
}

static void add_place(struct spelling spelling, const struct word *token, void *data)
{
    struct gathering *g = data;
    g_string_append_len(g_string_truncate(g->spelling, 0), spelling.start, (gssize)spelling.length);
    struct places *places = g_hash_table_lookup(g->by_spelling, g->spelling->str);
    if (!places) {
        places = g_new(struct places, 1);
        *places = (struct places){ g_strdup(g->spelling->str), edits_new(), edits_new(), false };
        g_hash_table_insert(g->by_spelling, places->spelling, places);
        g_ptr_array_add(g->list, places);
    }
    size_t start = (size_t)(spelling.start - g->text);
    edits_add(places->all, start, start + spelling.length, "");
    places->is_suffix |=
        *spelling.start == '_' && (token->kind == WORD_NUMBER || spelling.start[-1] == '"');
    if (token->kind == WORD_NAME)
        edits_add(places->names, start, start + spelling.length, "");
}

GPtrArray *places_by_spelling(const struct syntax *s, GHashTable **taken)
{
    g_autoptr(GString) spelling = g_string_new(NULL);
    *taken = g_hash_table_new(g_str_hash, g_str_equal);
    struct gathering g = { bytes_text(s->text), g_ptr_array_new_with_free_func(free_places), *taken,
                           spelling };
    struct lexer lexer = lexer_for_normal(g.text, s->tokens[0].offset, g_bytes_get_size(s->text));
    for (const struct word *word; (word = lexer_next(&lexer));)
        spellings_of_token(&lexer, word, add_place, &g);
    return g.list;
}
