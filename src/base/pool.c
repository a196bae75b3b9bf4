#include "base/pool.h"

#include "base/message.h"

struct pool {
    GThreadPool *threads;
    GAsyncQueue *done;
    void (*work)(void *task);
};

static void run_task(void *task, void *data)
{
    struct pool *pool = data;
    pool->work(task);
    g_async_queue_push(pool->done, task);
}

struct pool *pool_new(int workers, void (*work)(void *task))
{
    struct pool *pool = g_new(struct pool, 1);
    g_autoptr(GError) error = NULL;
    pool->work = work;
    pool->done = g_async_queue_new();
    pool->threads = g_thread_pool_new(run_task, pool, workers, TRUE, &error);
    if (error)
        die("cannot start %d workers: %s", workers, error->message);
    return pool;
}

void pool_free(struct pool *pool)
{
    g_thread_pool_free(pool->threads, FALSE, TRUE);
    g_async_queue_unref(pool->done);
    g_free(pool);
}

void pool_grow(struct pool *pool, int workers)
{
    g_thread_pool_set_max_threads(pool->threads, workers, NULL);
}

void pool_submit(struct pool *pool, void *task)
{
    g_thread_pool_push(pool->threads, task, NULL);
}

void *pool_wait(struct pool *pool, double seconds)
{
    return g_async_queue_timeout_pop(pool->done, (guint64)(seconds * G_USEC_PER_SEC));
}
