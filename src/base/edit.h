/* Edits: byte-range replacements. A list of them is a GArray of struct edit, sorted and not
 * overlapping. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct edit {
    uint32_t start, end;
    const char *text; /* not owned */
};

/* A text after edits, without a copy of the unchanged bytes before the first. */
struct draft {
    GBytes *base;
    size_t shared; /* the text is this much of `base`, then `tail` */
    GString *tail;
};

GArray *edits_new(void);
void edits_add(GArray *edits, size_t start, size_t end, const char *text);
static inline struct edit *edits_at(const GArray *edits, guint index)
{
    return (struct edit *)(void *)edits->data + index;
}

GBytes *edits_apply(GBytes *text, const GArray *edits);
/* In bytes. */
int64_t edits_growth(const GArray *edits);
/* Where a byte is after the edits; SIZE_MAX if one of them replaces it. */
size_t edits_trace_forward(const GArray *edits, size_t offset);

/* One line an edit: start, end, and the text with C escapes. */
char *edits_encode(const GArray *edits);
/* NULL unless they are well-formed and fit a text of `size` bytes. `texts` keeps their strings. */
GArray *edits_decode(const char *encoded, size_t size, GStringChunk *texts);

struct draft draft_make(GBytes *base, const GArray *edits);
void draft_release(struct draft *draft);
size_t draft_size(const struct draft *draft);
/* The whole text. */
GBytes *draft_text(const struct draft *draft);

size_t common_prefix(GBytes *a, GBytes *b);
