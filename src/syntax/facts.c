/* libclang's visitor skips implicit instantiations, so the text is given questions: each instantiates a
 * deprecated template with the question's number and the type or value asked for. Clang's warning then spells
 * out the canonical answer, once for every instantiation of the code around it. */
#include "syntax/facts.h"

#include "base/edit.h"
#include "base/files.h"
#include "base/text.h"
#include "syntax/shapes.h"

enum { LONGEST_ANSWER = 400, MOST_ANSWERS = 4 };

static const char machinery[] =
    "template <int, class...> struct [[deprecated]] __cr_types {};\n"
    "template <int, long long...> struct [[deprecated]] __cr_values {};\n"
    "template <int I, class... T> struct __cr_t { typedef __cr_types<I, T...> said; };\n"
    "template <int I, long long... V> struct __cr_v { typedef __cr_values<I, V...> said; };\n"
    "template <int I, class T> struct __cr_same { typedef __cr_types<I, T> said; typedef T type; };\n"
    "template <int I, class T> using __cr_type = typename __cr_same<I, T>::type;\n"
    "template <int I, class T, T V> struct __cr_value { typedef __cr_values<I, (long long)V> said;\n"
    "  static constexpr T value = V; };\n";

struct quiz {
    struct syntax *s;
    GArray *questions; /* of struct fact, without text */
    GPtrArray *before; /* by token: a GString to insert, or NULL */
    bool *spoiled;     /* by token: the question that starts there is left out */
};

static void release_fact(void *fact)
{
    g_free(((struct fact *)fact)->text);
}

static void add_fact(struct syntax *s, enum fact_kind kind, struct range range, const char *text)
{
    g_autofree char *plain = text_replace(text, "\\((anonymous namespace)\\)::", "");
    if (strlen(plain) > LONGEST_ANSWER ||
        text_matches(plain, "\\((lambda|unnamed|anonymous)|type-parameter-|__cr_"))
        return;
    struct fact fact = { kind, range, g_steal_pointer(&plain) };
    g_array_append_val(s->facts, fact);
}

static guint add_question(struct quiz *quiz, enum fact_kind kind, struct range range)
{
    g_array_append_vals(quiz->questions, &(struct fact){ kind, range, NULL }, 1);
    return quiz->questions->len - 1;
}

static GString *before(struct quiz *quiz, int token)
{
    if (!quiz->before->pdata[token])
        quiz->before->pdata[token] = g_string_new(NULL);
    return quiz->before->pdata[token];
}

static void ask_arguments(struct quiz *quiz, const struct node *node)
{
    const struct syntax *s = quiz->s;
    g_autoptr(GArray) items = list_items(s, inside(s, node->header));
    for (guint k = 0; k < items->len; k++) {
        struct parameter parameter = parameter_of(s, item_at(items, k));
        if (parameter.name == NOWHERE || is(s, parameter.type.first, "template"))
            continue;
        bool is_type = parameter.is_type || has_role(s, parameter.type.first, ROLE_CONCEPT);
        guint id = add_question(quiz, FACT_ARGUMENT, item_at(items, k));
        g_string_append_printf(before(quiz, node->body + 1), "static_assert(sizeof(%s<%u, %s%s%s>), \"\");",
                               is_type ? "__cr_t" : "__cr_v", id, is_type ? "" : "(long long)",
                               word_at(s, parameter.name)->text, parameter.pack ? "..." : "");
    }
}

/* Not template-ids and plain names, which deduction may have to look through. */
static bool is_computed_type(const struct syntax *s, struct range type)
{
    int last = chain_last_name(s, type.end);
    if (is(s, type.end, "::") || is(s, type.first - 1, "using") || last == NOWHERE || is(s, last + 2, "auto"))
        return false;
    const struct node *node = node_around(s, type.first);
    bool is_alias_target =
        node && node->kind == NODE_ALIAS && node->header == NOWHERE && type.first == node->value + 1;
    return is(s, type.first, "typename") || has_trait(s, last, IS_TYPEOF) ||
           (has_role(s, last, ROLE_ALIAS) && !has_role(s, last, ROLE_TYPE_PARAMETER) &&
            (is_alias_target || !opens_with(s, last + 1, "<")));
}

static void ask_type(struct quiz *quiz, struct range type)
{
    if (quiz->spoiled[type.first])
        return;
    g_string_append_printf(before(quiz, type.first), "__cr_type<%u, ", add_question(quiz, FACT_TYPE, type));
    g_string_prepend(before(quiz, type.end), " > ");
}

/* Trait<T>::value, trait_v<T> and sizeof(T). */
static int constant_end(const struct syntax *s, int i)
{
    if (is(s, i, "sizeof") || is(s, i, "alignof"))
        return operand_end(s, i);
    int end = starts_chain(s, i) && !is(s, i, "typename") ? chain_end(s, i) : i, last = chain_last_name(s, end);
    bool is_constant =
        end > i + 1 && has_role(s, last, ROLE_VARIABLE) && is(s, last - 2, ">") != is(s, last + 1, "<");
    return is_constant && !is_declared_name(s, last) && !is(s, end, "(") && !is_member_access(s, i) ? end : i;
}

static void ask_value(struct quiz *quiz, struct range value)
{
    const struct token *tokens = quiz->s->tokens;
    if (quiz->spoiled[value.first])
        return;
    g_string_append_printf(before(quiz, value.first), "__cr_value<%u, decltype(+%.*s), (",
                           add_question(quiz, FACT_VALUE, value),
                           (int)(tokens[value.end].offset - tokens[value.first].offset),
                           bytes_text(quiz->s->text) + tokens[value.first].offset);
    g_string_prepend(before(quiz, value.end), ")>::value ");
}

static void ask_deduced(struct quiz *quiz, const struct node *node)
{
    const struct syntax *s = quiz->s;
    struct range type = declared_type(s, node);
    if (!is(s, type.first, "auto") || node->scope == IN_CONTROL || node->header != NOWHERE)
        return;
    g_string_append_printf(before(quiz, node->end), "static_assert(sizeof(__cr_t<%u, decltype(%s)>), \"\");",
                           add_question(quiz, FACT_TYPE, type), word_at(s, node->name)->text);
}

static void ask_everything(struct quiz *quiz)
{
    const struct syntax *s = quiz->s;
    each_node(node, s) {
        if (node->header != NOWHERE && node->body != NOWHERE)
            ask_arguments(quiz, node);
        if (node->kind == NODE_VARIABLE)
            ask_deduced(quiz, node);
    }
    for (int i = 0; i < s->count; i++) {
        struct range type = { i, starts_type(s, i) ? type_end(s, i) : i }, value = { i, constant_end(s, i) };
        if (!range_is_empty(type) && is_computed_type(s, type))
            ask_type(quiz, type);
        else if (!range_is_empty(value))
            ask_value(quiz, value);
    }
}

/* Notes in `starts` where each token begins, with what is inserted before it. */
static char *text_with_questions(const struct quiz *quiz, size_t *starts)
{
    const struct syntax *s = quiz->s;
    GString *text = g_string_new(machinery);
    for (int i = 0; i <= s->count; i++) {
        const GString *inserted = quiz->before->pdata[i];
        starts[i] = clang_text_offset + text->len;
        g_string_append(text, inserted ? inserted->str : "");
        if (i < s->count)
            g_string_append_len(text, bytes_text(s->text) + s->tokens[i].offset,
                                s->tokens[i + 1].offset - s->tokens[i].offset);
    }
    return g_string_free(text, FALSE);
}

static void free_insertion(void *text)
{
    if (text)
        g_string_free(text, TRUE);
}

/* A question is put by spelling, so it may stand where none can. Its error then takes with it the declaration, and
 * all answers that need that. Returns whether there was such a one. */
static bool note_spoiled(struct quiz *quiz, char **lines, const size_t *starts)
{
    bool any = false;
    for (char **line = lines; *line; line++) {
        if (!text_matches(*line, "\\Aerror \\d+ (?!use of undeclared|no \\w+ named|unknown type name)"))
            continue;
        size_t offset = g_ascii_strtoull(*line + strlen("error "), NULL, 10);
        int innermost = NOWHERE;
        for (guint i = 0; i < quiz->questions->len; i++) {
            struct range range = g_array_index(quiz->questions, struct fact, i).range;
            if (starts[range.first] <= offset && offset < starts[range.end])
                innermost = MAX(innermost, range.first);
        }
        if (innermost != NOWHERE)
            any = quiz->spoiled[innermost] = true;
    }
    return any;
}

static void take_answers(const struct quiz *quiz, char **lines)
{
    g_autofree int *answered = g_new0(int, quiz->questions->len + 1);
    for (char **line = lines; *line; line++) {
        g_autofree char *answer = text_capture(*line, "^answer '__cr_\\w+<(\\d+.*)>' is deprecated");
        char *rest = NULL;
        guint64 id = answer ? g_ascii_strtoull(answer, &rest, 10) : G_MAXUINT64;
        if (id >= quiz->questions->len || answered[id]++ >= MOST_ANSWERS)
            continue;
        const struct fact *question = &g_array_index(quiz->questions, struct fact, id);
        g_autofree char *plain = text_replace(rest + strspn(rest, ", "), "(?<=\\d)LL\\b", "");
        add_fact(quiz->s, question->kind, question->range, plain);
    }
}

/* Returns whether it is worth asking again. */
static bool learn_answers(struct syntax *s, struct clang *clang, bool *spoiled)
{
    g_autoptr(GArray) questions = g_array_new(FALSE, FALSE, sizeof(struct fact));
    g_autoptr(GPtrArray) insertions = g_ptr_array_new_with_free_func(free_insertion);
    g_ptr_array_set_size(insertions, s->count + 1);
    struct quiz quiz = { s, questions, insertions, spoiled };
    ask_everything(&quiz);
    g_autofree size_t *starts = g_new(size_t, s->count + 1);
    g_autofree char *text = text_with_questions(&quiz, starts);
    g_auto(GStrv) lines = questions->len ? clang_ask(clang, text, false) : NULL;
    if (lines)
        take_answers(&quiz, lines);
    return lines && note_spoiled(&quiz, lines, starts);
}

static void learn_expressions(struct syntax *s, struct clang *clang)
{
    size_t start = s->tokens[0].offset;
    g_auto(GStrv) lines = clang_ask(clang, bytes_text(s->text) + start, true);
    for (char **line = lines; line && *line; line++) {
        bool is_value = g_str_has_prefix(*line, "value ");
        if (!is_value && !g_str_has_prefix(*line, "expression "))
            continue;
        char *rest = strchr(*line, ' ');
        size_t first = g_ascii_strtoull(rest, &rest, 10), end = g_ascii_strtoull(rest, &rest, 10);
        struct range range = { token_at_offset(s, start + first - clang_text_offset),
                               token_at_offset(s, start + end - clang_text_offset) };
        if (!range_is_empty(range))
            add_fact(s, is_value ? FACT_VALUE : FACT_EXPRESSION, range, g_strchug(rest));
    }
}

void facts_learn(struct syntax *s, struct clang *clang)
{
    s->facts = g_array_new(FALSE, FALSE, sizeof(struct fact));
    g_array_set_clear_func(s->facts, release_fact);
    g_autofree bool *spoiled = g_new0(bool, s->count + 1);
    if (learn_answers(s, clang, spoiled))
        learn_answers(s, clang, spoiled);
    learn_expressions(s, clang);
}
