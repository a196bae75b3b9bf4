#include "session/origins.h"

#include "base/files.h"
#include "base/lists.h"
#include "base/text.h"
#include "source/prelude.h"
#include "syntax/sections.h"
#include "syntax/syntax.h"

enum { SOURCE_COLUMN = 60, MOST_NAMES = 200 };

char *place_in_source(const struct origins *origins, size_t offset)
{
    struct origin origin = origins_find(origins, offset);
    return origin.file && *origin.file ? g_strdup_printf("%s:%u", origin.file, origin.line) : NULL;
}

char *place_in_step(struct store *store, const struct origins *origins, int64_t step, size_t offset)
{
    g_autoptr(GArray) offsets = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_array_append_val(offsets, offset);
    store_trace_back(store, step, offsets);
    return place_in_source(origins, g_array_index(offsets, size_t, 0));
}

static void describe_lines(struct store *store, const struct origins *origins, int64_t step,
                           const char *text, const GArray *starts, GString *out)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GArray) offsets = array_copy(starts);
    store_trace_back(store, step, offsets);
    for (guint i = 0; lines[i] && lines[i + 1]; i++) {
        bool known = i < starts->len && g_array_index(starts, size_t, i) != NO_ORIGIN &&
                     text_matches(lines[i], "\\w");
        g_autofree char *where =
            known ? place_in_source(origins, g_array_index(offsets, size_t, i)) : NULL;
        g_string_append_printf(out, "  %-*s%s%s\n", where ? SOURCE_COLUMN : 0, lines[i],
                               where ? " // " : "", where ? where : "");
    }
}

/* The newest step before the names were changed. */
static int64_t before_renaming(struct store *store, int64_t step, int64_t *last_renaming)
{
    g_autoptr(GArray) steps = store_ancestry(store, step);
    guint i = steps->len;
    while (i > 0 && !text_matches(store_step(store, g_array_index(steps, int64_t, i - 1)).reducer,
                                  "-name\\z|\\A(flags|plan|go-back)\\z"))
        i--;
    *last_renaming = i ? g_array_index(steps, int64_t, i - 1) : step;
    while (i > 1 && text_matches(store_step(store, g_array_index(steps, int64_t, i - 1)).reducer,
                                 "\\A(hide-name|neutral-name|flags|plan|go-back)\\z"))
        i--;
    return i ? g_array_index(steps, int64_t, i - 1) : step;
}

/* Reducers make up names too, which would tell the user nothing. */
static bool has_name(GBytes *text, const struct word *name)
{
    for (const char *at = bytes_text(text); (at = strstr(at, name->text)); at++)
        if (at > bytes_text(text) && g_ascii_isspace(at[-1]) && at[name->length] == ' ')
            return true;
    return false;
}

/* Renaming changes no token's place, so the two texts are read side by side. */
static void describe_names(struct store *store, int64_t step, GString *out)
{
    int64_t renamed;
    g_autoptr(GArray) steps = store_ancestry(store, step);
    g_autoptr(GBytes) old_text = store_text(store, before_renaming(store, step, &renamed));
    g_autoptr(GBytes) new_text = store_text(store, renamed);
    struct lexer old = lexer_for_normal(bytes_text(old_text), 0, g_bytes_get_size(old_text));
    struct lexer new = lexer_for_normal(bytes_text(new_text), 0, g_bytes_get_size(new_text));
    g_autoptr(GBytes) source = store_text(store, g_array_index(steps, int64_t, 0));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (const struct word *was, *is; (was = lexer_next(&old)) && (is = lexer_next(&new)) &&
                                      g_hash_table_size(seen) < MOST_NAMES;)
        if (was != is && is->kind == WORD_NAME && !g_hash_table_contains(seen, is) &&
            has_name(source, was) && g_hash_table_add(seen, (void *)is))
            g_string_append_printf(out, "%s%s = %s",
                                   g_hash_table_size(seen) == 1 ? "Names: " : ", ", is->text,
                                   was->text);
    if (g_hash_table_size(seen) > 0)
        g_string_append_c(out, '\n');
}

void describe_origins(struct store *store, const struct origins *origins, int64_t step,
                      const struct bundle *bundle, GString *out)
{
    for (guint i = 0; i < bundle->names->len; i++) {
        g_string_append_printf(out, "%s, with where each line comes from:\n",
                               strings_at(bundle->names, i));
        describe_lines(store, origins, step, strings_at(bundle->texts, i),
                       bundle->origins->pdata[i], out);
    }
    describe_names(store, step, out);
}

char *describe_step(struct store *store, int64_t step, bool with_origins)
{
    struct reduction_record record = store_load(store, store_step(store, step).reduction);
    g_autoptr(GBytes) text = store_text(store, step);
    struct origins *origins = origins_decode(record.origins);
    bool real_prelude = prelude_is_intact(text, record.source);
    bool borrows = step == store_final_step(store) && prelude_keeps_names(text, record.source);
    g_autoptr(Bundle) bundle =
        bundle_make(text, real_prelude || borrows ? FORM_BODY : FORM_WHOLE, NULL, true);
    GString *out = g_string_new(NULL);
    if (with_origins)
        describe_origins(store, origins, step, bundle, out);
    origins_free(origins);
    for (guint i = 0; !with_origins && i < bundle->names->len; i++) {
        if (bundle->names->len > 1)
            g_string_append_printf(out, "// %s\n", strings_at(bundle->names, i));
        g_string_append(out, strings_at(bundle->texts, i));
    }
    reduction_record_release(&record);
    return g_string_free(out, FALSE);
}
