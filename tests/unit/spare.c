#include "unit.h"

#include "base/spare.h"

#include <stdatomic.h>

enum { CHORES = 12 };

struct tally {
    atomic_int calls[CHORES], at_work, most_at_work;
};

static void count(void *data, guint index)
{
    struct tally *tally = data;
    tally->calls[index]++;
    int at_work = ++tally->at_work;
    if (at_work > tally->most_at_work)
        tally->most_at_work = at_work;
    g_usleep(1000);
    tally->at_work--;
}

static void assert_at_most(int threads)
{
    struct tally tally = { 0 };
    spare_each(CHORES, count, &tally);
    for (int i = 0; i < CHORES; i++)
        g_assert_cmpint(tally.calls[i], ==, 1);
    g_assert_cmpint(tally.most_at_work, <=, threads);
}

static void test_limit(void)
{
    spare_allow(1);
    assert_at_most(1);
    spare_allow(3);
    assert_at_most(3);
    for (int i = 0; i < 3; i++)
        spare_occupy();
    assert_at_most(1);
    for (int i = 0; i < 3; i++)
        spare_vacate();
}

/* Neither ends unless the other has begun. */
static void meet(void *data, guint index)
{
    GAsyncQueue **letters = data;
    g_async_queue_push(letters[index], letters);
    g_assert_nonnull(g_async_queue_timeout_pop(letters[!index], (guint64)60 * G_USEC_PER_SEC));
}

static void test_at_once(void)
{
    GAsyncQueue *letters[] = { g_async_queue_new(), g_async_queue_new() };
    spare_allow(2);
    spare_each(2, meet, letters);
    g_async_queue_unref(letters[0]);
    g_async_queue_unref(letters[1]);
}

void add_spare_tests(void)
{
    g_test_add_func("/spare/limit", test_limit);
    g_test_add_func("/spare/at-once", test_at_once);
}
