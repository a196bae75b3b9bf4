/* base/pool.h on a virtual clock, to simulate more workers than the machine has cores.
 *
 * Each task really runs, alone, when it is submitted, with the clock set to when a worker would
 * have come free for it. Tasks are handed back in the order of their ends. The time that the main
 * thread spends between calls counts in full. The program is linked with --wrap=clock_now, so all
 * the times that it records are virtual.
 */
#include "base/pool.h"

#include <glib.h>

struct entry {
    double end;
    void *task;
};

struct pool {
    void (*work)(void *task);
    int workers;
    double *free_at; /* by worker */
    GArray *running;
};

static double lag; /* of the virtual clock behind the real one */

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
double __real_clock_now(void);
double __wrap_clock_now(void);

double __wrap_clock_now(void)
{
    return __real_clock_now() - lag;
}

static double now(void)
{
    return __wrap_clock_now();
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void set_clock(double time)
{
    lag += now() - time;
}

struct pool *pool_new(int workers, void (*work)(void *task))
{
    struct pool *pool = g_new(struct pool, 1);
    *pool = (struct pool){ work, workers, g_new0(double, workers),
                           g_array_new(FALSE, FALSE, sizeof(struct entry)) };
    return pool;
}

void pool_free(struct pool *pool)
{
    g_array_unref(pool->running);
    g_free(pool->free_at);
    g_free(pool);
}

void pool_grow(struct pool *pool, int workers)
{
    pool->free_at = g_renew(double, pool->free_at, workers);
    while (pool->workers < workers)
        pool->free_at[pool->workers++] = now();
}

void pool_submit(struct pool *pool, void *task)
{
    double submitted = now(), *first = pool->free_at;
    for (int i = 1; i < pool->workers; i++)
        first = pool->free_at[i] < *first ? &pool->free_at[i] : first;
    set_clock(MAX(submitted, *first));
    pool->work(task);
    *first = now();
    g_array_append_vals(pool->running, &(struct entry){ *first, task }, 1);
    set_clock(submitted);
}

void *pool_wait(struct pool *pool, double seconds)
{
    (void)seconds;
    guint first = 0;
    for (guint i = 1; i < pool->running->len; i++)
        if (g_array_index(pool->running, struct entry, i).end <
            g_array_index(pool->running, struct entry, first).end)
            first = i;
    struct entry entry = g_array_index(pool->running, struct entry, first);
    g_array_remove_index(pool->running, first);
    set_clock(MAX(entry.end, now()));
    return entry.task;
}
