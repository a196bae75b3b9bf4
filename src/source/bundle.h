/* A bundle: the files that a text stands for, as nvcc gets them and as the user does. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* nvcc puts its prelude in front of every .cu file, so a text with a prelude section has several
 * forms. */
enum form {
    FORM_BODY,  /* the section is left out: nvcc's own takes its place */
    FORM_HOST,  /* the same, and the rest is hidden from the compilation for the device */
    FORM_WHOLE, /* what is left of it stays, after nvcc's own, with which it must not collide */
    FORM_BARE,  /* it stays, and nvcc's own is turned off */
};

struct bundle {
    enum form form;
    bool as_lines; /* its files were reduced by whole lines, whatever their language */
    GPtrArray *names, *texts;
    GPtrArray *origins; /* if laid out, for each file: a GArray of the offset (size_t) in the text
                           of each line */
};

#define NO_ORIGIN SIZE_MAX

/* `includes` (optional) are lines that stand for a prelude section that is left out. Sources that
 * are empty are left out, unless all are. Thread-safe unless `laid_out`. */
struct bundle *bundle_make(GBytes *text, enum form form, const GPtrArray *includes, bool laid_out);
/* One without files. */
struct bundle *bundle_new(enum form form);
void bundle_free(struct bundle *bundle);
typedef struct bundle Bundle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bundle, bundle_free)

void bundle_write(const struct bundle *bundle, const char *folder);
int64_t bundle_tokens(const struct bundle *bundle);
