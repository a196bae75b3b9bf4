#include "reducers/liveness.h"

#include "nvcc/xref.h"
#include "reducers/rewrite.h"

/* What the language looks up on its own, after a token that starts like the first string. */
static const char *const implied[][2] = {
    { "<<<", "__cudaPushCallConfiguration dim3" },
    { "typeid", "std type_info" },
    { "co_", "std coroutine_traits coroutine_handle promise_type from_address get_return_object initial_suspend "
             "final_suspend return_value return_void yield_value unhandled_exception await_transform await_ready "
             "await_suspend await_resume" },
    { "<=>", "std strong_ordering weak_ordering partial_ordering equal less greater equivalent unordered" },
    { ":", "begin end" },                        /* in a for */
    { "[", "std tuple_size tuple_element get" }, /* after auto */
};

/* Each top-level namespace is a family, with a bit of its own as far as they last. So std::move does not keep
 * cuda::std::move alive. */
typedef uint32_t families;
#define GLOBAL_FAMILY ((families)1)
#define ALL_FAMILIES (~(families)0)

struct mention {
    families outside;  /* where it is looked for at namespace scope */
    families declared; /* by something live */
    families own;      /* if it names a top-level namespace: that family */
    bool as_member;    /* after . -> or Class:: */
    bool inherited;    /* unqualified in a class that does not declare it */
    bool in_roots;
    bool must_exist;   /* even if it is never called: a using names it, or a < follows it */
    bool forced;       /* its overloads all stay */
    bool nested_class; /* a live one has this name */
};

struct closure {
    const struct syntax *s;
    const struct brief *brief;
    struct mention *mentions;     /* by word id */
    bool *live, *hollow, *wanted; /* by node; wanted: its own class names it */
    GHashTable *members;          /* the live ones, by member_key() */
    GHashTable *suffixes;         /* of the live literals */
    unsigned implied_done;
    bool changed;
    bool stalled; /* all that is plainly needed has been found once */
};

static struct mention *mention_of(const struct closure *c, int token)
{
    return &c->mentions[word_at(c->s, token)->id];
}

static int pin_of(const struct syntax *s, const struct brief *brief, int token)
{
    return brief->pins && token != NOWHERE ? GPOINTER_TO_INT(g_hash_table_lookup(brief->pins, word_at(s, token)))
                                           : 0;
}

/* A node is known by its name, its class's and its first words; its body by one more. */
static void *identity_of(const struct syntax *s, const struct node *node, bool body)
{
    enum { WORDS = 40 };
    const struct node *parent = node_parent(s, node);
    uintptr_t hash = word_at(s, node->name)->id + 31 * (uintptr_t)(parent ? word_at(s, parent->name)->id : 0);
    for (int i = node->start; i < MIN(node->body == NOWHERE ? node->end : head_end(s, node), node->start + WORDS);
         i++)
        hash = hash * 1000003 + word_at(s, i)->id;
    return (void *)(2 * hash + body);
}

static bool is_kept(const struct syntax *s, const struct brief *brief, const struct node *node, bool body)
{
    return brief->kept && g_hash_table_contains(brief->kept, word_at(s, node->name)) &&
           g_hash_table_contains(brief->kept, identity_of(s, node, body));
}

static bool keep(const struct syntax *s, const struct brief *brief, const struct node *node, bool body)
{
    g_hash_table_add(brief->kept, (void *)word_at(s, node->name)); /* lets is_kept() skip most nodes */
    return g_hash_table_add(brief->kept, identity_of(s, node, body));
}

bool keep_culprit(const struct syntax *s, const struct brief *brief, const struct edit *edit)
{
    int first = token_at_offset(s, edit->start);
    const struct node *node = node_around(s, first);
    bool learnt = keep(s, brief, node, first > node->first);
    if (node->kind == NODE_FUNCTION && node->scope == IN_NAMESPACE && is_qualified(s, node->name))
        learnt |= keep(s, brief, node, true);
    return learnt;
}

static families family_of(const struct closure *c, const struct node *node)
{
    families family = GLOBAL_FAMILY;
    for (node = node_parent(c->s, node); node; node = node_parent(c->s, node))
        family = node->kind == NODE_NAMESPACE && node->name != NOWHERE ? mention_of(c, node->name)->own : family;
    return family ? family : ALL_FAMILIES;
}

/* For a member that is defined outside its class: the class's name. Else NOWHERE. */
static int class_of_definition(const struct syntax *s, const struct node *node)
{
    int colons = node->name - 1 - is(s, node->name - 1, "~");
    if (node->scope != IN_NAMESPACE || node->kind == NODE_USING || node->name == NOWHERE || !is(s, colons, "::"))
        return NOWHERE;
    int class = chain_last_name(s, colons);
    return has_role(s, class, ROLE_TYPE) ? class : NOWHERE;
}

static void mention_anyhow(struct mention *mention)
{
    mention->outside = ALL_FAMILIES;
    mention->as_member = true;
}

static bool implies(const struct syntax *s, int i, const char *start)
{
    if (*word_at(s, i)->text != *start || !g_str_has_prefix(word_at(s, i)->text, start))
        return false;
    if (*start == ':') {
        const struct node *node = is(s, i, ":") ? node_around(s, i) : NULL;
        return node && is(s, node->first, "for");
    }
    return *start != '[' || is(s, i - 1, "auto") || (is(s, i - 2, "auto") && !is_name(s, i - 1));
}

/* The suffix of a literal that an operator"" must supply, or NULL. */
static const char *literal_suffix(const struct word *word)
{
    const char *suffix = word->text + word->length;
    while (suffix > word->text && (g_ascii_isalpha(suffix[-1]) || suffix[-1] == '_'))
        suffix--;
    return (word->kind == WORD_NUMBER || word->kind == WORD_STRING) && *suffix ? suffix : NULL;
}

static void imply(struct closure *c, int i)
{
    mention_of(c, i)->as_member = true; /* for operator new and delete */
    if (literal_suffix(word_at(c->s, i)) && !is(c->s, i - 1, "operator"))
        g_hash_table_add(c->suffixes, (char *)literal_suffix(word_at(c->s, i)));
    for (size_t k = 0; k < G_N_ELEMENTS(implied); k++) {
        if ((c->implied_done >> k & 1) || !implies(c->s, i, implied[k][0]))
            continue;
        c->implied_done |= 1U << k;
        g_auto(GStrv) names = g_strsplit(implied[k][1], " ", -1);
        for (char **name = names; *name; name++) {
            uint32_t id = word_intern(*name, strlen(*name), WORD_NAME)->id;
            mention_anyhow(&c->mentions[id < c->s->name_count ? id : 0]);
        }
    }
}

/* Returns whether the class, or one around it, declares the name. */
static bool want_member(struct closure *c, const struct node *class, int name)
{
    bool found = false;
    for (; class && class->kind == NODE_CLASS && !found; class = node_parent(c->s, class))
        each_child(member, c->s, class)
            if (same_word(c->s, member->name, name) && !is_constructor(c->s, member, class) &&
                !is(c->s, member->start, "friend"))
                c->wanted[member - c->s->nodes] = found = true;
    return found;
}

/* The families in which a qualified name is looked for, from code of the family `here`. */
static families families_behind(const struct closure *c, int name, families here)
{
    const struct syntax *s = c->s;
    int first = chain_start(s, name);
    first += is(s, first, "typename");
    bool from_top = is(s, first, "::");
    if (first + from_top == name)
        return GLOBAL_FAMILY;
    families named = mention_of(c, first + from_top)->own;
    return named ? named | (from_top || here == ALL_FAMILIES ? 0 : here) : here;
}

static void mention_name(struct closure *c, int i, const struct node *class, families here)
{
    const struct syntax *s = c->s;
    struct mention *mention = mention_of(c, i);
    mention->in_roots |= i >= c->brief->roots;
    if (c->brief->caution == BY_SPELLING) {
        mention_anyhow(mention);
    } else if (is_member_access(s, i)) {
        mention->as_member = true;
        mention->must_exist |= opens_with(s, i + 1, "<") && !is(s, i - 1, "template");
    } else if (is_qualified(s, i)) {
        int qualifier = chain_last_name(s, i - 1 - is(s, i - 1, "template"));
        bool in_namespace = qualifier == NOWHERE || has_role(s, qualifier, ROLE_NAMESPACE);
        mention->outside |= in_namespace ? families_behind(c, i, here) : 0;
        mention->as_member |= !in_namespace || has_role(s, qualifier, ROLE_TYPE);
    } else if (!want_member(c, class, i) || is(s, i + 1, "::")) {
        mention->outside |= here | GLOBAL_FAMILY;
        mention->inherited |= class != NULL;
        mention->as_member |= here == ALL_FAMILIES;
    }
}

static void mention_range(struct closure *c, struct range range, const struct node *node, families here)
{
    const struct syntax *s = c->s;
    const struct node *class = !node ? NULL : node->scope == IN_CLASS ? node_parent(s, node) : NULL;
    if (node && class_of_definition(s, node) != NOWHERE) {
        class = class_named(s, class_of_definition(s, node));
        /* Which specialization of the class it belongs to is not known. */
        bool has_arguments = opens_with(s, class_of_definition(s, node) + 1, "<");
        for (int i = range.first; i < range.end; i++)
            mention_of(c, i)->as_member |=
                has_role(s, i, ROLE_FUNCTION | (has_arguments ? ROLE_ALIAS : 0)) && i != node->name;
    }
    for (int i = range.first; i < range.end; i++) {
        if (!is_name(s, i))
            imply(c, i);
        else if (!node || i != node->name || node->kind == NODE_USING || node->arguments != NOWHERE ||
                 (class && is(s, node->start, "friend")))
            mention_name(c, i, class, here);
    }
}

static bool has_evidence(const struct syntax *s, const struct brief *brief, const struct node *node,
                         unsigned evidence)
{
    if (brief->caution > USED_BODIES || node->name == NOWHERE || pin_of(s, brief, node->name) > 1)
        return true;
    size_t offset = s->tokens[node->name - is(s, node->name - 1, "~")].offset;
    return GPOINTER_TO_UINT(g_hash_table_lookup(brief->evidence, GSIZE_TO_POINTER(offset + 1))) & evidence;
}

/* A template's instances are listed at one of its declarations, so all of that name are looked at. */
static bool any_has_evidence(const struct syntax *s, const struct brief *brief, const struct node *node,
                             unsigned evidence)
{
    if (has_evidence(s, brief, node, evidence) || pin_of(s, brief, node->name) || !is_name(s, node->name))
        return true;
    each_use(use, s, node->name)
        if (GPOINTER_TO_UINT(
                g_hash_table_lookup(brief->evidence, GSIZE_TO_POINTER((size_t)s->tokens[use].offset + 1))) &
            evidence)
            return true;
    return false;
}

static bool is_template(const struct syntax *s, const struct node *node)
{
    return node->header != NOWHERE && mate(s, node->header) > node->header + 1;
}

static bool body_was_used(const struct syntax *s, const struct brief *brief, const struct node *node)
{
    bool in_template = is_template(s, node);
    for (const struct node *class = node_parent(s, node); class && class->kind == NODE_CLASS;
         class = node_parent(s, class))
        in_template |= is_template(s, class);
    unsigned evidence = in_template ? WAS_INSTANTIATED : WAS_REFERENCED;
    if (pin_of(s, brief, node->name) || (!in_template && (node->scope == IN_CLASS || !is_name(s, node->name))))
        return true;
    return node->scope == IN_CLASS ? has_evidence(s, brief, node, evidence)
                                   : any_has_evidence(s, brief, node, evidence);
}

bool loses_body(const struct syntax *s, const struct brief *brief, const struct node *node)
{
    if (node->body == NOWHERE || brief->caution == BY_SPELLING || is_kept(s, brief, node, true))
        return false;
    if (node->kind == NODE_CLASS)
        return is_template(s, node) && node->arguments == NOWHERE && !node->several &&
               !any_has_evidence(s, brief, node, WAS_INSTANTIATED);
    if (node->kind != NODE_FUNCTION)
        return false;
    int type = specifiers_end(s, node->start);
    bool deduced = (find_in_head(s, node, "auto") != NOWHERE && find_in_head(s, node, "->") == NOWHERE) ||
                   (is(s, type, "decltype") && is(s, type + 2, "auto"));
    bool constant = find_in_head(s, node, "constexpr") != NOWHERE || find_in_head(s, node, "consteval") != NOWHERE;
    if (node->scope == IN_CLASS && find_in_head(s, node, "friend") != NOWHERE &&
        (node->header != NOWHERE || constant || find_in_head(s, node, "requires") != NOWHERE))
        return false; /* only a definition may have default template arguments or constraints, or use local types */
    return !(deduced || constant || brief->caution == USED_BODIES) || !body_was_used(s, brief, node);
}

/* Whether all the classes in a range are named elsewhere. */
static bool classes_are_named(const struct closure *c, struct range range, families family)
{
    const struct syntax *s = c->s;
    for (int i = range.first; i < range.end; i++) {
        if (is(s, i, "="))
            i = expression_end(s, i);
        else if (has_trait(s, i, IS_TYPEOF)) /* nothing is deduced from it */
            i = skip(s, i + 1) - 1;
        if (!has_role(s, i, ROLE_CLASS) || has_role(s, i, ROLE_TYPE_PARAMETER) || is(s, i, "initializer_list"))
            continue;
        const struct mention *mention = mention_of(c, i);
        bool maybe_other = has_role(s, i, ROLE_ALIAS | ROLE_VARIABLE) && !opens_with(s, i + 1, "<");
        bool qualifies =
            is(s, use_range(s, i).end, "::") && i + 1 < range.end && use_range(s, i).end + 1 < range.end;
        families where = is_qualified(s, i) ? families_behind(c, i, family) : family | GLOBAL_FAMILY;
        if (!(mention->outside & where) && !mention->as_member && !mention->nested_class && !maybe_other &&
            !qualifies)
            return false;
    }
    return true;
}

static void *member_key(const struct syntax *s, int class, const struct node *member)
{
    guint name = word_at(s, member->name)->id + 3 * word_at(s, member->name + is(s, member->name, "operator"))->id;
    return GUINT_TO_POINTER(word_at(s, class)->id * 1000003U + 2 * name + is(s, member->name - 1, "~"));
}

static bool has_live_overload(const struct closure *c, const struct node *class, const struct node *member)
{
    each_child(other, c->s, class)
        if (c->live[other - c->s->nodes] && same_word(c->s, other->name, member->name))
            return true;
    return false;
}

static bool can_be_chosen(const struct closure *c, const struct node *node)
{
    const struct syntax *s = c->s;
    families family = family_of(c, node);
    if (is_qualified(s, node->name) &&
        !classes_are_named(c, (struct range){ chain_start(s, node->name), node->name }, family))
        return false;
    if (node->arguments != NOWHERE && !classes_are_named(c, inside(s, node->arguments), family))
        return false;
    if (node->kind != NODE_FUNCTION)
        return node->arguments == NOWHERE || !is_template(s, node) ||
               any_has_evidence(s, c->brief, node, node->kind == NODE_CLASS ? WAS_INSTANTIATED : WAS_DEDUCED);
    const struct node *class = node->scope == IN_CLASS ? node_parent(s, node) : NULL;
    if (is_template(s, node) && c->brief->caution <= USED_BODIES && class_of_definition(s, node) == NOWHERE) {
        /* Its name must be declared somewhere, even if it is never called. */
        const struct mention *mention = mention_of(c, node->name);
        bool stands_in =
            is_name(s, node->name) && (class ? c->stalled && (c->wanted[node - s->nodes] || mention->must_exist) &&
                                                   !has_live_overload(c, class, node)
                                             : c->stalled && !(mention->declared & family));
        /* A call that the crash interrupted is not in the listing. */
        bool interrupted = is_name(s, node->name)
                               ? mention->in_roots && !any_has_evidence(s, c->brief, node, WAS_DEDUCED)
                               : is(s, node->name + 1, "(");
        if (stands_in || has_evidence(s, c->brief, node, WAS_DEDUCED))
            return true;
        bool declared_twice = (class ? node->body == NOWHERE && node->value == NOWHERE : is_name(s, node->name)) &&
                              any_has_evidence(s, c->brief, node, WAS_DEDUCED);
        if (!interrupted && !declared_twice)
            return false;
    }
    bool forced = is_name(s, node->name)
                      ? mention_of(c, node->name)->forced || pin_of(s, c->brief, node->name) > 1
                      : class && (class->header == NOWHERE || pin_of(s, c->brief, class->name) > 1);
    if (forced || (c->brief->caution == BY_SPELLING &&
                   (class || is_name(s, node->name) || class_of_definition(s, node) != NOWHERE)))
        return true;
    return classes_are_named(c, inside(s, node->parameters), family);
}

static bool is_sought(const struct closure *c, const struct node *node, int name)
{
    const struct mention *mention = mention_of(c, name);
    if (node->scope == IN_CLASS) {
        bool plain_class = node_parent(c->s, node)->header == NOWHERE;
        return mention->as_member ||
               (mention->inherited && (plain_class || node->name != name || c->brief->caution > USED_BODIES));
    }
    int class = class_of_definition(c->s, node);
    return class == NOWHERE ? (mention->outside & family_of(c, node)) != 0
                            : g_hash_table_contains(c->members, member_key(c->s, class, node));
}

static bool declares_something_sought(const struct closure *c, const struct node *node)
{
    const struct syntax *s = c->s;
    for (int i = node->start; (node->several || node->kind == NODE_ENUM) && i < node->end;) {
        if (is_name(s, i) && is_one_of(s, i + 1, ",;[=}{") && is_sought(c, node, i))
            return true;
        i = node->kind == NODE_ENUM && i == node->body ? i + 1 : skip(s, i);
    }
    return c->wanted[node - s->nodes] || (is_name(s, node->name) && is_sought(c, node, node->name));
}

static bool is_needed_member(const struct closure *c, const struct node *node, const struct node *class)
{
    const struct syntax *s = c->s;
    bool is_friend = find_in_head(s, node, "friend") != NOWHERE;
    if (is_friend && node->kind != NODE_FUNCTION)
        return mention_of(c, node->name)->declared || has_role(s, node->name, ROLE_TYPE_PARAMETER | ROLE_ALIAS);
    if (node->kind == NODE_LABEL || (node->kind == NODE_CLASS && (node->name == NOWHERE || node->several)))
        return true;
    if (node->kind == NODE_VARIABLE && find_in_head(s, node, "static") == NOWHERE)
        return true;
    if (node->kind == NODE_FUNCTION && find_in_head(s, node, "virtual") != NOWHERE)
        return true;
    bool inherits_constructors =
        node->kind == NODE_USING && is(s, node->name - 1, "::") &&
        (same_word(s, chain_last_name(s, node->name - 1), node->name) || has_role(s, node->name, ROLE_CLASS));
    if (inherits_constructors || is(s, node->name, "operator") || is_constructor(s, node, class))
        return can_be_chosen(c, node);
    bool befriended = is_friend && mention_of(c, node->name)->outside;
    return (befriended || declares_something_sought(c, node)) && can_be_chosen(c, node);
}

/* Whether the qualifiers before a name lead to this namespace (NULL: the global one). */
static bool is_home_of(const struct syntax *s, const struct node *home, int name)
{
    for (int qualifier = chain_last_name(s, name - 1);; qualifier -= 2, home = node_parent(s, home)) {
        while (home && !same_word(s, home->name, qualifier) &&
               (home->name == NOWHERE || is(s, home->first, "inline")))
            home = node_parent(s, home);
        if (!home || !same_word(s, home->name, qualifier))
            return !home && qualifier == NOWHERE;
        if (!is(s, qualifier - 1, "::") || !is_name(s, qualifier - 2))
            return true;
    }
}

/* A using-declaration must find at least one of the overloads that it names. */
static bool finds_something(const struct closure *c, const struct node *using)
{
    const struct syntax *s = c->s;
    bool any = false;
    for (int use = name_info(s, using->name)->first_use;
         has_role(s, using->name, ROLE_FUNCTION) && use < using->name; use = s->next_use[use]) {
        const struct node *node = is_one_of(s, use + 1, "(") ? node_around(s, use) : NULL;
        if (!node || node->name != use || node->scope != IN_NAMESPACE)
            continue;
        if (!is_home_of(s, node_parent(s, node), using->name))
            continue;
        if (can_be_chosen(c, node))
            return true;
        any = true;
    }
    return !any;
}

static bool is_needed_directive(const struct closure *c, const struct node *node)
{
    const char *text = word_at(c->s, node->first)->text;
    bool for_next = strstr(text, "_disable") && node->after < c->s->node_count && c->live[node->after];
    return for_next || strstr(text, " pack") || !g_str_has_prefix(text, "#pragma");
}

static bool belongs_to_hollow_class(const struct closure *c, const struct node *definition)
{
    const struct syntax *s = c->s;
    for (int i = chain_start(s, definition->name - is(s, definition->name - 1, "~")); i < definition->name;
         i = skip(s, i)) {
        const struct node *class = opens_with(s, i + 1, "<") ? class_named(s, i) : NULL;
        if (class && (!c->live[class - s->nodes] || c->hollow[class - s->nodes]))
            return true;
    }
    return false;
}

static bool operator_is_written(const struct closure *c, int symbol)
{
    const struct syntax *s = c->s;
    if (!is_kind(s, symbol, WORD_STRING))
        return !is_kind(s, symbol, WORD_KEYWORD) || is(s, symbol, "co_await") || mention_of(c, symbol)->as_member;
    const char *attached = literal_suffix(word_at(s, symbol));
    return g_hash_table_contains(c->suffixes, attached ? attached : word_at(s, symbol + 1)->text);
}

static bool is_needed(const struct closure *c, const struct node *node)
{
    const struct syntax *s = c->s;
    const struct mention *mention = mention_of(c, node->name);
    if (is_kept(s, c->brief, node, false))
        return true;
    if (node->kind == NODE_DIRECTIVE)
        return is_needed_directive(c, node);
    if (node->scope == IN_CLASS)
        return is_needed_member(c, node, node_parent(s, node));
    if (node->kind == NODE_NAMESPACE)
        return node->name == NOWHERE || is(s, node->first, "inline") || mention->outside;
    if (node->kind == NODE_USING && node->name == NOWHERE)
        return c->brief->caution > USED_BODIES || mention_of(c, node->end - 2)->outside ||
               !g_str_has_suffix(word_at(s, node->end - 2)->text, "literals");
    if (node->kind == NODE_USING && node->value == NOWHERE)
        return is_name(s, node->name) && is_sought(c, node, node->name) && finds_something(c, node);
    bool instantiates = is(s, node->start, "template") || is(s, node->start + 1, "template");
    if (node->kind == NODE_OTHER || instantiates)
        return false;
    if (class_of_definition(s, node) != NOWHERE)
        return is_sought(c, node, node->name) && !belongs_to_hollow_class(c, node) &&
               !loses_body(s, c->brief, node) && can_be_chosen(c, node) &&
               (node->kind != NODE_FUNCTION || node->body != NOWHERE || node->value != NOWHERE);
    if (is(s, node->name, "operator"))
        return operator_is_written(c, node->name + 1) && can_be_chosen(c, node);
    return declares_something_sought(c, node) && can_be_chosen(c, node);
}

static void enliven(struct closure *c, const struct node *node)
{
    c->live[node - c->s->nodes] = c->changed = true;
    if (node->kind == NODE_NAMESPACE) {
        mention_of(c, node->name)->outside |= GLOBAL_FAMILY; /* an inline one may be reopened without the word */
        return;
    }
    if (node->kind == NODE_FUNCTION && node->value != NOWHERE && is(c->s, node->value + 1, "0"))
        mention_of(c, node->name)->as_member = true; /* its overriders keep classes from being abstract */
    mention_of(c, node->name)->nested_class |= node->kind == NODE_CLASS && node->scope == IN_CLASS;
    mention_of(c, node->name)->must_exist |= node->kind == NODE_USING;
    mention_of(c, node->name)->declared |=
        node->scope == IN_NAMESPACE && node->kind != NODE_USING ? family_of(c, node) : 0;
    if (node->scope == IN_CLASS)
        g_hash_table_add(c->members, member_key(c->s, node_parent(c->s, node)->name, node));
    bool hollow = c->hollow[node - c->s->nodes] = loses_body(c->s, c->brief, node);
    int end = hollow                                              ? head_end(c->s, node)
              : node->kind == NODE_CLASS && node->body != NOWHERE ? node->body
                                                                  : node->end;
    mention_range(c, (struct range){ node->first, end }, node, family_of(c, node));
}

bool is_judged(const struct syntax *s, const bool *live, const struct node *node)
{
    const struct node *parent = node_parent(s, node);
    return !parent || (live[node->parent] && (parent->kind == NODE_NAMESPACE ||
                                              (parent->kind == NODE_CLASS && node->first > parent->body)));
}

/* A name that nothing live declares needs its overloads after all, since a conversion must be at work. */
static void force_undeclared(struct closure *c)
{
    c->changed = !c->stalled;
    c->stalled = true;
    for (struct mention *mention = c->mentions + 1; mention < c->mentions + c->s->name_count; mention++)
        if (mention->outside && !mention->declared && !mention->forced)
            mention->forced = c->changed = true;
}

static void mention_roots(struct closure *c)
{
    const struct syntax *s = c->s;
    int next_family = 1;
    for (const struct node *node = s->nodes; node < s->nodes + s->node_count;) {
        bool named = node->kind == NODE_NAMESPACE && node->name != NOWHERE;
        if (named && !mention_of(c, node->name)->own && !is(s, node->name - 1, "::"))
            mention_of(c, node->name)->own = (families)1 << (1 + next_family++ % 31);
        node = node->kind == NODE_NAMESPACE && !named ? node + 1 : s->nodes + node->after;
    }
    mention_range(c, (struct range){ c->brief->roots, s->count }, NULL, ALL_FAMILIES);
    for (const struct node *node = node_around(s, c->brief->roots); node; node = node_parent(s, node))
        if (node->kind == NODE_NAMESPACE)
            enliven(c, node);
    GHashTableIter pins;
    if (c->brief->pins)
        g_hash_table_iter_init(&pins, c->brief->pins);
    for (void *word; c->brief->pins && g_hash_table_iter_next(&pins, &word, NULL);)
        if (((const struct word *)word)->id < s->name_count &&
            g_hash_table_lookup(c->brief->pins, word) > GINT_TO_POINTER(1))
            mention_anyhow(&c->mentions[((const struct word *)word)->id]);
}

bool *find_live_nodes(const struct syntax *s, const struct brief *brief)
{
    g_autofree struct mention *mentions = g_new0(struct mention, s->name_count);
    g_autofree bool *wanted = g_new0(bool, s->node_count + 1);
    g_autofree bool *hollow = g_new0(bool, s->node_count + 1);
    g_autoptr(GHashTable) members = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) suffixes = g_hash_table_new(g_str_hash, g_str_equal);
    struct closure c = { s, brief, mentions, g_new0(bool, s->node_count + 1), hollow, wanted, members, suffixes,
                         0, true,  false };
    mention_roots(&c);
    while (c.changed) {
        c.changed = false;
        for (const struct node *node = s->nodes; node < s->nodes + s->node_count && node->first < brief->roots;) {
            bool judged = is_judged(s, c.live, node);
            if (judged && !c.live[node - s->nodes] && is_needed(&c, node))
                enliven(&c, node);
            node =
                judged && c.live[node - s->nodes] && !hollow[node - s->nodes] ? node + 1 : s->nodes + node->after;
        }
        if (!c.changed)
            force_undeclared(&c);
    }
    return c.live;
}
