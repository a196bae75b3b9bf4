/* Delete all that the back of the text does not name, directly or through what it names.
 *
 * Names are matched by spelling, member by member. An overload or a specialization that mentions a class which
 * nothing else names cannot be chosen, so it goes too. Each candidate keeps more than the one before. */
#include "reducers/reducer.h"

enum caution {
    NO_BODIES,        /* but for deduced return types */
    CONSTEXPR_BODIES, /* and those of constexpr functions */
    ALL_BODIES,
    ALL_OVERLOADS,
};

enum mention { AS_MEMBER = 1, ANYHOW = 3, DECLARED = 4 /* by something that stays */, FORCED = 8 };

/* What the language looks up on its own. */
static const char *const implied[][2] = {
    { "for", "begin end" },
    { "<<<", "__cudaPushCallConfiguration dim3" },
    { "<=>", "std strong_ordering weak_ordering partial_ordering equal less greater equivalent unordered" },
    { "typeid", "std type_info" },
    { "[", "std tuple_size tuple_element get" }, /* after auto */
    { "co_", "std coroutine_traits coroutine_handle promise_type from_address get_return_object initial_suspend "
             "final_suspend return_value return_void yield_value unhandled_exception await_transform await_ready "
             "await_suspend await_resume" },
};

struct closure {
    const struct syntax *s;
    enum caution caution;
    int roots;
    uint8_t *mentions; /* by word id */
    bool *live;        /* by node */
    unsigned implied_done;
    bool changed;
};

static bool mentioned(const struct closure *c, int token, enum mention how)
{
    return (c->mentions[word_at(c->s, token)->id] & how) == how;
}

static void imply(struct closure *c, int i)
{
    const struct syntax *s = c->s;
    for (size_t k = 0; k < G_N_ELEMENTS(implied); k++) {
        if ((c->implied_done >> k & 1) || *word_at(s, i)->text != *implied[k][0] || !g_str_has_prefix(word_at(s, i)->text, implied[k][0]))
            continue;
        if (is(s, i, "[") && !is(s, i - 1, "auto") && !(is(s, i - 2, "auto") && !is_name(s, i - 1)))
            continue;
        c->implied_done |= 1U << k;
        g_auto(GStrv) names = g_strsplit(implied[k][1], " ", -1);
        for (char **name = names; *name; name++) {
            uint32_t id = word_intern(*name, strlen(*name), WORD_NAME)->id;
            c->mentions[id < s->name_count ? id : 0] |= ANYHOW;
        }
    }
}

static void mention(struct closure *c, int first, int end, int except)
{
    for (int i = first; i < end; i++) {
        if (!is_name(c->s, i))
            imply(c, i);
        else if (i != except)
            c->mentions[word_at(c->s, i)->id] |= is_member_access(c->s, i) ? AS_MEMBER : ANYHOW;
    }
    c->changed = true;
}

static bool loses_body(const struct closure *c, const struct node *node)
{
    const struct syntax *s = c->s;
    if (node->kind != NODE_FUNCTION || node->body == NOWHERE || c->caution >= ALL_BODIES)
        return false;
    bool deduced = false, constant = false;
    for (int i = node->start; i < node->parameters; i++) {
        deduced |= is(s, i, "auto");
        constant |= is(s, i, "constexpr") || is(s, i, "consteval");
    }
    return !(deduced && find_in_head(s, node, "->") == NOWHERE) && !(constant && c->caution >= CONSTEXPR_BODIES);
}

static int head_end(const struct node *node)
{
    return node->kind == NODE_FUNCTION && node->colon != NOWHERE && node->colon < node->body ? node->colon : node->body;
}

static bool classes_are_named(const struct closure *c, int first, int end)
{
    const struct syntax *s = c->s;
    for (int i = first; i < end; i++) {
        if (is(s, i, "="))
            i = expression_end(s, i);
        bool only_a_class = has_role(s, i, ROLE_CLASS) && !has_role(s, i, ROLE_ALIAS | ROLE_TYPE_PARAMETER | ROLE_VARIABLE);
        if (only_a_class && !mentioned(c, i, ANYHOW) && !is(s, i, "initializer_list") && !is(s, skip(s, i + 1), "::"))
            return false;
    }
    return true;
}

static bool can_be_chosen(const struct closure *c, const struct node *node)
{
    const struct syntax *s = c->s;
    if (is_name(s, node->name) && !classes_are_named(c, chain_start(s, node->name), node->name))
        return false;
    if (node->arguments != NOWHERE && !classes_are_named(c, node->arguments, mate(s, node->arguments)))
        return false;
    if (node->kind != NODE_FUNCTION || (is_name(s, node->name) && (c->caution == ALL_OVERLOADS || mentioned(c, node->name, FORCED))))
        return true;
    return classes_are_named(c, node->parameters, mate(s, node->parameters));
}

static bool declares_a_mentioned_name(const struct closure *c, const struct node *node, enum mention how)
{
    const struct syntax *s = c->s;
    for (int i = node->start; (node->several || node->kind == NODE_ENUM) && i < node->end;) {
        if (is_name(s, i) && is_one_of(s, i + 1, ",;[=}") && mentioned(c, i, how))
            return true;
        i = node->kind == NODE_ENUM && i == node->body ? i + 1 : skip(s, i);
    }
    return is_name(s, node->name) && mentioned(c, node->name, how);
}

static bool is_needed_member(const struct closure *c, const struct node *node, const struct node *class)
{
    const struct syntax *s = c->s;
    if (node->kind == NODE_LABEL || (node->kind == NODE_CLASS && node->name == NOWHERE))
        return true;
    if (node->kind == NODE_VARIABLE && find_in_head(s, node, "static") == NOWHERE)
        return true;
    bool nameless = is(s, node->name, "operator") || is_constructor(s, node, class) || find_in_head(s, node, "operator") != NOWHERE;
    if (node->kind == NODE_FUNCTION && find_in_head(s, node, "virtual") != NOWHERE)
        return true;
    return (nameless || declares_a_mentioned_name(c, node, AS_MEMBER)) && can_be_chosen(c, node);
}

static bool is_needed(const struct closure *c, const struct node *node)
{
    const struct syntax *s = c->s;
    const struct node *parent = node_parent(s, node);
    if (node->kind == NODE_DIRECTIVE) {
        const char *text = word_at(s, node->first)->text;
        bool for_next = strstr(text, "_disable") && node->after < s->node_count && c->live[node->after];
        return for_next || g_str_has_prefix(text, "# 1") || strstr(text, " pack") || !g_str_has_prefix(text, "#pragma");
    }
    if (node->scope == IN_CLASS)
        return is_needed_member(c, node, parent);
    if (node->kind == NODE_NAMESPACE)
        return node->name == NOWHERE || is(s, node->first, "inline") || mentioned(c, node->name, ANYHOW);
    if (node->kind == NODE_USING && node->name == NOWHERE)
        return true;
    bool instantiates = is(s, node->start, "template") || is(s, node->start + 1, "template");
    bool out_of_line = is_qualified(s, node->name);
    if (node->kind == NODE_OTHER || instantiates || (out_of_line && loses_body(c, node)))
        return false;
    if (is(s, node->name, "operator"))
        return can_be_chosen(c, node) && (!out_of_line || classes_are_named(c, chain_start(s, node->name), node->name));
    return declares_a_mentioned_name(c, node, out_of_line ? AS_MEMBER : ANYHOW) && can_be_chosen(c, node);
}

static void enliven(struct closure *c, const struct node *node)
{
    c->live[node - c->s->nodes] = c->changed = true;
    if (node->kind == NODE_NAMESPACE) {
        c->mentions[word_at(c->s, node->name)->id] |= ANYHOW; /* an inline one may be reopened without the word */
        return;
    }
    c->mentions[word_at(c->s, node->name)->id] |= DECLARED;
    bool head_only = (node->kind == NODE_CLASS && node->body != NOWHERE) || loses_body(c, node);
    mention(c, node->first, head_only ? head_end(node) : node->end, node->name);
}

static bool is_considered(const struct closure *c, const struct node *node)
{
    const struct node *parent = node_parent(c->s, node);
    return !parent || (c->live[node->parent] && (parent->kind == NODE_NAMESPACE || (parent->kind == NODE_CLASS && node->first > parent->body)));
}

/* A name that nothing live declares needs its overloads after all, since a conversion must be at work. */
static void force_undeclared(struct closure *c)
{
    for (uint32_t id = 1; id < c->s->name_count; id++)
        if ((c->mentions[id] & (AS_MEMBER | DECLARED | FORCED)) == AS_MEMBER) {
            c->mentions[id] |= FORCED;
            c->changed = true;
        }
}

static void close_over(struct closure *c)
{
    const struct syntax *s = c->s;
    mention(c, c->roots, s->count, NOWHERE);
    for (const struct node *node = node_around(s, c->roots); node; node = node_parent(s, node))
        if (node->kind == NODE_NAMESPACE)
            enliven(c, node);
    while (c->changed) {
        c->changed = false;
        for (const struct node *node = s->nodes; node < s->nodes + s->node_count && node->first < c->roots;) {
            bool considered = is_considered(c, node);
            if (considered && !c->live[node - s->nodes] && is_needed(c, node))
                enliven(c, node);
            node = considered && c->live[node - s->nodes] ? node + 1 : s->nodes + node->after;
        }
        if (!c->changed)
            force_undeclared(c);
    }
}

static bool holds_something(const struct closure *c, const struct node *namespace)
{
    each_child(child, c->s, namespace)
        if (c->live[child - c->s->nodes] && (child->kind != NODE_NAMESPACE || holds_something(c, child)))
            return true;
    return namespace->end > c->roots;
}

/* A namespace's first block stays even if empty: it declares the name, and whether it is inline. */
static bool note_namespaces(const struct closure *c, const struct node *node, GHashTable *seen, bool *first)
{
    bool any = false;
    const struct node *parent = node_parent(c->s, node);
    guint key = word_at(c->s, node->name)->id * 65599U + (parent ? word_at(c->s, parent->name)->id : 0);
    if (node->name != NOWHERE)
        any = g_hash_table_add(seen, GUINT_TO_POINTER(key));
    each_child(child, c->s, node)
        if (child->kind == NODE_NAMESPACE && c->live[child - c->s->nodes])
            any |= note_namespaces(c, child, seen, first);
    return first[node - c->s->nodes] = any;
}

static void cut_the_dead(const struct closure *c, struct proposals *p)
{
    const struct syntax *s = c->s;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autofree bool *first = g_new0(bool, s->node_count + 1);
    for (const struct node *node = s->nodes; node < s->nodes + s->node_count && node->first < c->roots;) {
        bool live = c->live[node - s->nodes], considered = is_considered(c, node);
        if (live && node->kind == NODE_NAMESPACE && node->parent == NOWHERE)
            note_namespaces(c, node, seen, first);
        if (live && node->kind == NODE_NAMESPACE)
            live = first[node - s->nodes] || holds_something(c, node);
        if (considered && !live && node->end <= c->roots)
            cut(p, node->first, node->end);
        else if (considered && loses_body(c, node))
            put(p, head_end(node), node->end, is_constructor(s, node, node_parent(s, node)) || find_in_head(s, node, "constexpr") != NOWHERE ? ";" : "{}");
        node = considered && live ? node + 1 : s->nodes + node->after;
    }
}

static void propose(const struct syntax *s, struct proposals *p)
{
    for (enum caution caution = NO_BODIES; caution <= ALL_OVERLOADS; caution++) {
        g_autofree uint8_t *mentions = g_new0(uint8_t, s->name_count);
        g_autofree bool *live = g_new0(bool, s->node_count + 1);
        struct closure closure = { s, caution, brief_of(p)->roots, mentions, live, 0, false };
        close_over(&closure);
        cut_the_dead(&closure, p);
        offer(p);
    }
}

const struct reducer drop_unused = { "drop-unused", STAGE_PRUNE, 0, propose };
