#include "engine/setbacks.h"

/* A dear candidate gets another try once the text has lost so much since it failed. */
static const double telling_loss = 0.1;

struct setback {
    uint64_t key;   /* first, since the table hashes that */
    int64_t tokens; /* it is stale when the text has at most so many */
};

struct setbacks {
    const struct history *history;
    GHashTable *set; /* of struct setback */
};

struct setbacks *setbacks_new(const struct history *history)
{
    struct setbacks *setbacks = g_new(struct setbacks, 1);
    *setbacks = (struct setbacks){ history, g_hash_table_new_full(g_int64_hash, g_int64_equal,
                                                                  g_free, NULL) };
    return setbacks;
}

void setbacks_free(struct setbacks *setbacks)
{
    g_hash_table_unref(setbacks->set);
    g_free(setbacks);
}

void setbacks_add(struct setbacks *setbacks, uint64_t key, bool dear)
{
    struct setback *setback = g_new(struct setback, 1);
    *setback = (struct setback){ key, INT64_MAX };
    if (dear)
        setback->tokens =
            (int64_t)((1 - telling_loss) * (double)history_open_tokens(setbacks->history));
    g_hash_table_add(setbacks->set, setback);
}

bool setbacks_have(const struct setbacks *setbacks, uint64_t key)
{
    return g_hash_table_contains(setbacks->set, &key);
}

void setbacks_forget_all(struct setbacks *setbacks)
{
    g_hash_table_remove_all(setbacks->set);
}

static gboolean is_stale(void *setback, void *unused, void *tokens)
{
    (void)unused;
    return *(int64_t *)tokens <= ((struct setback *)setback)->tokens;
}

void setbacks_forget_stale(struct setbacks *setbacks)
{
    int64_t tokens = history_open_tokens(setbacks->history);
    g_hash_table_foreach_remove(setbacks->set, is_stale, &tokens);
}
