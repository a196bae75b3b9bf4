#include "builds/trust.h"

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "compiler/nvcc/flags.h"
#include "compiler/nvcc/toolkit.h"

#include <stdlib.h>

static const char plain_word[] = "\\A(?:[-\\w+=,./:@%\\[\\] ]|(?<==)\"[-\\w+./: ]*\"\\z)*\\z";
static const char harmless_host_flag[] =
    "\\A(?:-f(?!plugin|pass-plugin|dump|profile|opt-info|save|module|auto-"
    "profile|stack-usage|diagnostics-(?:format|add|set))[-\\w+=]+|"
    "-W(?![alp],)[-\\w+=]*|-m(?!llvm)[-\\w=.]+|-[Og][\\w-]*|-std=[\\w+]+|-(?:"
    "pthread|pedantic[-\\w]*|w|pipe|rdynamic)|-[DU]\\w+(?:=[\\w.]*)?|"
    "-(?:I|isystem)[\\w./+-]+)\\z";
static const char harmless_own_flag[] =
    "\\A--?(?:O\\d|G|g|w|m64|lineinfo|generate-line-info|(?:device-)?debug|"
    "optimize|dopt|dlto|dlink-time-opt|rdc|relocatable-device-code|"
    "(?:expt-)?(?:extended-lambda|relaxed-constexpr)|use[_-]fast[_-]math|ftz|"
    "fmad|prec-(?:div|sqrt)|maxrregcount|default-stream|Werror|"
    "W[-\\w]+|diag-\\w+|disable-warnings|forward-unknown[-\\w]+|allow-"
    "unsupported-compiler|source-in-ptx|src-in-ptx|restrict|"
    "ftemplate[-\\w]+|extra-device-vectorization|split-compile[-\\w]*|static-"
    "global-template-stub|res(?:ource)?-usage|compress-mode|"
    "no-compress|display-error-number|no-exceptions|shared|(?:Xptxas|ptxas-"
    "options|Xcudafe|Xcicc|Xfatbin)(?!.*(?:file|xref|list|out|[=, ]-o)))"
    "(?:=[-\\w=,]*)?\\z";

static bool same_file(const char *a, const char *b)
{
    g_autofree char *real_a = a ? realpath(a, NULL) : NULL;
    g_autofree char *real_b = b ? realpath(b, NULL) : NULL;
    return real_a && real_b && strcmp(real_a, real_b) == 0;
}

/* The named toolkit that the log means, or else the default one. */
static char *trusted_nvcc(const struct command *command, const struct trusted *trusted)
{
    g_autofree char *written =
        command->compiler ? process_find(command->compiler, NULL, command->directory) : NULL;
    for (char **toolkit = trusted->toolkits; toolkit && *toolkit; toolkit++) {
        g_autoptr(GPtrArray) drivers = nvcc_find_drivers(*toolkit);
        for (guint i = 0; i < drivers->len; i++)
            if (same_file(strings_at(drivers, i), written))
                return g_strdup(strings_at(drivers, i));
    }
    return g_strdup(trusted->nvcc);
}

static char *trusted_host_compiler(const char *written, const struct trusted *trusted)
{
    g_autofree char *name = g_path_get_basename(written);
    for (char **named = trusted->host_compilers; named && *named; named++) {
        g_autofree char *path = process_find(*named, NULL, NULL);
        if (same_file(path, written) || (path && strcmp(strrchr(path, '/') + 1, name) == 0))
            return g_steal_pointer(&path);
    }
    bool is_compiler = text_matches(name, "\\A(\\w+-linux-gnu-)?(gcc|g\\+\\+|cc|c\\+\\+|clang|"
                                          "clang\\+\\+|mpicxx|mpic\\+\\+|nvc\\+\\+)(-\\d+)?\\z");
    return is_compiler ? process_find(name, NULL, NULL) : NULL;
}

static bool is_harmless(const char *flag)
{
    enum flag_role role = flag_role(flag);
    if (!text_matches(flag, plain_word))
        return false;
    if (text_matches(flag, "\\A(-Xcompiler|--compiler-options)="))
        return text_matches(flag_value(flag), harmless_host_flag);
    if (role == FLAG_PREPROCESSOR)
        return *flag_value(flag) != '-' && !text_matches(flag, "\\A-i(?!system|nclude)");
    if (role & (FLAG_MODE | FLAG_TARGET | FLAG_STANDARD | FLAG_LANGUAGE))
        return !strchr(flag, ' ');
    return text_matches(flag, harmless_own_flag) || text_matches(flag, harmless_host_flag);
}

GPtrArray *trusted_words(const struct command *command, const struct trusted *trusted,
                         char **reason)
{
    g_autoptr(GPtrArray) words = strings_new();
    g_ptr_array_add(words, trusted_nvcc(command, trusted));
    for (guint i = 0; i < command->flags->len; i++) {
        const char *flag = strings_at(command->flags, i);
        bool names_host = flag_role(flag) == FLAG_HOST_COMPILER;
        g_autofree char *host =
            names_host ? trusted_host_compiler(flag_value(flag), trusted) : NULL;
        if (flag_role(flag) == FLAG_LINKER)
            continue;
        if (names_host ? !host : !is_harmless(flag)) {
            *reason = g_strdup_printf(
                names_host ? "its host compiler is not on PATH or named with --host-compiler: %s"
                           : "a log may not pass this to nvcc: %s",
                flag);
            return NULL;
        }
        g_ptr_array_add(words, host ? flag_join("-ccbin", host) : g_strdup(flag));
    }
    if (!flags_last(command->flags, FLAG_MODE))
        strings_add(words, "-c"); /* its linker's flags were left out */
    for (guint i = 0; i < command->inputs->len; i++) {
        const char *input = strings_at(command->inputs, i);
        g_autofree char *path = path_absolute(input, command->directory);
        g_autofree char *real = realpath(path, NULL);
        if (!text_matches(real ? real : path, plain_word) || !text_matches(input, plain_word)) {
            *reason = g_strdup_printf("a log may not pass this to nvcc: %s", input);
            return NULL;
        }
        strings_add(words, input);
    }
    return g_steal_pointer(&words);
}
