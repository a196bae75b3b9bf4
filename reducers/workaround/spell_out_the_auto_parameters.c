/* Write an abbreviated function template in full:
 *     void f(auto x)  ->  template <class P> void f(P x) */
#include "reducers/rewrite.h"

static void propose(const struct syntax *s, struct proposals *p)
{
    each_node(node, s) {
        const char *parameters = "";
        for (int i = node->parameters; node->kind == NODE_FUNCTION && i < mate(s, node->parameters);
             i++) {
            if (!is(s, i, "auto"))
                continue;
            const char *name = fresh_name(s, p, format(p, "Auto%d_", i));
            parameters = format(p, "%s, class %s", parameters, name);
            put(p, i, i + 1, name);
        }
        if (*parameters && node->header != NOWHERE)
            put(p, mate(s, node->header), mate(s, node->header), parameters);
        else if (*parameters)
            put(p, node->first, node->first, format(p, "template <%s>", parameters + 1));
        offer(p);
    }
}

const struct reducer spell_out_the_auto_parameters = { "spell-out-the-auto-parameters",
                                                       STAGE_WORKAROUND, 0, propose };
