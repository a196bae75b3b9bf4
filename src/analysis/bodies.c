#include "analysis/bodies.h"

#include "analysis/references.h"
#include "analysis/slice.h"
#include "syntax/shapes.h"

enum pin pin_of(const struct syntax *s, const struct guess *guess, int token)
{
    return lessons_pin(guess->lessons, word_at(s, token));
}

bool has_evidence(const struct syntax *s, const struct guess *guess, const struct node *node,
                  unsigned evidence)
{
    if (!guess->trace || node->name == NOWHERE || pin_of(s, guess, node->name) == PIN_NEEDED)
        return true;
    size_t offset = s->tokens[node->name - is(s, node->name - 1, "~")].offset;
    return trace_evidence(guess->trace, offset) & evidence;
}

bool any_has_evidence(const struct syntax *s, const struct guess *guess, const struct node *node,
                      unsigned evidence)
{
    if (has_evidence(s, guess, node, evidence) || pin_of(s, guess, node->name) ||
        !is_name(s, node->name))
        return true;
    each_use(use, s, node->name)
        if (trace_evidence(guess->trace, s->tokens[use].offset) & evidence)
            return true;
    return false;
}

bool specialization_was_chosen(const struct syntax *s, const struct guess *guess,
                               const struct node *node)
{
    if (node->kind != NODE_CLASS)
        return any_has_evidence(s, guess, node, WAS_DEDUCED);
    /* A class's instances are listed at the primary template, so only its contents show which one
     * was read. */
    int contents = skip(s, node->arguments);
    bool has_names = false;
    for (int i = contents; i < node->end && !has_names; i++)
        has_names = is_name(s, i);
    if (!has_names || pin_of(s, guess, node->name))
        return any_has_evidence(s, guess, node, WAS_INSTANTIATED);
    return trace_reread(guess->trace, s->tokens[contents].offset, s->tokens[node->end].offset);
}

bool is_template(const struct syntax *s, const struct node *node)
{
    return node->header != NOWHERE && mate(s, node->header) > node->header + 1;
}

static bool body_was_used(const struct syntax *s, const struct guess *guess,
                          const struct node *node)
{
    bool in_template = is_in_template(s, node);
    unsigned evidence = in_template ? WAS_INSTANTIATED : WAS_REFERENCED;
    if (pin_of(s, guess, node->name) ||
        (!in_template && (node->scope == IN_CLASS || !is_name(s, node->name))))
        return true;
    return has_evidence(s, guess, node, evidence);
}

static bool is_constant(const struct syntax *s, const struct node *function)
{
    return find_in_head(s, function, "constexpr") != NOWHERE ||
           find_in_head(s, function, "consteval") != NOWHERE;
}

bool body_has_meaning(const struct syntax *s, const struct node *function)
{
    int type = specifiers_end(s, function->start), arrow = find_in_head(s, function, "->");
    if (arrow != NOWHERE && !is(s, arrow - 1, "operator"))
        type = specifiers_end(s, arrow + 1);
    else if (find_in_head(s, function, "auto") != NOWHERE)
        return true;
    bool deduced = is(s, type, "auto") || (is(s, type, "decltype") && is(s, type + 2, "auto"));
    return deduced || is_constant(s, function);
}

/* Only a friend's definition may have default template arguments or constraints, or use local
 * types. */
static bool must_be_defined(const struct syntax *s, const struct node *function)
{
    if (!is_friend(s, function))
        return false;
    return function->header != NOWHERE || is_constant(s, function) ||
           find_in_head(s, function, "requires") != NOWHERE;
}

static bool is_member(const struct syntax *s, const struct node *function)
{
    return function->scope == IN_CLASS || is_qualified(s, function->name);
}

bool loses_body(const struct syntax *s, const struct guess *guess, const struct node *node)
{
    if (node->body == NOWHERE || guess->caution == BY_SPELLING ||
        holds_place(node, guess->places) || lessons_keep(guess->lessons, s, node, true))
        return false;
    if (node->kind == NODE_CLASS)
        return guess->caution <= TRACED && is_template(s, node) && node->arguments == NOWHERE &&
               !node->several && !any_has_evidence(s, guess, node, WAS_INSTANTIATED);
    if (node->kind != NODE_FUNCTION || must_be_defined(s, node))
        return false;
    /* A constructor cannot be left empty, and one that is only declared is an error for a local
     * type. */
    if (pin_of(s, guess, node->name) && is_constructor(s, node, node_parent(s, node)))
        return false;
    if (!body_has_meaning(s, node))
        return !guess->called || !guess->called[node - s->nodes];
    /* The code after a failure may need it too, or the host compiler. */
    bool is_complete = guess->trace && !guess->trace->failed && guess->trace->reported->len == 0;
    bool trusts_trace = is_complete || (guess->caution == TRACED && is_member(s, node));
    return trusts_trace && !body_was_used(s, guess, node);
}
