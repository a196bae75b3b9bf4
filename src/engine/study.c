#include "engine/study.h"

#include "analysis/references.h"
#include "base/files.h"
#include "syntax/sections.h"

enum {
    QUICK_LINK_TOKENS = 150000,  /* Clang reads so many in about half a second */
    MOST_LINK_TOKENS = 10000000, /* and needs gigabytes for more than these */
};

/* What is known of one text. The linker's thread reads the first four fields. */
struct findings {
    GBytes *text;
    size_t floor;
    struct clang *clang;
    atomic_bool cancel;
    GThread *linker; /* while it has not been waited for */
    struct syntax *syntax;
    struct trace *trace;
    struct calls *calls;
    struct links *links;
    struct opinion opinion;
    bool traced, linked, judged; /* each was asked for, perhaps in vain */
};

struct study {
    const struct history *history;
    const struct guard *guard;
    struct prober *prober;
    struct findings *findings; /* or NULL */
};

struct study *study_new(const struct history *history, const struct guard *guard,
                        struct prober *prober)
{
    struct study *study = g_new(struct study, 1);
    *study = (struct study){ history, guard, prober, NULL };
    return study;
}

void study_free(struct study *study)
{
    study_forget(study);
    g_free(study);
}

void study_forget(struct study *study)
{
    struct findings *found = g_steal_pointer(&study->findings);
    if (!found)
        return;
    found->cancel = true;
    if (found->linker)
        g_bytes_unref(g_thread_join(found->linker));
    links_free(found->links);
    g_clear_pointer(&found->calls, calls_free);
    trace_free(found->trace);
    syntax_free(found->syntax);
    g_bytes_unref(found->text);
    g_free(found);
}

/* Those of the present state. */
static struct findings *findings_of(struct study *study)
{
    GBytes *text = history_state(study->history)->text;
    if (study->findings && study->findings->text == text)
        return study->findings;
    study_forget(study);
    struct findings *found = g_new0(struct findings, 1);
    found->text = g_bytes_ref(text);
    found->floor = history_floor(study->history);
    found->clang = guard_clang(study->guard);
    study->findings = found;
    return found;
}

const struct syntax *study_syntax(struct study *study)
{
    struct findings *found = findings_of(study);
    if (!found->syntax)
        found->syntax = history_read(study->history, found->floor, NULL);
    return found->syntax;
}

int study_tail_start(struct study *study, size_t tail)
{
    return token_at_offset(study_syntax(study), history_bytes(study->history) - tail);
}

const struct trace *study_trace(struct study *study)
{
    struct findings *found = findings_of(study);
    if (!found->traced)
        found->trace = prober_trace(study->prober);
    found->traced = true;
    return found->trace;
}

struct calls *study_calls(struct study *study)
{
    struct findings *found = findings_of(study);
    if (!found->calls && study_trace(study))
        found->calls = calls_new(study_syntax(study), found->trace);
    return found->calls;
}

bool *study_called_from(struct study *study, struct range code)
{
    const struct calls *calls = study_calls(study);
    g_assert(calls);
    bool *called = g_new0(bool, study_syntax(study)->node_count + 1);
    calls_mark_reached(calls, code, called);
    return called;
}

GArray *study_crash_places(struct study *study)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(int));
    const struct syntax *s = study_syntax(study);
    const struct trace *trace = study_trace(study);
    if (!trace || !trace->failed)
        return places;
    const struct node *last = declaration_around(s, calls_last_place(study_calls(study)));
    if (last && last->kind != NODE_NAMESPACE)
        g_array_append_val(places, last->first);
    return places;
}

static void *ask_for_links(void *data)
{
    struct findings *found = data;
    return links_ask(found->clang, found->text, found->floor, &found->cancel);
}

static bool may_have_links(const struct study *study, const struct findings *found)
{
    if (!found->clang || history_open_tokens(study->history) > MOST_LINK_TOKENS)
        return false;
    if (prelude_end(found->text) > 0)
        return true;
    g_autoptr(GArray) sections = sections_of(found->text);
    return sections->len == 1; /* Clang would read several files as one */
}

void study_start_links(struct study *study)
{
    struct findings *found = findings_of(study);
    if (found->linked || found->linker)
        return;
    if (prober_workers(study->prober) > 1 && may_have_links(study, found))
        found->linker = g_thread_new("links", ask_for_links, found);
}

const struct links *study_links(struct study *study)
{
    struct findings *found = findings_of(study);
    if (found->linked || !may_have_links(study, found))
        return found->links;
    g_autoptr(GBytes) records = found->linker ? g_thread_join(found->linker) : ask_for_links(found);
    found->linker = NULL;
    found->linked = true;
    if (records)
        found->links = links_new(study_syntax(study), records, found->floor);
    return found->links;
}

const struct links *study_quick_links(struct study *study)
{
    if (history_open_tokens(study->history) <= QUICK_LINK_TOKENS)
        return study_links(study);
    return findings_of(study)->links;
}

struct opinion study_opinion(struct study *study)
{
    struct findings *found = findings_of(study);
    g_assert(found->clang);
    if (!found->judged)
        found->opinion = clang_opinion(found->clang, bytes_text(found->text) + found->floor, 0);
    found->judged = true;
    return found->opinion;
}
