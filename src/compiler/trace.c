#include "compiler/trace.h"

#include "base/text.h"

#include <string.h>

struct trace *trace_new(size_t size)
{
    struct trace *trace = g_new(struct trace, 1);
    *trace = (struct trace){ .evidence = g_hash_table_new(NULL, NULL),
                             .readings = g_malloc0(size + 1),
                             .last_instances = strings_new(),
                             .events = g_array_new(FALSE, FALSE, sizeof(struct event)),
                             .reported = g_array_new(FALSE, FALSE, sizeof(size_t)) };
    return trace;
}

unsigned trace_evidence(const struct trace *trace, size_t offset)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(trace->evidence, GSIZE_TO_POINTER(offset + 1)));
}

bool trace_reread(const struct trace *trace, size_t start, size_t end)
{
    return memchr(trace->readings + start, READ_AGAIN, end - start) != NULL;
}

void trace_take_evidence(struct trace *trace, struct trace *other)
{
    struct trace own = *trace;
    trace->evidence = other->evidence;
    trace->readings = other->readings;
    other->evidence = own.evidence;
    other->readings = own.readings;
}

void trace_free(struct trace *trace)
{
    if (!trace)
        return;
    g_hash_table_unref(trace->evidence);
    g_free(trace->readings);
    g_ptr_array_unref(trace->last_instances);
    g_array_unref(trace->events);
    g_array_unref(trace->reported);
    g_free(trace);
}
