/* A remedy is a rewrite that keeps the meaning and may get past a bug. Unlike a reducer it must be
 * right: it proposes only where the syntax shows that it is, and states what it assumes of types.
 * That the amended code compiles is checked for it.
 *
 * A remedy drafts an amendment with the calls below, and closes it with draft_close(). */
#pragma once

#include "syntax/shapes.h"
#include "workaround/amendment.h"

struct drafter;

struct remedy {
    const char *name;
    const char *deed;  /* completes "The patch ..." */
    const char *price; /* what it changes after all, as a sentence; or NULL */
    /* For one declaration or statement, without those inside it. */
    void (*propose)(const struct syntax *s, const struct node *node, struct drafter *d);
};

/* The plainest first and those with a price last, then NULL. */
extern const struct remedy *const remedies[];

/* The amendments of all remedies, in their order, whose focus has a token that is `needed` (by
 * token; NULL: all are). */
GPtrArray *amendments_for(const struct syntax *s, const bool *needed);
/* The same for a list that ends with NULL. */
GPtrArray *amendments_by(const struct remedy *const *list, const struct syntax *s,
                         const bool *needed);

void draft_before(struct drafter *d, int token, const char *format, ...) G_GNUC_PRINTF(3, 4);
void draft_after(struct drafter *d, int token, const char *format, ...) G_GNUC_PRINTF(3, 4);
void draft_instead(struct drafter *d, struct range range, const char *text);
/* The same in some venues only. */
void draft_in(struct drafter *d, unsigned venues, struct change change);
/* Puts a declaration or a statement before a node, with braces around both if they need them. */
void draft_ahead(struct drafter *d, const struct node *node, const char *text);
/* States that `condition` must hold before a token that starts a statement or a declaration.
 * `setting` (or "") is a declaration that the condition refers to. See assumption_support. */
void draft_assumption(struct drafter *d, int token, const char *setting, const char *condition);
void draft_close(struct drafter *d, struct range focus);

/* These strings last as long as the drafter. */
const char *draft_format(struct drafter *d, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Stands for the tokens, as they are written wherever the change is made. */
const char *draft_quote(struct drafter *d, struct range range);
/* `stem`, with a number if the text has that name. */
const char *draft_name(struct drafter *d, const char *stem);

/* The traits that assumptions use, for libclang. */
extern const char assumption_support[];

static inline struct range one_token(int token)
{
    return (struct range){ token, token + 1 };
}

/* A node's own tokens: those before its body that are not in a node inside it. */
int next_own_token(const struct syntax *s, const struct node *node, int token);
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define each_own_token(i, s, node)                                                                 \
    for (int i = next_own_token(s, node, (node)->first); i != NOWHERE;                             \
         i = next_own_token(s, node, i + 1))
/* NOLINTEND(bugprone-macro-parentheses) */
