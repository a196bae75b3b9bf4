/* An amendment: one use of a remedy (remedies/remedy.h), as changes to the tokens of a text. It can
 * be made in that text, or carried to the files that the text came from. Main thread only. */
#pragma once

#include "base/edit.h"
#include "syntax/syntax.h"

/* In a change's text, this mark, "FIRST END" and the mark again stand for those tokens. */
#define QUOTE_MARK "\001"

/* Where a change is made. */
enum venue {
    IN_PROBE = 1 << 0, /* the preprocessed text that a probe gets */
    IN_PATCH = 1 << 1,
    IN_CHECK = 1 << 2, /* the files from which libclang learns whether the assumptions hold */
    EVERYWHERE = IN_PROBE | IN_PATCH | IN_CHECK,
};

struct change {
    struct range range; /* that it replaces; if that is empty, it goes before `first` */
    bool clings_back;   /* or rather right after the token before */
    char *text;         /* a line break in it is a wish, except around a directive */
    unsigned venues;
};

struct amendment {
    const struct remedy *remedy;
    struct range focus; /* what it is about */
    GArray *changes;    /* in the order of the text */
    bool adds_statement;
};

struct amendment *amendment_new(const struct remedy *remedy);
void amendment_free(struct amendment *amendment);
/* Takes over `text`. Changes at one place keep the order in which they were added. */
void amendment_add(struct amendment *amendment, struct change change);
static inline const struct change *change_at(const struct amendment *amendment, guint index)
{
    return &g_array_index(amendment->changes, struct change, index);
}

/* From its first change to its last. */
struct range amendment_span(const struct amendment *amendment);
/* Whether it holds only for some types, which libclang must check. */
bool amendment_assumes(const struct amendment *amendment);

/* A change's text with its quotes filled in by `spell`; NULL if that returns NULL for one. */
char *change_text(const struct change *change, char *(*spell)(struct range, const void *data),
                  const void *data);
/* Appends its edits to the text of `s`, in normal form. `texts` keeps their strings. */
void amendment_edit(const struct amendment *amendment, const struct syntax *s, enum venue venue,
                    GArray *edits, GStringChunk *texts);
