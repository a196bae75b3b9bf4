#include "base/waiting.h"

#include "base/message.h"

enum { TERMINAL_FIRST = 3, LOG_FIRST = 10, LOG_INTERVAL = 30 }; /* in seconds */

struct waiting {
    const char *what;
    GAsyncQueue *ended;
    GThread *thread;
};

static void *tell(void *data)
{
    const struct waiting *waiting = data;
    for (int seconds = 1; !g_async_queue_timeout_pop(waiting->ended, G_USEC_PER_SEC); seconds++) {
        g_autofree char *line = g_strdup_printf("%s, %d s so far", waiting->what, seconds);
        if (has_status_line() && seconds >= TERMINAL_FIRST)
            say_status(line);
        else if (seconds == LOG_FIRST || seconds % LOG_INTERVAL == 0)
            say("%s", line);
    }
    return NULL;
}

struct waiting *waiting_begin(const char *what)
{
    struct waiting *waiting = g_new(struct waiting, 1);
    *waiting = (struct waiting){ what, g_async_queue_new(), NULL };
    waiting->thread = g_thread_new("waiting", tell, waiting);
    return waiting;
}

void waiting_end(struct waiting *waiting)
{
    g_async_queue_push(waiting->ended, waiting);
    g_thread_join(waiting->thread);
    g_async_queue_unref(waiting->ended);
    g_free(waiting);
}
