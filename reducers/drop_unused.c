/* Delete, in one candidate, all that the back of the text does not need. liveness.h says how that is guessed. */
#include "reducers/liveness.h"

struct verdicts {
    const struct syntax *s;
    int roots;
    bool *live;
    GHashTable *namespaces; /* seen so far, by a hash of their whole name */
};

/* A namespace's first block stays even if empty: it declares the name, and whether it is inline. */
static bool keep_namespace(struct verdicts *v, const struct node *namespace)
{
    const struct syntax *s = v->s;
    guint key = 0;
    for (const struct node *around = namespace; around; around = node_parent(s, around))
        key = key * 65599U + word_at(s, around->name)->id;
    bool keep = (namespace->name != NOWHERE && g_hash_table_add(v->namespaces, GUINT_TO_POINTER(key))) ||
                namespace->end > v->roots;
    each_child(child, s, namespace)
        if (v->live[child - s->nodes])
            keep |= child->kind != NODE_NAMESPACE || keep_namespace(v, child);
    return v->live[namespace - s->nodes] = keep;
}

static void propose(const struct syntax *s, struct proposals *p)
{
    const struct brief *brief = brief_of(p);
    g_autofree bool *live = find_live_nodes(s, brief);
    g_autoptr(GHashTable) namespaces = g_hash_table_new(NULL, NULL);
    struct verdicts verdicts = { s, brief->roots, live, namespaces };
    for (const struct node *node = s->nodes; node < s->nodes + s->node_count && node->first < brief->roots;) {
        if (live[node - s->nodes] && node->kind == NODE_NAMESPACE && node->parent == NOWHERE)
            keep_namespace(&verdicts, node);
        bool judged = is_judged(s, live, node), stays = live[node - s->nodes];
        bool hollow = judged && stays && loses_body(s, brief, node);
        if (judged && !stays && node->end <= brief->roots) {
            cut(p, node->first, node->end);
        } else if (hollow) {
            bool may_be_empty = node->kind == NODE_FUNCTION && !is_constructor(s, node, node_parent(s, node)) &&
                                find_in_head(s, node, "constexpr") == NOWHERE &&
                                find_in_head(s, node, "auto") == NOWHERE;
            if (mate(s, node->body) > node->body + 1 || head_end(s, node) < node->body)
                put(p, head_end(s, node), node->end, may_be_empty ? "{}" : ";");
        }
        node = judged && stays && !hollow ? node + 1 : s->nodes + node->after;
    }
    offer(p);
}

const struct reducer drop_unused = { "drop-unused", STAGE_PRUNE, 0, propose };
