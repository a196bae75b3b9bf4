/* Move a definition to where its declaration is:
 *     struct A { void f(); }; void A::f() {}  ->  struct A { void f() {} }; */
#include "reducers/reducer.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(definition, s) {
        bool defines = definition->body != NOWHERE &&
                       (definition->kind == NODE_FUNCTION || definition->kind == NODE_CLASS);
        if (!defines || !is_name(s, definition->name))
            continue;
        each_use(use, s, definition->name) {
            const struct node *declaration =
                use < definition->first && is_declared_name(s, use) ? node_around(s, use) : NULL;
            if (!declaration || declaration->kind != definition->kind ||
                declaration->body != NOWHERE)
                continue;
            if (is_qualified(s, definition->name))
                put(p, declaration->name, declaration->end,
                    spell(p, definition->name, definition->end));
            else
                put(p, declaration->first, declaration->end,
                    spell(p, definition->first, definition->end));
            offer_cut(p, definition->first, definition->end);
        }
    }
}

const struct reducer merge_declaration = { "merge-declaration", STAGE_REWRITE, 0, propose };
