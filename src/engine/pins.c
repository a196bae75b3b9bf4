#include "engine/pins.h"

#include "base/text.h"
#include "syntax/lexer.h"

#include <string.h>

/* Raises the names in some lines of output from one pin to the next. */
static bool raise_pins(GHashTable *pins, const char *lines, int from)
{
    g_autofree char *unquoted = g_strdelimit(g_strdup(lines), "\"'#", ' ');
    struct lexer lexer = lexer_for_source(unquoted, strlen(unquoted), DIALECT_CXX);
    bool raised = false;
    for (const struct word *word; (word = lexer_next(&lexer));) {
        if (word->kind != WORD_NAME || GPOINTER_TO_INT(g_hash_table_lookup(pins, word)) != from)
            continue;
        g_hash_table_insert(pins, (void *)word, GINT_TO_POINTER(from + 1));
        raised = true;
    }
    return raised;
}

/* What is missing by name is wanted in any scope. For the other errors the pins widen step by step: the names in
 * the message and its line, then those of the instantiation, then all their overloads. */
bool pins_learn(GHashTable *pins, const char *output)
{
    g_autofree char *errors =
        text_capture_all(output, "((?:\\): error|^Error).*\\n(?:(?:[ \\t].*|.*\\): note.*|)\\n)*)");
    g_autofree char *missing = text_capture_all(
        errors,
        "(?|identifier \"(\\w+)\" is undef|has no member(?: class)? \"(\\w+)\"|: (\\w+) is not a template)");
    g_autofree char *unexplained = text_replace(errors,
                                                "^\\): error.*(is undefined|has no member|is not a "
                                                "template).*\\n.*\\n|^\\s*(detected during|instantiation of).*",
                                                "");
    g_autofree char *nearest = text_replace(unexplained, "^(?:\\): error|.*\\): note)[^\"\\n]*", "");
    bool learnt = raise_pins(pins, missing, 0);
    learnt |= raise_pins(pins, missing, 1);
    learnt |= raise_pins(pins, nearest, 0);
    return learnt || raise_pins(pins, errors, 0) || raise_pins(pins, nearest, 1);
}
