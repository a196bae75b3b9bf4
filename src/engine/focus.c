#include "engine/focus.h"

#include "analysis/bodies.h"
#include "analysis/calls.h"
#include "analysis/references.h"
#include "analysis/slice.h"
#include "base/files.h"
#include "base/stop.h"
#include "engine/prune.h"
#include "engine/search.h"
#include "engine/shortcut.h"
#include "engine/study.h"

enum {
    NEAR_FRAMES =
        2, /* a statement that is lifted from one of these leaves as little as an instance does */
    MOST_LIFTS = 3,
    MOST_INSTANCES = 4,
};

/* Where the failure is, and what leads there. */
struct site {
    const GArray *frames; /* innermost first */
    int horizon;          /* the failing tool did not read this far */
    bool in_back_end;
};

static struct frame frame_at(const struct site *site, guint index)
{
    return g_array_index(site->frames, struct frame, index);
}

static bool try_guess(struct engine *engine, const char *reducer, const struct site *site,
                      struct guess guess, enum effort effort)
{
    guess.horizon = site->horizon;
    return prune_leanly(engine, reducer, guess, site->in_back_end ? TRACED : IN_SCOPE, effort);
}

static bool runs_on_device(const struct syntax *s, const struct site *site,
                           const struct node *function)
{
    if (find_in_head(s, function, "__global__") != NOWHERE)
        return true;
    bool both = find_in_head(s, function, "__host__") != NOWHERE;
    return find_in_head(s, function, "__device__") != NOWHERE && (!both || site->in_back_end);
}

/* How much is kept around the place of a frame. */
enum extent { STATEMENT, FUNCTION, CLASS };

static const struct node *declaration_of(const struct syntax *s, const struct site *site,
                                         guint index, enum extent extent)
{
    const struct node *declaration = declaration_around(s, frame_at(site, index).place);
    return extent == CLASS && index == 0 ? outermost(s, declaration) : declaration;
}

/* The places of the first `count` frames. The innermost of all may be taken for exact. */
static GArray *places_of(const struct syntax *s, const struct site *site, guint count,
                         enum extent extent)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < count; i++) {
        struct frame frame = frame_at(site, i);
        bool is_exact = frame.exact || (i == 0 && count == site->frames->len);
        if (extent == STATEMENT && is_exact)
            g_array_append_val(places, frame.place);
        else if (extent == CLASS && i == 0)
            places_add_whole(places, s, declaration_of(s, site, i, extent));
        else
            g_array_append_val(places, declaration_of(s, site, i, extent)->first);
    }
    return places;
}

static bool *called_from(struct engine *engine, const struct node *node)
{
    bool *called = g_new0(bool, study_syntax(engine)->node_count + 1);
    calls_mark_reached(study_calls(engine), (struct range){ node->first, node->end }, called);
    return called;
}

/* The statement at `place` takes the place of the frames from `index` on. */
static bool try_lifting(struct engine *engine, const struct site *site, guint index, int place)
{
    const struct syntax *s = study_syntax(engine);
    g_autoptr(GArray) places = places_of(s, site, index, STATEMENT);
    g_autofree bool *called = index == 0 ? called_from(engine, statement_around(s, place)) : NULL;
    struct guess guess = prune_guess(engine, NAMED, true);
    guess.places = places;
    guess.called = called;
    guess.lifted = place;
    guess.lifts_to_kernel = runs_on_device(s, site, declaration_around(s, place));
    g_autofree char *name = lifted_name(place);
    if (!try_guess(engine, "lift-statement", site, guess, TRY_ONCE))
        return false;
    const char *text = bytes_text(engine->state.text);
    engine->anchor = (size_t)(strstr(text, name) - text) + strlen(name);
    return true;
}

/* A place in the statement after that of a place, or NOWHERE. */
static int following(const struct syntax *s, int place)
{
    const struct node *statement = statement_around(s, place);
    return statement && statement_around(s, statement->end) && !is(s, statement->end, "}")
               ? statement->end
               : NOWHERE;
}

/* The innermost statement that can do without its callers is the best start. */
static bool lift_a_frame(struct engine *engine, const struct site *site, guint first, guint end)
{
    const struct syntax *s = study_syntax(engine);
    int lifts = 0;
    for (guint i = first; i < end; i++) {
        struct frame frame = frame_at(site, i);
        int places[] = { frame.place, frame.exact ? NOWHERE : following(s, frame.place) };
        for (size_t k = 0; k < G_N_ELEMENTS(places) && lifts < MOST_LIFTS && !stop_requested();
             k++) {
            if (places[k] == NOWHERE || !can_lift(s, places[k]))
                continue;
            lifts++;
            if (try_lifting(engine, site, i, places[k]))
                return true;
        }
    }
    return false;
}

/* Keeps that much of each frame, and no other body that can be spared. */
static bool keep_frames(struct engine *engine, const struct site *site, enum extent extent)
{
    const struct syntax *s = study_syntax(engine);
    const struct node *innermost = declaration_of(s, site, 0, extent);
    if (extent == CLASS && innermost == declaration_of(s, site, 0, FUNCTION))
        return false;
    g_autoptr(GArray) places = places_of(s, site, site->frames->len, extent);
    g_autoptr(GArray) crash = prune_crash_places(engine);
    if (crash->len > 0 && !node_holds(innermost, g_array_index(crash, int, 0)))
        g_array_append_vals(places, crash->data, crash->len);
    if (extent > STATEMENT && site->horizon < s->count)
        g_array_append_vals(places, &(int){ site->horizon - 1 }, 1);
    g_autofree bool *called = extent > STATEMENT ? called_from(engine, innermost) : NULL;
    struct guess guess = prune_guess(engine, NAMED, true);
    guess.places = places;
    guess.called = called;
    const struct node *first_cause = declaration_of(s, site, site->frames->len - 1, extent);
    engine->anchor =
        s->tokens[first_cause->name != NOWHERE ? first_cause->name : first_cause->first].offset;
    bool kept = try_guess(engine, "keep-site", site, guess, REPAIR);
    if (!kept)
        engine->anchor = SIZE_MAX;
    return kept;
}

/* The innermost functions, as long as they are instances. */
static GPtrArray *instances_at(const struct syntax *s, const struct site *site)
{
    GPtrArray *functions = g_ptr_array_new();
    for (guint i = 0; i < site->frames->len && functions->len < MOST_INSTANCES; i++) {
        const struct node *function = declaration_of(s, site, i, FUNCTION);
        if (function->kind != NODE_FUNCTION || function->body == NOWHERE ||
            g_ptr_array_find(functions, function, NULL))
            continue;
        if (!is_in_template(s, function))
            break;
        g_ptr_array_add(functions, (void *)function);
    }
    return functions;
}

static bool start_from(struct engine *engine, const struct site *site)
{
    if (site->frames->len == 0)
        return false;
    if (lift_a_frame(engine, site, 0, MIN(NEAR_FRAMES, site->frames->len)))
        return true;
    g_autoptr(GPtrArray) instances = instances_at(study_syntax(engine), site);
    if (shortcut_to_function(engine, instances, site->in_back_end) ||
        lift_a_frame(engine, site, NEAR_FRAMES, site->frames->len))
        return true;
    for (enum extent extent = STATEMENT; extent <= CLASS; extent++)
        if (keep_frames(engine, site, extent))
            return true;
    return false;
}

/* The end of the declaration after the one at a token: the tool may have begun it without leaving a
 * trace. */
static int horizon_after(const struct syntax *s, int token)
{
    const struct node *node = declaration_around(s, token);
    if (!node)
        return s->count;
    const struct node *next =
        s->nodes + (node->kind == NODE_NAMESPACE ? node + 1 - s->nodes : outermost(s, node)->after);
    while (next < s->nodes + s->node_count && next->kind == NODE_NAMESPACE)
        next++;
    return next < s->nodes + s->node_count ? next->end : s->count;
}

/* Cuts all from a token on, and closes the brackets that are open there. */
static bool cut_from(struct engine *engine, int token)
{
    const struct syntax *s = study_syntax(engine);
    g_autoptr(GArray) edits = edits_new();
    for (int first = token, i = token; i <= s->count; i = skip(s, i)) {
        if (i < s->count && !closes(s, i) && !is_kind(s, i, WORD_BOUNDARY))
            continue;
        if (i > first)
            edits_add(edits, s->tokens[first].offset, s->tokens[i].offset, "");
        first = i + 1;
    }
    return edits->len > 0 && !stop_requested() && engine_try(engine, "cut-after-site", edits);
}

/* The frames of the failure's own messages. Each names a line, which holds at most one statement.
 */
static GArray *reported_frames(const struct syntax *s, const struct trace *trace, int *last)
{
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(struct frame));
    for (guint i = 0; i < trace->reported->len; i++) {
        int place = token_at_offset(s, g_array_index(trace->reported, size_t, i));
        const struct node *declaration = declaration_around(s, place);
        if (!declaration || declaration->kind == NODE_NAMESPACE)
            continue;
        g_array_append_vals(frames, &(struct frame){ place, true }, 1);
        *last = MAX(*last, place);
    }
    return frames;
}

bool focus_on_site(struct engine *engine)
{
    lessons_forget_pins(engine->lessons); /* they are of code that is about to go */
    study_start_links(engine);
    const struct syntax *s = study_syntax(engine);
    const struct trace *trace = study_trace(engine);
    if (!trace || stop_requested())
        return false;
    int last = 0;
    g_autoptr(GArray) reported = reported_frames(s, trace, &last);
    if (!trace->failed)
        return start_from(engine, &(struct site){ reported, s->count, false }) ||
               (reported->len > 0 && cut_from(engine, horizon_after(s, last)));
    const struct calls *calls = study_calls(engine);
    g_autoptr(GArray) stack = calls_last_stack(calls);
    int horizon = horizon_after(s, MAX(last, calls_furthest(calls)));
    /* A message is exact about its line, but may be silent about what led there. */
    if (reported->len > 0 && stack->len > 0 &&
        declaration_around(s, g_array_index(reported, struct frame, 0).place) ==
            declaration_around(s, g_array_index(stack, struct frame, 0).place))
        g_array_index(stack, struct frame, 0) = g_array_index(reported, struct frame, 0);
    else if (reported->len > 0)
        g_array_prepend_vals(stack, reported->data, 1);
    struct site site = { stack, horizon, false };
    return (calls_ended_elsewhere(calls) && shortcut_to_class(engine, horizon)) ||
           start_from(engine, &site) || cut_from(engine, horizon);
}

/* The removal of each statement of the functions, in their order. */
static GArray *statement_cuts(const struct syntax *s, const GPtrArray *functions)
{
    GArray *edits = edits_new();
    for (guint i = 0; i < functions->len; i++) {
        const struct node *function = functions->pdata[i];
        if (function->kind != NODE_FUNCTION || body_has_meaning(s, function))
            continue;
        g_autoptr(GArray) statements = removable_statements(s, function);
        for (guint k = 0; k < statements->len; k++) {
            const struct node *statement = g_array_index(statements, const struct node *, k);
            bool required = statement->scope == IN_CONTROL || is(s, statement->first - 1, ":");
            edits_add(edits, s->tokens[statement->first].offset, s->tokens[statement->end].offset,
                      required ? ";\n" : "");
        }
    }
    return edits;
}

/* Callers come before their callees, so the last statement that the failure needs is the nearest to
 * it. */
bool focus_by_search(struct engine *engine, size_t tail)
{
    const struct syntax *s = study_syntax(engine);
    const struct trace *trace = study_trace(engine);
    if (!trace || stop_requested())
        return false;
    struct calls *calls = study_calls(engine);
    g_autoptr(GPtrArray) functions =
        calls_in_order(calls, token_at_offset(s, g_bytes_get_size(s->text) - tail));
    g_autoptr(GArray) edits = statement_cuts(s, functions);
    if (edits->len == 0)
        return false;
    study_start_links(engine);
    struct search search = { "find-statement", edits, 0, edits->len, NULL };
    search_narrow(engine, &search);
    g_autoptr(GArray) path =
        calls_path_to(calls, token_at_offset(s, edits_at(edits, search.failing)->start));
    bool started = start_from(engine, &(struct site){ path, s->count, true });
    return search_accept(engine, &search) || started;
}
