#include "base/spare.h"

#include <stdatomic.h>
#include <stdbool.h>

static atomic_int allowed, probes, lent;

void spare_allow(int cores)
{
    allowed = cores;
}

void spare_occupy(void)
{
    probes++;
}

void spare_vacate(void)
{
    probes--;
}

/* While there is no probe, the main thread has a core. */
static bool borrow(void)
{
    int occupied = probes;
    if (++lent + MAX(occupied, 1) <= allowed)
        return true;
    lent--;
    return false;
}

struct chores {
    guint count;
    void (*function)(void *data, guint index);
    void *data;
    atomic_uint next;
};

static void do_chores(struct chores *chores)
{
    for (guint index = chores->next++; index < chores->count; index = chores->next++)
        chores->function(chores->data, index);
}

static void *help(void *chores)
{
    do_chores(chores);
    lent--;
    return NULL;
}

void spare_each(guint count, void (*function)(void *data, guint index), void *data)
{
    struct chores chores = { count, function, data, 0 };
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    while (helpers->len + 1 < count && borrow())
        g_ptr_array_add(helpers, g_thread_new("spare", help, &chores));
    do_chores(&chores);
    for (guint i = 0; i < helpers->len; i++)
        g_thread_join(helpers->pdata[i]);
}
