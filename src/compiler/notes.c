#include "compiler/notes.h"

#include <string.h>

const char *notes_find(const char *output, const char *end, const char *what, bool first)
{
    const char *found = NULL;
    for (const char *at = output;
         (at = strstr(at, NOTE_MARK)) && (!end || at < end) && !(first && found);) {
        at += strlen(NOTE_MARK);
        const char *kind = at + strcspn(at, " \n"), *detail = kind + 1 + strlen(what);
        if (*kind == ' ' && g_str_has_prefix(kind + 1, what) && *detail == ' ' &&
            strchr(detail, '\n') && (!end || detail < end))
            found = detail;
    }
    return found;
}

int note_take_frames(struct outcome *outcome, const char *note)
{
    char *at = NULL;
    int number = note ? (int)g_ascii_strtoll(note, &at, 10) : 0;
    outcome->frame_count = 0;
    while (at && *at == ' ' && g_ascii_isxdigit(at[1]) && outcome->frame_count < NOTE_FRAMES)
        outcome->frames[outcome->frame_count++] = g_ascii_strtoull(at, &at, 16);
    return number;
}
