#include "oracle/failure.h"

#include "base/json.h"
#include "base/text.h"
#include "nvcc/pipeline.h"

#include <signal.h>
#include <string.h>

/* A signal is known by its top frames. A message is written by frames that all messages share, so it takes
 * more. A hang is known by the innermost frames that every sample holds. */
enum { SIGNAL_FRAMES = 2, MESSAGE_FRAMES = 8, SPIN_FRAMES = 4 };

static const char *const kind_names[] = {
    [FAILURE_NONE] = "none",
    [FAILURE_ERRORS] = "error",
    [FAILURE_INTERNAL] = "internal error",
    [FAILURE_SIGNAL] = "signal",
    [FAILURE_HANG] = "hang",
    [FAILURE_MEMORY] = "memory",
    [FAILURE_RUN] = "run",
    [FAILURE_SCRIPT] = "script",
    [FAILURE_ENVIRONMENT] = "environment",
    [FAILURE_CANCELLED] = "cancelled",
};

struct failure *failure_new(enum failure_kind kind, const char *tool, const char *message)
{
    struct failure *failure = g_new(struct failure, 1);
    *failure = (struct failure){ .kind = kind,
                                 .tool = g_strdup(tool),
                                 .message = g_strdup(message),
                                 .errors = strings_new(),
                                 .output = g_strdup("") };
    return failure;
}

void failure_free(struct failure *failure)
{
    if (!failure)
        return;
    g_free(failure->tool);
    g_free(failure->message);
    g_free(failure->output);
    g_ptr_array_unref(failure->errors);
    g_free(failure);
}

bool failure_is_crash(const struct failure *failure)
{
    return failure->kind >= FAILURE_INTERNAL && failure->kind <= FAILURE_MEMORY;
}

bool failure_is_runaway(const struct failure *failure)
{
    return failure->kind == FAILURE_HANG || failure->kind == FAILURE_MEMORY;
}

bool failure_is_overflow(const struct failure *failure)
{
    return failure->kind == FAILURE_MEMORY && strcmp(failure->message, STACK_OVERFLOW) == 0;
}

bool failure_is_telling(const struct failure *failure)
{
    if (failure->kind == FAILURE_SIGNAL)
        return failure->frame_count >= SIGNAL_FRAMES;
    /* These are written in one place for many causes. */
    return failure->kind == FAILURE_INTERNAL &&
           !text_matches(failure->message, "nternal compiler error|Compilation aborted|there was an error|error "
                                           "during|Invalid record|Broken module");
}

int failure_front_errors(const struct failure *failure)
{
    return strcmp(failure->tool, TOOL_HOST) == 0 ? 0 : failure->error_count;
}

static int deciding_frames(const struct failure *failure)
{
    int most = failure_is_runaway(failure)       ? SPIN_FRAMES
               : failure->kind == FAILURE_SIGNAL ? SIGNAL_FRAMES
                                                 : MESSAGE_FRAMES;
    return MIN(failure->frame_count, most);
}

/* Samples can miss the innermost frame, so one may be absent. */
static bool frames_recur(const struct failure *wanted, const struct failure *found)
{
    int present = 0, count = deciding_frames(wanted);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < found->frame_count; j++)
            present += wanted->frames[i] == found->frames[j];
    return present >= count - (count > 2);
}

bool failure_has_other_errors(const struct failure *wanted, const struct failure *found)
{
    for (guint i = 0; i < found->errors->len; i++)
        if (strings_find(wanted->errors, strings_at(found->errors, i)) < 0)
            return true;
    return false;
}

bool failure_same(const struct failure *wanted, const struct failure *found)
{
    if (failure_has_other_errors(wanted, found) || strcmp(wanted->tool, found->tool) != 0)
        return false;
    if (failure_is_runaway(wanted))
        return failure_is_runaway(found) && frames_recur(wanted, found);
    if (wanted->kind != found->kind || wanted->number != found->number)
        return false;
    if (wanted->kind == FAILURE_ERRORS)
        return strings_find(found->errors, wanted->message) >= 0;
    return strcmp(wanted->message, found->message) == 0 && deciding_frames(wanted) == deciding_frames(found) &&
           memcmp(wanted->frames, found->frames, (size_t)deciding_frames(wanted) * sizeof *wanted->frames) == 0;
}

char *failure_title(const struct failure *failure)
{
    const char *tool = failure->tool, *message = failure->message;
    switch (failure->kind) {
    case FAILURE_NONE:
        return g_strdup("no failure");
    case FAILURE_SIGNAL:
        return g_strdup_printf("%s dies of signal %d (%s)", tool, failure->number, strsignal(failure->number));
    case FAILURE_HANG:
        return g_strdup_printf("%s does not finish", tool);
    case FAILURE_MEMORY:
        return g_strdup_printf(failure_is_overflow(failure) ? "%s overflows its stack" : "%s runs out of memory",
                               tool);
    case FAILURE_RUN:
        return g_strdup_printf("the program exits with status %d%s%s", failure->number, *message ? ": " : "",
                               message);
    case FAILURE_SCRIPT:
        return g_strdup("the test script succeeds");
    case FAILURE_ERRORS:
        return g_strdup_printf("%s: error: %s", tool, message);
    default:
        return g_strdup_printf("%s: %s", tool, message);
    }
}

char *failure_key(const struct failure *failure)
{
    g_autofree char *title = failure_title(failure);
    GString *key = g_string_new(title);
    for (int i = 0; i < deciding_frames(failure); i++)
        g_string_append_printf(key, "%s0x%" G_GINT64_MODIFIER "x", i ? " < " : " at ", failure->frames[i]);
    return g_string_free(key, FALSE);
}

json_t *failure_to_json(const struct failure *failure)
{
    json_t *frames = json_array();
    for (int i = 0; i < failure->frame_count; i++)
        json_array_append_new(frames, json_sprintf("0x%" G_GINT64_MODIFIER "x", failure->frames[i]));
    return json_pack("{ss so so si so so si}", "kind", kind_names[failure->kind], "tool", json_text(failure->tool),
                     "message", json_text(failure->message), "number", failure->number, "frames", frames, "errors",
                     json_from_strings(failure->errors), "error_count", failure->error_count);
}

struct failure *failure_from_json(const json_t *json)
{
    struct failure *failure =
        failure_new(FAILURE_NONE, json_get_text(json, "tool"), json_get_text(json, "message"));
    for (size_t kind = 0; kind < G_N_ELEMENTS(kind_names); kind++)
        if (strcmp(kind_names[kind], json_get_text(json, "kind")) == 0)
            failure->kind = (enum failure_kind)kind;
    failure->number = (int)json_get_number(json, "number");
    failure->error_count = (int)json_get_number(json, "error_count");
    g_autoptr(GPtrArray) frames = json_get_strings(json, "frames");
    g_autoptr(GPtrArray) errors = json_get_strings(json, "errors");
    for (guint i = 0; i < frames->len && i < NOTE_FRAMES; i++)
        failure->frames[failure->frame_count++] = g_ascii_strtoull(strings_at(frames, i), NULL, 16);
    strings_extend(failure->errors, errors);
    return failure;
}
