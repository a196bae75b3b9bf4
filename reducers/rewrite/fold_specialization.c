/* Make a specialization's definition the primary's:
 *     template <bool, class T> struct A; template <class U> struct A<true, U> { U x; };
 * ->  template <bool, class T> struct A { T x; }; */
#include "reducers/rewrite.h"

static int definition_start(const struct node *node)
{
    if (node->kind != NODE_CLASS)
        return node->value != NOWHERE ? node->value : node->end - 1;
    return node->colon != NOWHERE  ? node->colon
           : node->body != NOWHERE ? node->body
                                   : node->end - 1;
}

static void fold(const struct syntax *s, struct proposals *p, const struct node *special,
                 const struct node *primary)
{
    g_autoptr(GArray) formal = list_items(s, inside(s, primary->header));
    g_autoptr(GArray) pattern = list_items(s, inside(s, special->arguments));
    g_autoptr(GArray) own = list_items(s, inside(s, special->header));
    g_autoptr(GArray) bindings = bindings_new();
    for (guint n = 0; n < own->len; n++) {
        struct parameter mine = parameter_of(s, item_at(own, n));
        const char *value = mine.is_type ? "int" : "1";
        for (guint k = 0; k < MIN(formal->len, pattern->len); k++) {
            struct parameter theirs = parameter_of(s, item_at(formal, k));
            if (!range_mentions(s, item_at(pattern, k), mine.name) ||
                theirs.is_type != mine.is_type)
                continue;
            value = word_at(s, theirs.name == NOWHERE ? mine.name : theirs.name)->text;
            if (theirs.name == NOWHERE)
                put(p, theirs.type.end, theirs.type.end, value);
            break;
        }
        bind_name(bindings, mine.name, value, false);
    }
    put(p, definition_start(primary), primary->end,
        substitute(s, texts_of(p), (struct range){ definition_start(special), special->end },
                   bindings));
    offer_cut(p, special->first, special->end);
}

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(special, s) {
        if (special->arguments == NOWHERE || special->header == NOWHERE ||
            special->kind == NODE_FUNCTION)
            continue;
        each_use(use, s, special->name) {
            const struct node *primary = is_declared_name(s, use) ? node_around(s, use) : NULL;
            if (primary && primary->kind == special->kind && primary->arguments == NOWHERE &&
                primary->header != NOWHERE)
                fold(s, p, special, primary);
        }
    }
}

const struct reducer fold_specialization = { "fold-specialization", STAGE_REWRITE, MAY_GROW,
                                             propose };
