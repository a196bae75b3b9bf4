/* Guesses which declarations the back of a text needs: those that it names, directly or through what it names.
 *
 * Names are matched by spelling and scope, member by member. An overload or a specialization that mentions a
 * class which nothing else names cannot be chosen, so it is not needed. A lean guess is nearly always short of
 * something. The compiler's errors then name it, and come back in the brief as `pins`.
 */
#pragma once

#include "reducers/reducer.h"

/* By node: whether it is needed. Only what `is_judged` and comes before the roots has a meaning. Free it. */
bool *find_live_nodes(const struct syntax *s, const struct brief *brief);
/* Whether a node is at the top, or directly in a live namespace or class. */
bool is_judged(const struct syntax *s, const bool *live, const struct node *node);
/* Whether a live function or class template can do without its body. */
bool loses_body(const struct syntax *s, const struct brief *brief, const struct node *node);
/* Notes in the brief that what an edit removes is needed, wherever it moves to. Returns false if that was known. */
bool keep_culprit(const struct syntax *s, const struct brief *brief, const struct edit *edit);
