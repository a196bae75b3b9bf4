#include "workaround/macros.h"

#include "base/files.h"
#include "base/text.h"

#include <string.h>

enum { DEEPEST = 12, MOST_PIECES = 5000 };

struct definition {
    const char *path;
    size_t start, end; /* of all after the name */
};

struct macros {
    struct tree *tree;
    GHashTable *definitions; /* by name: a GArray */
};

struct macro {
    GPtrArray *parameters; /* words; NULL if it takes none */
    bool variadic;
    GArray *body;
};

static void add_definitions(struct macros *macros, const char *path)
{
    const GRegex *pattern =
        text_pattern("^[ \\t]*#[ \\t]*define[ \\t]+(\\w+)((?:[^\\\\\\n]++|\\\\\\r?\\n?)*+)");
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, bytes_text(tree_text(macros->tree, path)), 0, &match);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        int start, end;
        g_match_info_fetch_pos(match, 2, &start, &end);
        if (!g_hash_table_contains(macros->definitions, name))
            g_hash_table_insert(macros->definitions, g_strdup(name),
                                g_array_new(FALSE, FALSE, sizeof(struct definition)));
        g_array_append_vals(g_hash_table_lookup(macros->definitions, name),
                            &(struct definition){ path, (size_t)start, (size_t)end }, 1);
    }
}

struct macros *macros_new(struct tree *tree, const GPtrArray *paths)
{
    struct macros *macros = g_new(struct macros, 1);
    *macros = (struct macros){ tree, g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                           (GDestroyNotify)g_array_unref) };
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *path = path_resolved(strings_at(paths, i));
        add_definitions(macros, g_intern_string(path));
    }
    return macros;
}

void macros_free(struct macros *macros)
{
    g_hash_table_unref(macros->definitions);
    g_free(macros);
}

static bool piece_is(const GArray *pieces, guint index, const char *text)
{
    return index < pieces->len && strcmp(piece_at(pieces, index)->word->text, text) == 0;
}

/* Takes the list from the front of the body. */
static void read_parameters(struct macro *macro)
{
    macro->parameters = g_ptr_array_new();
    guint i = 1;
    for (; i < macro->body->len && !piece_is(macro->body, i, ")"); i++) {
        const struct word *word = piece_at(macro->body, i)->word;
        macro->variadic = piece_is(macro->body, i, "...");
        if (macro->variadic && piece_at(macro->body, i - 1)->word->kind == WORD_MARK)
            word = word_intern("__VA_ARGS__", strlen("__VA_ARGS__"), WORD_NAME);
        if (word->kind != WORD_MARK)
            g_ptr_array_add(macro->parameters, (void *)word);
    }
    g_array_remove_range(macro->body, 0, MIN(i + 1, macro->body->len));
}

static struct macro read_macro(struct macros *macros, const struct definition *definition)
{
    GBytes *text = tree_text(macros->tree, definition->path);
    struct macro macro = { .body = pieces_between(definition->path, text, definition->start,
                                                  definition->end) };
    if (bytes_text(text)[definition->start] == '(')
        read_parameters(&macro);
    int braces = 0;
    for (guint i = 0; i < macro.body->len; i++) {
        struct piece *piece = piece_at(macro.body, i);
        piece->before.at[0].context = piece->after.at[0].context = definition->start;
        piece->before.at[0].is_bare = braces == 0;
        braces += piece_is(macro.body, i, "{") - piece_is(macro.body, i, "}");
    }
    return macro;
}

static void macro_release(struct macro *macro)
{
    g_clear_pointer(&macro->parameters, g_ptr_array_unref);
    g_clear_pointer(&macro->body, g_array_unref);
}

static int likelihood(const struct macro *macro, GHashTable *expected)
{
    int score = 0;
    for (guint i = 0; i < macro->body->len; i++) {
        const struct word *word = piece_at(macro->body, i)->word;
        if (g_hash_table_contains(expected, word))
            score++;
        else if (word->kind != WORD_NAME)
            score -= 2; /* a name may be a parameter or another macro */
    }
    return score;
}

/* Its body is NULL if the word is no macro. */
static struct macro likeliest_macro(struct macros *macros, const struct word *word,
                                    GHashTable *expected)
{
    struct macro best = { 0 };
    const GArray *definitions = g_hash_table_lookup(macros->definitions, word->text);
    for (guint i = 0; definitions && i < definitions->len; i++) {
        struct macro macro = read_macro(macros, &g_array_index(definitions, struct definition, i));
        if (!best.body || likelihood(&macro, expected) > likelihood(&best, expected)) {
            macro_release(&best);
            best = macro;
        } else {
            macro_release(&macro);
        }
    }
    return best;
}

static void put_outside(struct spots *inner, const struct spots *outer)
{
    struct spots both = *outer;
    for (int i = 0; i < inner->count && both.count < MOST_SPOTS; i++)
        both.at[both.count++] = inner->at[i];
    *inner = both;
}

/* Appends what stands in place of the tokens from `first` to `last`. */
static void append_in_place_of(GArray *out, const GArray *pieces, const struct piece *first,
                               const struct piece *last)
{
    if (pieces->len == 0 || out->len > MOST_PIECES)
        return;
    g_array_append_vals(out, pieces->data, pieces->len);
    put_outside(&piece_at(out, out->len - pieces->len)->before, &first->before);
    put_outside(&piece_at(out, out->len - 1)->after, &last->after);
}

static void move_to_argument(struct spot *spot, const struct spot *call, size_t context)
{
    if (spot->path == call->path && spot->context == call->context)
        spot->context = context;
}

/* `*index` is at the ( and moves to the ). Returns a GArray of pieces for each argument. */
static GPtrArray *read_arguments(const struct macro *macro, const GArray *pieces, guint *index)
{
    GPtrArray *arguments = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    struct spot call = piece_at(pieces, *index)->after.at[0];
    size_t context = 0;
    for (int depth = 0; *index < pieces->len; ++*index) {
        bool takes_more = !macro->variadic || arguments->len < macro->parameters->len;
        bool separates = depth == 0 || (depth == 1 && takes_more && piece_is(pieces, *index, ","));
        depth += piece_is(pieces, *index, "(") - piece_is(pieces, *index, ")");
        if (depth == 0)
            break;
        struct piece piece = *piece_at(pieces, *index);
        if (separates) {
            g_ptr_array_add(arguments, g_array_new(FALSE, FALSE, sizeof(struct piece)));
            context = piece.after.at[0].offset;
            continue;
        }
        move_to_argument(&piece.before.at[0], &call, context);
        move_to_argument(&piece.after.at[0], &call, context);
        g_array_append_val(arguments->pdata[arguments->len - 1], piece);
    }
    *index = MIN(*index, pieces->len - 1);
    return arguments;
}

static GArray *substituted(const struct macro *macro, const GPtrArray *arguments)
{
    GArray *out = g_array_new(FALSE, FALSE, sizeof(struct piece));
    for (guint i = 0; i < macro->body->len; i++) {
        const struct piece *piece = piece_at(macro->body, i);
        guint index;
        if (!arguments || !g_ptr_array_find(macro->parameters, piece->word, &index))
            g_array_append_vals(out, piece, 1);
        else if (index < arguments->len && !piece_is(macro->body, i - 1, "#"))
            append_in_place_of(out, arguments->pdata[index], piece, piece);
    }
    return out;
}

static GArray *expand(struct macros *macros, const GArray *pieces, GHashTable *expected, int depth)
{
    GArray *out = g_array_new(FALSE, FALSE, sizeof(struct piece));
    for (guint i = 0; i < pieces->len && out->len <= MOST_PIECES; i++) {
        const struct piece *name = piece_at(pieces, i);
        struct macro macro = { 0 };
        if (depth < DEEPEST && !g_hash_table_contains(expected, name->word))
            macro = likeliest_macro(macros, name->word, expected);
        if (!macro.body || (macro.parameters && !piece_is(pieces, i + 1, "("))) {
            g_array_append_vals(out, name, 1);
        } else {
            i += macro.parameters != NULL;
            g_autoptr(GPtrArray) arguments =
                macro.parameters ? read_arguments(&macro, pieces, &i) : NULL;
            g_autoptr(GArray) body = substituted(&macro, arguments);
            g_autoptr(GArray) expanded = expand(macros, body, expected, depth + 1);
            append_in_place_of(out, expanded, name, piece_at(pieces, i));
        }
        macro_release(&macro);
    }
    return out;
}

GArray *macros_expand(struct macros *macros, const GArray *pieces, GHashTable *expected)
{
    return expand(macros, pieces, expected, 0);
}
