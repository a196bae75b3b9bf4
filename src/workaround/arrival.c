#include "workaround/arrival.h"

#include "base/files.h"
#include "base/stop.h"
#include "workaround/remedies/remedy.h"

/* The two units are read side by side, without their directives. */
struct walk {
    const struct syntax *s;
    const struct treatment *treatment;
    const GPtrArray *words; /* of the amended one */
    int token;
    guint word;
    bool other_strings;
};

static bool counts(const struct word *word)
{
    return word->kind != WORD_DIRECTIVE && word->kind != WORD_BOUNDARY;
}

static GPtrArray *words_of(struct lexer lexer)
{
    GPtrArray *words = g_ptr_array_new();
    for (const struct word *word; (word = lexer_next(&lexer));)
        if (counts(word))
            g_ptr_array_add(words, (void *)word);
    return words;
}

/* Digits may come from __LINE__ or __COUNTER__, in a name too. */
static bool agree_but_for_digits(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static bool take_word(struct walk *walk, const struct word *expected)
{
    const struct word *word = walk->word < walk->words->len ? walk->words->pdata[walk->word] : NULL;
    if (!word)
        return false;
    if (word != expected && !agree_but_for_digits(word->text, expected->text)) {
        if (word->kind != WORD_STRING || expected->kind != WORD_STRING)
            return false;
        walk->other_strings = true;
    }
    walk->word++;
    return true;
}

/* What an amendment makes of the tokens that it spans. */
static GPtrArray *words_after(const struct syntax *s, const struct amendment *amendment)
{
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    g_autoptr(GArray) edits = edits_new();
    amendment_edit(amendment, s, IN_PROBE | IN_CHECK, edits, texts);
    g_autoptr(GString) part = g_string_new(NULL);
    for (guint i = 0; i < edits->len; i++) {
        size_t from = i > 0 ? edits_at(edits, i - 1)->end : edits_at(edits, 0)->start;
        g_string_append_len(part, bytes_text(s->text) + from,
                            (gssize)(edits_at(edits, i)->start - from));
        g_string_append(part, edits_at(edits, i)->text);
    }
    return words_of(lexer_for_source(part->str, part->len, DIALECT_CXX));
}

/* Goes past an amendment that starts at or before the present token, if the words are its. */
static bool take_amendment(struct walk *walk, const struct amendment *amendment)
{
    struct range span = amendment_span(amendment);
    if (span.first > walk->token || span.end < walk->token)
        return false;
    struct walk after = *walk;
    for (int i = span.first; i < walk->token; i++)
        after.word -= counts(word_at(walk->s, i));
    g_autoptr(GPtrArray) words = words_after(walk->s, amendment);
    for (guint i = 0; i < words->len; i++)
        if (!take_word(&after, words->pdata[i]))
            return false;
    after.token = span.end;
    *walk = after;
    return true;
}

static bool has_remedy(const struct treatment *treatment, const struct remedy *remedy)
{
    return treatment->parts[0]->remedy == remedy ||
           treatment->parts[treatment->count - 1]->remedy == remedy;
}

static bool take_other_use(struct walk *walk)
{
    const struct syntax *s = walk->s;
    const struct node *node = node_around(s, walk->token);
    if (!node || stop_requested())
        return false;
    g_autofree bool *needed = g_new0(bool, s->count + 1);
    memset(needed + node->first, true, (size_t)(node->end - node->first));
    g_autoptr(GPtrArray) amendments = amendments_for(s, needed);
    for (guint i = 0; i < amendments->len; i++) {
        const struct amendment *amendment = amendments->pdata[i];
        struct walk after = *walk;
        if (has_remedy(walk->treatment, amendment->remedy) && take_amendment(&after, amendment) &&
            (after.word > walk->word || after.token > walk->token)) {
            *walk = after;
            return true;
        }
    }
    return false;
}

enum arrival arrival_of(const struct site *site, const struct treatment *treatment, GBytes *amended)
{
    const struct syntax *s = site->s;
    g_autoptr(GPtrArray) words =
        words_of(lexer_for_normal(bytes_text(amended), 0, g_bytes_get_size(amended)));
    struct walk walk = { .s = s, .treatment = treatment, .words = words };
    int part = 0;
    while (walk.token < s->count || part < treatment->count) {
        if (part < treatment->count && amendment_span(treatment->parts[part]).first <= walk.token) {
            if (!take_amendment(&walk, treatment->parts[part++]))
                return NOT_AS_MEANT;
        } else if (!counts(word_at(s, walk.token)) || take_word(&walk, word_at(s, walk.token))) {
            walk.token++;
        } else if (!take_other_use(&walk)) {
            return NOT_AS_MEANT;
        }
    }
    if (walk.word < words->len)
        return NOT_AS_MEANT;
    return walk.other_strings ? WITH_OTHER_STRINGS : AS_MEANT;
}
