#include "syntax/instances.h"

#include "base/text.h"
#include "syntax/quiz.h"
#include "syntax/shapes.h"

/* The numbers of the questions about one function. */
struct asked {
    bool is_member; /* then the first is for its class */
    guint first, end;
};

/* The token of the name of a function's class, or NOWHERE. */
static int class_of(const struct syntax *s, const struct node *function)
{
    if (function->scope == IN_CLASS)
        return find_in_head(s, function, "friend") == NOWHERE ? node_parent(s, function)->name
                                                              : NOWHERE;
    int colons = function->name - 1 - is(s, function->name - 1, "~");
    int qualifier = is(s, colons, "::") ? chain_last_name(s, colons) : NOWHERE;
    return has_role(s, qualifier, ROLE_CLASS) ? qualifier : NOWHERE;
}

/* Not so a member that is defined outside its class, under that class's header alone. */
static bool has_own_parameters(const struct syntax *s, const struct node *function, int class)
{
    bool is_of_class = function->scope != IN_CLASS && opens_with(s, class + 1, "<") &&
                       function->header == function->first + 1;
    return function->header != NOWHERE && (class == NOWHERE || !is_of_class);
}

/* The parameters after one that cannot be asked for are left to their defaults. */
static struct asked ask(struct quiz *quiz, const struct node *function)
{
    const struct syntax *s = quiz->s;
    int class = class_of(s, function);
    struct asked asked = { is_name(s, class), quiz->questions->len, 0 };
    if (asked.is_member)
        quiz_ask_name(quiz, function->body, (struct range){ class, class + 1 },
                      word_at(s, class)->text, true, false);
    if (has_own_parameters(s, function, class)) {
        g_autoptr(GArray) items = list_items(s, inside(s, function->header));
        for (guint i = 0;
             i < items->len && quiz_ask_parameter(quiz, function->body, item_at(items, i)); i++)
            continue;
    }
    asked.end = quiz->questions->len;
    return asked;
}

static void append_namespaces(GString *out, const struct syntax *s, const struct node *node)
{
    if (!node)
        return;
    append_namespaces(out, s, node_parent(s, node));
    for (int i = node->first; node->kind == NODE_NAMESPACE && i <= node->name; i = skip(s, i))
        if (is_name(s, i))
            g_string_append_printf(out, "%s::", word_at(s, i)->text);
}

static struct instance spell_instance(const struct syntax *s, const struct node *function,
                                      struct asked asked, const GPtrArray *answers)
{
    struct instance instance = { NULL, NULL };
    g_autoptr(GPtrArray) arguments = strings_new();
    for (guint i = asked.first; i < asked.end; i++) {
        if (!answers->pdata[i])
            return instance;
        if (*strings_at(answers, i) && (i > asked.first || !asked.is_member))
            strings_add(arguments, strings_at(answers, i));
    }
    const char *class = asked.is_member ? strings_at(answers, asked.first) : NULL;
    if (class && asked.end == asked.first + 1)
        instance.class = g_strdup(class);
    if (is_constructor(s, function, node_parent(s, function)))
        return instance;
    GString *name = g_string_new(NULL);
    if (class)
        g_string_append_printf(name, "%s::", class);
    else
        append_namespaces(name, s, node_parent(s, function));
    for (int i = function->name;
         i < (is_name(s, function->name) ? function->name + 1 : function->parameters); i++)
        g_string_append_printf(name, "%s ", word_at(s, i)->text);
    g_autofree char *list = strings_join(arguments, ", ");
    if (*list)
        g_string_append_printf(name, "<%s>", list);
    instance.function = g_string_free(name, FALSE);
    return instance;
}

static void release_instance(void *data)
{
    struct instance *instance = data;
    g_free(instance->function);
    g_free(instance->class);
}

GArray *instances_of(const struct syntax *s, struct clang *clang, const GPtrArray *functions)
{
    struct quiz quiz = quiz_make(s);
    g_autofree struct asked *asked = g_new(struct asked, functions->len + 1);
    for (guint i = 0; i < functions->len; i++)
        asked[i] = ask(&quiz, functions->pdata[i]);
    g_auto(GStrv) lines = quiz_put(&quiz, clang);
    g_autoptr(GPtrArray) answers = strings_new();
    g_ptr_array_set_size(answers, (gint)quiz.questions->len);
    for (char **line = lines; line && *line; line++) {
        guint number;
        g_autofree char *answer = quiz_answer(&quiz, *line, &number);
        if (answer && !answers->pdata[number])
            answers->pdata[number] = g_steal_pointer(&answer);
    }
    quiz_release(&quiz);

    GArray *instances = g_array_new(FALSE, FALSE, sizeof(struct instance));
    g_array_set_clear_func(instances, release_instance);
    for (guint i = 0; i < functions->len; i++) {
        struct instance instance = spell_instance(s, functions->pdata[i], asked[i], answers);
        g_array_append_val(instances, instance);
    }
    return instances;
}
