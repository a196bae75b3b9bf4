/* Replaces parameters by arguments, and uses by what they stand for. */
#include "reducers/rewrite.h"

#include "syntax/facts.h"

enum { MOST_SINGLE_USES = 12 };

GArray *bindings_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct binding));
}

void bind_name(GArray *bindings, int name, const char *value, bool pack)
{
    if (name != NOWHERE)
        g_array_append_vals(bindings, &(struct binding){ name, value, pack }, 1);
}

static const char *as_operand(const struct syntax *s, struct proposals *p, struct range range,
                              const char *text)
{
    return operand_end(s, range.first) >= range.end || range.end - range.first == 1
               ? text
               : format(p, "(%s)", text);
}

void bind_list(const struct syntax *s, struct proposals *p, GArray *bindings, int parameters,
               int arguments)
{
    if (parameters == NOWHERE)
        return;
    g_autoptr(GArray) formal = list_items(s, inside(s, parameters));
    g_autoptr(GArray) actual =
        list_items(s, arguments == NOWHERE ? (struct range){ 0 } : inside(s, arguments));
    for (guint k = 0; k < formal->len; k++) {
        struct parameter parameter = parameter_of(s, item_at(formal, k));
        if (k < actual->len) {
            struct range given = { item_at(actual, k).first,
                                   item_at(actual, parameter.pack ? actual->len - 1 : k).end };
            const char *text = spell_range(p, given);
            bool bare = parameter.pack || is(s, parameters, "<");
            bind_name(bindings, parameter.name, bare ? text : as_operand(s, p, given, text),
                      parameter.pack);
        } else if (parameter.pack || !range_is_empty(parameter.fallback)) {
            bind_name(bindings, parameter.name, substitute(s, p, parameter.fallback, bindings),
                      parameter.pack);
        }
    }
}

static const struct binding *binding_at(const struct syntax *s, int i, const GArray *bindings)
{
    for (guint k = 0;
         is_name(s, i) && (!is_qualified(s, i) || is(s, i - 1, "~")) && k < bindings->len; k++)
        if (same_word(s, i, g_array_index(bindings, struct binding, k).name))
            return &g_array_index(bindings, struct binding, k);
    return NULL;
}

/* The ... that expands the pack at `i`, or NOWHERE. */
static int expansion_of(const struct syntax *s, int i, int limit)
{
    while (i < limit && !is(s, i, "...") && !is(s, i, ";"))
        i = skip(s, i);
    return i < limit && is(s, i, "...") ? i : NOWHERE;
}

typedef void replace_function(void *data, int first, int end, const char *text);

/* Calls `replace` in the order of the text. */
static void find_replacements(const struct syntax *s, struct range range, const GArray *bindings,
                              replace_function *replace, void *data)
{
    for (int i = range.first, dots = NOWHERE; i < range.end; i++) {
        const struct binding *binding = binding_at(s, i, bindings);
        if (i == dots) {
            replace(data, i, i + 1, "");
        } else if (is(s, i, "sizeof") && is(s, i + 1, "...") && binding_at(s, i + 3, bindings)) {
            replace(data, i, i + 5, "1");
            i += 4;
        } else if (binding && binding->pack && !*binding->value && is(s, i + 1, "...")) {
            replace(data, i - (i > range.first && is(s, i - 1, ",")), i + 2, "");
        } else if (binding) {
            bool qualifies = is(s, i + 1, "::") && g_str_has_prefix(binding->value, "typename ");
            replace(data, i, i + 1, binding->value + (qualifies ? strlen("typename ") : 0));
            dots = binding->pack ? expansion_of(s, i, range.end) : dots;
        }
    }
}

struct copy {
    struct proposals *p;
    GString *text;
    int reached;
};

static void copy_replacing(void *data, int first, int end, const char *text)
{
    struct copy *copy = data;
    g_string_append_printf(copy->text, "%s %s ", spell(copy->p, copy->reached, first), text);
    copy->reached = end;
}

const char *substitute(const struct syntax *s, struct proposals *p, struct range range,
                       const GArray *bindings)
{
    g_autoptr(GString) text = g_string_new(NULL);
    struct copy copy = { p, text, range.first };
    find_replacements(s, range, bindings, copy_replacing, &copy);
    const char *whole = format(p, "%s%s", text->str, spell(p, copy.reached, range.end));
    return whole + strspn(whole, " ");
}

static void put_replacing(void *p, int first, int end, const char *text)
{
    put(p, first, end, text);
}

void put_bindings(const struct syntax *s, struct proposals *p, struct range range,
                  const GArray *bindings)
{
    find_replacements(s, range, bindings, put_replacing, p);
}

/* The < of the first use from which the template's arguments can be told, with `outer` bound for
 * it. */
static int find_written(const struct syntax *s, struct proposals *p, const struct node *node,
                        GArray *outer, int depth)
{
    enum { DEEPEST = 6, MOST_USES = 4 };
    int tried = 0;
    for (int use = is_name(s, node->name) && depth < DEEPEST ? s->next_use[node->name] : NOWHERE;
         use != NOWHERE && tried < MOST_USES; use = s->next_use[use]) {
        if (use < node->end || arguments_after(s, use) == NOWHERE || is_declared_name(s, use))
            continue;
        tried++;
        bool known = true;
        g_array_set_size(outer, 0);
        for (const struct node *user = node_around(s, use); user && known;
             user = node_parent(s, user)) {
            g_autoptr(GArray) items = list_items(
                s, user->header == NOWHERE ? (struct range){ 0 } : inside(s, user->header));
            bool depends = false;
            for (guint k = 0; k < items->len; k++)
                depends |=
                    range_mentions(s, inside(s, use + 1), parameter_of(s, item_at(items, k)).name);
            /* An alias in a function or a class is out of reach from elsewhere. */
            each_child(alias, s, user)
                if (alias->kind == NODE_ALIAS && alias->scope != IN_NAMESPACE &&
                    alias->end <= use && user->header == NOWHERE)
                    bind_name(outer, alias->name, spell_range(p, value_of(s, alias)), false);
            g_autoptr(GArray) further = bindings_new();
            int given = depends ? find_written(s, p, user, further, depth + 1) : NOWHERE;
            known = !depends || given != NOWHERE;
            g_autoptr(GArray) values =
                list_items(s, given == NOWHERE ? (struct range){ 0 } : inside(s, given));
            for (guint k = 0; k < MIN(items->len, values->len); k++)
                bind_name(outer, parameter_of(s, item_at(items, k)).name,
                          substitute(s, p, item_at(values, k), further), false);
        }
        if (known)
            return use + 1;
    }
    return NOWHERE;
}

const char *written_arguments(const struct syntax *s, struct proposals *p, const struct node *node)
{
    g_autoptr(GArray) outer = bindings_new();
    int given = find_written(s, p, node, outer, 0);
    return given == NOWHERE ? NULL : substitute(s, p, inside(s, given), outer);
}

const char *deduced_arguments(const struct syntax *s, struct proposals *p, const struct node *node)
{
    g_autoptr(GArray) items = list_items(s, inside(s, node->header));
    const char *arguments = "";
    for (guint k = 0; k < items->len; k++) {
        const char *value = parameter_of(s, item_at(items, k)).is_type ? "int" : "1";
        each_fact(fact, s)
            if (fact->kind == FACT_ARGUMENT && fact->range.first == item_at(items, k).first)
                value = fact->text;
        arguments = format(p, "%s%s%s", arguments, k && *value ? "," : "", value);
    }
    return arguments;
}

static void put_expansion(const struct syntax *s, struct proposals *p, const struct node *node,
                          struct range value, enum expansion as, int use)
{
    g_autoptr(GArray) bindings = bindings_new();
    struct range range = use_range(s, use);
    const struct node *parent = node_parent(s, node);
    int colons = use - 1 - is(s, use - 1, "template");
    if (parent && parent->kind == NODE_CLASS && parent->arguments == NOWHERE &&
        is(s, colons, "::") && is(s, colons - 1, ">"))
        bind_list(s, p, bindings, parent->header, mate(s, colons - 1));
    bind_list(s, p, bindings, node->header, arguments_after(s, use));
    if (as == AS_CALL && call_after(s, use) != NOWHERE) {
        bind_list(s, p, bindings, node->parameters, call_after(s, use));
        range.end = skip(s, call_after(s, use));
    }
    const char *text = substitute(s, p, value, bindings);
    if (as == AS_TYPE) {
        const struct node *around = node_around(s, use);
        bool is_base =
            around && around->kind == NODE_CLASS && around->colon != NOWHERE &&
            use > around->colon &&
            (is_one_of(s, range.first - 1, ":,") || has_trait(s, range.first - 1, IS_ACCESS)) &&
            !is(s, range.end, ">");
        bool qualifies = is(s, range.end, "::");
        if ((qualifies || is_base) && g_str_has_prefix(text, "typename "))
            text += strlen("typename ");
        range.first += qualifies && is(s, range.first, "typename");
    } else if (opens_with(s, value.first, "{") || opens_with(s, node->value, "(")) {
        text = format(p, "%s %s", substitute(s, p, declared_type(s, node), bindings), text);
    } else if (!(is_one_of(s, range.first - 1, "(=,") && is_one_of(s, range.end, "),;"))) {
        text = as_operand(s, p, value, text);
    }
    put(p, range.first, range.end, text);
}

void offer_expansion(const struct syntax *s, struct proposals *p, const struct node *node,
                     struct range value, enum expansion as)
{
    if (!is_name(s, node->name) || range_is_empty(value) || node->arguments != NOWHERE)
        return;
    int count = 0;
    each_use(use, s, node->name)
        if (refers_to(s, use, node)) {
            put_expansion(s, p, node, value, as, use);
            count++;
        }
    if (count == 0)
        return;
    cut_node(p, node);
    offer(p);
    each_use(use, s, node->name)
        if (count <= MOST_SINGLE_USES && refers_to(s, use, node)) {
            put_expansion(s, p, node, value, as, use);
            offer(p);
        }
}
