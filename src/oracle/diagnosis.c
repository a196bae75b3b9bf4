/* Reads a failure from what a tool printed and how it ended. */
#include "oracle/failure.h"

#include "base/text.h"
#include "nvcc/pipeline.h"

#include <signal.h>
#include <string.h>

static const char environment_pattern[] =
    "^\\S*(.*(died due to signal (9|15|1|2)\\b|No space left on device|Disk quota exceeded|library load error|"
    "error while loading shared libraries|Killed signal terminated|Cannot allocate memory|Read-only file system).*|"
    "(Killed|Terminated)|cannot run .*|sh: \\d+: .*: not found|nvcc fatal +: .*(Could not open output|Failed to "
    "preprocess host).*)$";
static const char memory_pattern[] =
    "(?i)error: out of memory|ERROR: out of memory|Memory allocation failure|std::bad_alloc";
static const char internal_pattern[] = "((?:: internal error ?:|Internal Compiler Error|(?:\\(C\\d+\\) "
                                       ")?[Ii]nternal compiler error|Internal error|LLVM ERROR|"
                                       "(?<=: )parse Invalid|Assertion .* failed|Broken module found).*)";

/* An ordinary error may quote the user's own text, which must not be taken for the compiler's. */
static bool says(const char *line, const char *pattern)
{
    g_autofree char *own_words = text_replace(line, "\".*\"|(?<=static assertion failed).*|(?<=#error).*", "");
    return text_matches(own_words, pattern);
}

char *failure_error_kind(const char *line)
{
    if (g_ascii_isspace(*line) ||
        (!strstr(line, "rror") && !strstr(line, "fatal") && !strstr(line, "reference to")))
        return NULL;
    g_autofree char *message =
        text_capture(line, "(?:(?:\\A|[:;] |\\A\\w+ )(?:catastrophic |fatal )?(?:[Ee]rror|fatal)(?: #[-\\w]+)? *: "
                           "+|: (?=undefined ref))(.+)");
    if (strstr(line, "unable to find __cudaPushCallConfiguration")) /* a launch, after we cut the prelude */
        return g_strdup("no launch support");
    if (!message || says(line, internal_pattern) ||
        text_matches(message, "\\A(Ptx assembly aborted|'[^']*' died |ld returned|out of memory)"))
        return NULL;
    /* Hints come and go with the names around. */
    g_autofree char *bare = text_replace(message, "; did you mean .*| \\{aka .*?\\}| \\(aka .*?'\\)", "");
    g_autofree char *unquoted = text_replace(
        bare,
        "(?<=static assertion failed).+|(?<=#error).+|\"[^\"]*\"|(?<!\\w)['`‘].*?(?:'|’)|tmpxft\\w+|\\b_Z\\w+",
        "…");
    return text_replace(unquoted, "\\d+", "N");
}

static char *without_accidents(const char *message)
{
    g_autofree char *bare = text_replace(message, "\\A: |\\s+\\z|(?<=[\\s\"(])/\\S*/", "");
    return text_replace(bare, "tmpxft\\w+|\\b_Z\\w+", "…");
}

/* The last note of a kind before `end` (or anywhere), or NULL. Points at its number. */
static const char *find_note(const char *output, const char *end, const char *what, bool first)
{
    const char *found = NULL;
    for (const char *at = output; (at = strstr(at, NOTE_MARK)) && (!end || at < end) && !(first && found);) {
        at += strlen(NOTE_MARK);
        const char *kind = at + strcspn(at, " \n"), *detail = kind + 1 + strlen(what);
        if (*kind == ' ' && g_str_has_prefix(kind + 1, what) && *detail == ' ' && strchr(detail, '\n') &&
            (!end || detail < end))
            found = detail;
    }
    return found;
}

/* Returns the note's number. */
static int take_frames(struct failure *failure, const char *note)
{
    char *at = NULL;
    int number = note ? (int)g_ascii_strtoll(note, &at, 10) : 0;
    failure->frame_count = 0;
    while (at && *at == ' ' && g_ascii_isxdigit(at[1]) && failure->frame_count < NOTE_FRAMES)
        failure->frames[failure->frame_count++] = g_ascii_strtoull(at, &at, 16);
    return number;
}

bool failure_spins_alike(const struct failure *wanted, const char *output)
{
    g_autoptr(Failure) seen = failure_new(FAILURE_HANG, wanted->tool, "");
    const char *note = NULL;
    for (int i = 0; i < 2; i++) {
        note = find_note(output, note, "spin", false);
        take_frames(seen, note);
        if (!note || !failure_same(wanted, seen))
            return false;
    }
    return true;
}

struct evidence {
    char *environment, *internal;
    bool memory, aborted;
};

static void read_line(struct failure *failure, struct evidence *evidence, const char *line)
{
    bool is_warning = strstr(line, ": warning") && !strstr(line, "error");
    if (!*line || g_ascii_isspace(*line) || is_warning) /* echoed source is indented */
        return;
    if (!evidence->environment && says(line, environment_pattern))
        evidence->environment = g_strdup(line);
    g_autofree char *kind = failure_error_kind(line);
    evidence->memory |= says(line, memory_pattern);
    evidence->aborted |= strcmp(line, "Compilation aborted.") == 0;
    if (!evidence->internal && !kind)
        evidence->internal = text_capture(line, internal_pattern);
    failure->error_count += kind != NULL;
    if (kind && strings_find(failure->errors, kind) < 0)
        strings_add(failure->errors, kind);
}

static void set(struct failure *failure, enum failure_kind kind, const char *message)
{
    failure->kind = kind;
    g_free(failure->message);
    failure->message = without_accidents(message);
}

static void classify(struct failure *failure, const struct evidence *evidence, const struct run *run,
                     const char *notes)
{
    const char *overflow = find_note(notes, NULL, "overflow", true),
               *signal = find_note(notes, NULL, "signal", true);
    const char *spin = find_note(notes, NULL, "spin", false);
    if (run->ending == CANCELLED) {
        set(failure, FAILURE_CANCELLED, "");
    } else if (run->ending != ENDED) {
        set(failure, FAILURE_HANG, "");
        take_frames(failure, spin);
    } else if (run->status == 0) {
        set(failure, FAILURE_NONE, "");
    } else if (overflow || evidence->memory) {
        set(failure, FAILURE_MEMORY, overflow ? STACK_OVERFLOW : "");
        take_frames(failure, overflow ? overflow : spin);
    } else if (evidence->environment || (run->status == 128 + SIGKILL && !signal)) {
        set(failure, FAILURE_ENVIRONMENT, evidence->environment ? evidence->environment : "killed from outside");
    } else if (evidence->internal ||
               (evidence->aborted && strings_find(failure->errors, "no launch support") < 0)) {
        set(failure, FAILURE_INTERNAL, evidence->internal ? evidence->internal : "Compilation aborted.");
        bool generic = !evidence->internal || text_matches(failure->message, "nternal compiler error\\.?\\z");
        const char *message = find_note(notes, NULL, "message", true);
        if (generic)
            take_frames(failure, signal && (!message || signal < message) ? signal : message);
    } else if ((signal && !evidence->aborted) ||
               (!evidence->aborted && run->status > 128 && run->status < 128 + SIGSYS)) {
        set(failure, FAILURE_SIGNAL, "");
        failure->number = signal ? take_frames(failure, signal) : run->status - 128;
    } else {
        set(failure, FAILURE_ERRORS, failure->errors->len ? strings_at(failure->errors, 0) : "");
    }
}

struct failure *failure_read(const struct run *run, const char *tool)
{
    const char *all = run->output->str, *last_step = tool ? NULL : g_strrstr(all, "\n#$ ");
    g_autoptr(Pipeline) pipeline = tool ? NULL : pipeline_parse(all);
    if (!tool)
        tool = pipeline_last(pipeline) ? pipeline_last(pipeline)->tool : "nvcc";
    struct failure *failure = failure_new(FAILURE_NONE, tool, "");
    g_autofree char *valid = g_utf8_make_valid(all, -1);
    g_autofree char *shown = text_replace(valid, NOTE_MARK ".*\\n?", "");
    g_free(failure->output);
    failure->output = pipeline ? pipeline_strip(shown) : g_steal_pointer(&shown);

    struct evidence evidence = { 0 };
    g_auto(GStrv) lines = g_strsplit(failure->output, "\n", -1);
    for (char **line = lines; *line; line++)
        read_line(failure, &evidence, *line);
    classify(failure, &evidence, run, last_step ? last_step : all);
    g_free(evidence.environment);
    g_free(evidence.internal);
    return failure;
}
