#include "nvcc/xref.h"

#include "base/files.h"

#include <string.h>

/* One line, in fields between tabs: the symbol's address, its name, a letter, the file, the line, the column. */
enum { SYMBOL, NAME, LETTER, FILE_NAME, LINE, COLUMN, FIELDS };

static GArray *line_starts(GBytes *text)
{
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_array_append_vals(starts, &(size_t){ 0 }, 1);
    for (const char *base = bytes_text(text), *at = base; (at = strchr(at, '\n')); at++)
        g_array_append_vals(starts, &(size_t){ (size_t)(at + 1 - base) }, 1);
    return starts;
}

static void add(GHashTable *evidence, void *place, unsigned more)
{
    if (place)
        g_hash_table_insert(evidence, place,
                            GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(evidence, place)) | more));
}

GHashTable *xref_read(const char *listing, GBytes *text, int skipped_lines)
{
    GHashTable *evidence = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* by symbol: where it is declared */
    g_autoptr(GArray) starts = line_starts(text);
    for (const char *end; (end = strchr(listing, '\n')); listing = end + 1) {
        const char *fields[FIELDS] = { listing };
        int count = 1;
        while (count < FIELDS &&
               (fields[count] = memchr(fields[count - 1], '\t', (size_t)(end - fields[count - 1]))))
            fields[count++]++;
        guint64 line =
            count == FIELDS ? strtoull(fields[LINE], NULL, 10) - (guint64)skipped_lines - 1 : G_MAXUINT64;
        if (line >= starts->len)
            continue;
        void *symbol = GSIZE_TO_POINTER(strtoull(fields[SYMBOL], NULL, 16));
        void *place = GSIZE_TO_POINTER(g_array_index(starts, size_t, line) + strtoull(fields[COLUMN], NULL, 10));
        char letter = *fields[LETTER];
        if (strchr("dDtT", letter))
            g_hash_table_insert(places, symbol, place);
        if (letter == 't' || letter == 'T')
            add(evidence, place, letter == 't' ? WAS_DEDUCED : WAS_DEDUCED | WAS_INSTANTIATED);
        else if (letter != 'd' && letter != 'D')
            add(evidence, g_hash_table_lookup(places, symbol), WAS_REFERENCED);
    }
    return evidence;
}
