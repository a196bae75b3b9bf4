#include "base/parallel.h"

#include "base/pool.h"
#include "base/stop.h"

struct call {
    void (*function)(void *data, guint index);
    void *data;
    guint index;
};

static void make_call(void *task)
{
    const struct call *call = task;
    if (!stop_requested())
        call->function(call->data, call->index);
}

void parallel_each(int workers, guint count, void (*function)(void *data, guint index), void *data)
{
    struct pool *pool = pool_new(CLAMP((int)count, 1, workers), make_call);
    g_autofree struct call *calls = g_new(struct call, count);
    for (guint i = 0; i < count; i++) {
        calls[i] = (struct call){ function, data, i };
        pool_submit(pool, &calls[i]);
    }
    for (guint done = 0; done < count;)
        done += pool_wait(pool, 1) != NULL;
    pool_free(pool);
}
