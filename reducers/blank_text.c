/* Remove the user's strings and directives, and rename what their inline PTX declares. */
#include "reducers/reducer.h"

#include "base/text.h"

static const char *without_ptx_names(struct proposals *p, const char *code, int *count)
{
    g_autofree char *plain = text_replace(code, "//.*?(?=\\\\n|\"\\z)|/\\*.*?\\*/", "");
    code = format(p, "%s", plain);
    for (;;) {
        g_autofree char *name =
            text_capture(code, "(?|\\.(?:reg|param|local|shared)\\b[^;]*?[ ,]%?(?!x\\d+\\b)([A-Za-z_]\\w*)(?= "
                               "*[,;<\\[])|(?<=[ \"{;]|\\\\[nt])(?!x\\d+:)([A-Za-z_]\\w*):(?!:))");
        if (!name)
            return code;
        g_autoptr(GRegex) uses = g_regex_new(format(p, "(?<=[^\\w.]|\\\\[nt])%s\\b", name), G_REGEX_RAW, 0, NULL);
        g_autofree char *renamed =
            g_regex_replace_literal(uses, code, -1, 0, format(p, "x%d", (*count)++), 0, NULL);
        if (!renamed || strcmp(renamed, code) == 0)
            return code;
        code = format(p, "%s", renamed);
    }
}

/* Its prefix stays, and so its type. */
static const char *emptied(struct proposals *p, const char *string)
{
    return format(p, "%.*s\"\"", (int)strcspn(string, "R\""), string);
}

static void propose(const struct syntax *s, struct proposals *p)
{
    int asm_end = 0, ptx_names = 0;
    for (int i = 0; i < s->count; i++) {
        if (has_trait(s, i, IS_ASM))
            asm_end = skip(s, specifiers_end(s, i + 1));
        const char *text = word_at(s, i)->text;
        if (is_kind(s, i, WORD_DIRECTIVE) && !is_public(p, i))
            offer_cut(p, i, i + 1);
        if (!is_kind(s, i, WORD_STRING) || is_public(p, i) || is(s, i - 1, "extern") || strcmp(text, "\"\"") == 0)
            continue;
        if (i >= asm_end) {
            offer_put(p, i, i + 1, emptied(p, text));
        } else if (is(s, i - 1, "(")) {
            int end = i + 1;
            while (is_kind(s, end, WORD_STRING))
                end++;
            const char *code = spell(p, i, end), *neutral = without_ptx_names(p, code, &ptx_names);
            if (strcmp(code, neutral) != 0)
                offer_put(p, i, end, neutral);
        }
    }
}

const struct reducer blank_text = { "blank-text", STAGE_BLANK, ALL_AT_ONCE | ANY_LANGUAGE, propose };
