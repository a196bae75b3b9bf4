/* Shares the runs that make the report among the job's workers. */
#include "job/work.h"

#include "base/pool.h"
#include "base/stop.h"

struct call {
    json_t *(*function)(const void *data, guint index);
    const void *data;
    guint index;
    json_t *answer;
};

static void make_call(void *task)
{
    struct call *call = task;
    call->answer = stop_requested() ? NULL : call->function(call->data, call->index);
}

json_t *job_map(const struct job *job, guint count, json_t *(*function)(const void *, guint),
                const void *data)
{
    struct pool *pool = pool_new(CLAMP((int)count, 1, job->options.workers), make_call);
    g_autofree struct call *calls = g_new(struct call, count);
    for (guint i = 0; i < count; i++) {
        calls[i] = (struct call){ function, data, i, NULL };
        pool_submit(pool, &calls[i]);
    }
    for (guint done = 0; done < count;)
        done += pool_wait(pool, 1) != NULL;
    pool_free(pool);
    json_t *answers = json_array();
    for (guint i = 0; i < count && !stop_requested(); i++)
        json_array_append(answers, calls[i].answer);
    for (guint i = 0; i < count; i++)
        json_decref(calls[i].answer);
    return answers;
}
