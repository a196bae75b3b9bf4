#include "engine/study.h"

#include "base/files.h"
#include "syntax/sections.h"

enum {
    QUICK_LINK_TOKENS = 150000,  /* Clang reads so many in about half a second */
    MOST_LINK_TOKENS = 10000000, /* and needs gigabytes for more than these */
};

struct study {
    GBytes *text;
    size_t floor;
    struct syntax *syntax;
    struct trace *trace;
    struct calls *calls;
    struct links *links;
    struct opinion opinion;
    bool traced, linked, judged;
    struct clang *clang;
    GThread *linker; /* while it has not been waited for */
    atomic_bool cancel;
};

void study_forget(struct engine *engine)
{
    struct study *study = g_steal_pointer(&engine->study);
    if (!study)
        return;
    study->cancel = true;
    G_GNUC_UNUSED g_autoptr(GBytes) unwanted = study->linker ? g_thread_join(study->linker) : NULL;
    links_free(study->links);
    g_clear_pointer(&study->calls, calls_free);
    trace_free(study->trace);
    syntax_free(study->syntax);
    g_bytes_unref(study->text);
    g_free(study);
}

static struct study *study_of(struct engine *engine)
{
    if (engine->study && engine->study->text != engine->state.text)
        study_forget(engine);
    if (!engine->study) {
        engine->study = g_new0(struct study, 1);
        engine->study->text = g_bytes_ref(engine->state.text);
        engine->study->floor = engine->floor;
        engine->study->clang = engine->clang;
    }
    return engine->study;
}

const struct syntax *study_syntax(struct engine *engine)
{
    struct study *study = study_of(engine);
    if (!study->syntax)
        study->syntax = state_read(engine);
    return study->syntax;
}

const struct trace *study_trace(struct engine *engine)
{
    struct study *study = study_of(engine);
    struct runner *runner = engine->runner;
    if (!study->traced && runner->trace)
        study->trace = runner->trace(runner, study->text, 2 * probe_limit(engine));
    study->traced = true;
    return study->trace;
}

struct calls *study_calls(struct engine *engine)
{
    struct study *study = study_of(engine);
    if (!study->calls && study_trace(engine))
        study->calls = calls_new(study_syntax(engine), study->trace);
    return study->calls;
}

static void *ask_for_links(void *data)
{
    struct study *study = data;
    return links_ask(study->clang, study->text, study->floor, &study->cancel);
}

/* Clang would read several files as one. */
static bool may_have_links(const struct engine *engine)
{
    g_autoptr(GArray) sections = sections_of(engine->state.text);
    bool one_file = sections->len == 1 || prelude_end(engine->state.text) > 0;
    return engine->clang && one_file && open_tokens(engine) <= MOST_LINK_TOKENS;
}

void study_start_links(struct engine *engine)
{
    struct study *study = study_of(engine);
    if (!study->linked && !study->linker && engine->setup.workers > 1 && may_have_links(engine))
        study->linker = g_thread_new("links", ask_for_links, study);
}

const struct links *study_links(struct engine *engine)
{
    struct study *study = study_of(engine);
    if (study->linked || !may_have_links(engine))
        return study->links;
    g_autoptr(GBytes) records = study->linker ? g_thread_join(study->linker) : ask_for_links(study);
    study->linker = NULL;
    study->linked = true;
    study->links = records ? links_new(study_syntax(engine), records, study->floor) : NULL;
    return study->links;
}

const struct links *study_quick_links(struct engine *engine)
{
    return open_tokens(engine) <= QUICK_LINK_TOKENS ? study_links(engine) : study_of(engine)->links;
}

struct opinion study_opinion(struct engine *engine)
{
    struct study *study = study_of(engine);
    if (!study->judged)
        study->opinion = clang_opinion(study->clang, bytes_text(study->text) + study->floor, 0);
    study->judged = true;
    return study->opinion;
}
