/* engine/pool.h on a virtual clock, to simulate more workers than the machine has cores.
 *
 * Each task really runs, alone, when it is submitted. Its measured time then says when it would have ended with a
 * core to itself, and tasks are handed back in that order. The time that the main thread spends between calls
 * counts in full. The simulated wall time is printed at exit. It leaves out contention for memory and for a
 * snapshot.
 */
#include "engine/pool.h"

#include "base/stop.h"

#include <glib.h>
#include <stdio.h>

struct entry {
    double end;
    void *task;
};

struct pool {
    void (*work)(void *task);
    GArray *running;
};

static double started, skipped; /* the virtual time is the real time less `skipped` */

static double virtual_now(void)
{
    return clock_now() - started - skipped;
}

__attribute__((constructor)) static void start_clock(void)
{
    started = clock_now();
}

__attribute__((destructor)) static void print_clock(void)
{
    fprintf(stderr, "simulated seconds: %.2f\n", virtual_now());
}

struct pool *pool_new(int workers, void (*work)(void *task))
{
    struct pool *pool = g_new(struct pool, 1);
    *pool = (struct pool){ work, g_array_sized_new(FALSE, FALSE, sizeof(struct entry), (guint)workers) };
    return pool;
}

void pool_free(struct pool *pool)
{
    g_array_unref(pool->running);
    g_free(pool);
}

void pool_submit(struct pool *pool, void *task)
{
    double start = clock_now();
    pool->work(task);
    double seconds = clock_now() - start;
    skipped += seconds;
    g_array_append_vals(pool->running, &(struct entry){ virtual_now() + seconds, task }, 1);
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
    double waiting = entry.end - virtual_now();
    skipped -= MAX(waiting, 0);
    return entry.task;
}
