#include "builds/harmless.h"

#include "base/text.h"
#include "compiler/nvcc/flags.h"

#include <string.h>

/* nvcc puts a macro or a path between double quotes, and escapes the quotes of a macro only. All
 * else it pastes as it is. */
static const char quoted_macro[] = "\\A[^$`\\n\\\\]*(?:\\\\,[^$`\\n\\\\]*)*\\z";
static const char quoted_path[] = "\\A(\"?)[^-$`\\n\\\\\"][^$`\\n\\\\\"]*\\1\\z";
static const char bare_word[] = "\\A[-\\w+=,./:@%\\[\\]\\x80-\\xff]*\\z";

/* GCC and Clang have no list to ask, so their options pass by family. */
static const char host_flag[] =
    "\\A(?:-f(?!plugin|pass-plugin|dump|profile|auto-profile|opt-info|save|module|stack-usage|"
    "diagnostics-(?:format|add|set)|compare-debug|deps|crash|proc-stat|use-ld|self-test|time-trace)"
    "[-\\w+=,.]+|-f\\w+-prefix-map=.*|-W(?![alp],)[-\\w+=]*|-Wp,-[DU]\\w+(?:=\\w*)?(?:,-[DU]\\w+(?:"
    "=\\w*)?)*|"
    "-m(?!llvm)[-\\w=.+]+|-[Og][\\w=-]*|-std(?:lib)?=[\\w+]+|-no[-\\w+]+|--param[ =,]+[-\\w]+=\\w+|"
    "-(?:pthread|pedantic[-\\w]*|ansi|w|pipe|rdynamic|shared|static[-\\w+]*|pie|c|s)|"
    "-[DU]\\w+(?:=.*)?|-(?:I|isystem|iquote|idirafter|isysroot|include|imacros)[^@].*)\\z";
/* The other tools have options that no help lists, so these are known by their names' words. */
static const char tool_option_with_file[] =
    "(?:\\A|[, ])--?(?:o(?=[=, "
    "]|\\z)|optf|[\\w-]*(?:file|xref|list|output|dump|path|dir|load|plugin|pch|create|fatbin(?=[=, "
    "]))[\\w-]*)|/|@";

bool path_is_harmless(const char *path)
{
    return text_matches(path, quoted_path) && !strchr(path, '"');
}

static bool host_flag_is_harmless(const char *flag)
{
    g_autofree char *unescaped = text_replace(flag, "\\\\(?=,)|(?<=\\A--param) ", "=");
    g_autofree char *plain = text_replace(unescaped, "=,", ",");
    return text_matches(plain, bare_word) && text_matches(plain, host_flag);
}

/* What the help says after an option's name, such as <file>,...; NULL if it does not list that. */
static char *listed_value(const char *flag, const char *help)
{
    g_autofree char *name = text_capture(flag, "\\A--?([\\w-]+)(?:=|\\z)");
    if (!name)
        return NULL;
    g_autofree char *pattern =
        g_strdup_printf("^--(?|%s( .*)|[\\w-]+( .*)\\(-%s\\) *)$", name, name);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, help, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool tool_options_are_harmless(const char *options)
{
    g_autofree char *unquoted = text_replace(options, "\\A\"([^\"]*)\"\\z", "\\1");
    g_autofree char *joined = text_replace(unquoted, " ", ",");
    return text_matches(joined, bare_word) && !text_matches(joined, tool_option_with_file);
}

bool flag_is_harmless(const char *flag, const char *help)
{
    const char *value = flag_value(flag);
    if (text_matches(flag, "\\A(-Xcompiler|--compiler-options)="))
        return host_flag_is_harmless(value);
    if (text_matches(flag, "\\A(-[DU]|--(un)?define-macro=)"))
        return text_matches(value, quoted_macro);
    if (text_matches(flag,
                     "\\A(-I|-i(system|nclude)=|--(include-path|system-include|pre-include)=)"))
        return text_matches(value, quoted_path);
    if (text_matches(flag, "\\A(-X(ptxas|cudafe|cicc|fatbin)|--(ptxas|fatbin)-options)="))
        return tool_options_are_harmless(value);
    g_autofree char *listed = listed_value(flag, help);
    if (!listed)
        return host_flag_is_harmless(flag); /* nvcc passes it on, or refuses it */
    g_autofree char *unquoted = text_replace(value, "(?<=code=)\\\\?\"([\\w,]*)\\\\?\"", "\\1");
    return text_matches(unquoted, bare_word) && !strchr(value, '/') &&
           !text_matches(listed, "<(file|file name|path|directory|options)>");
}
