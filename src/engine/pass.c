/* One pass over a list of candidates.
 *
 * Candidates of one reducer are tried in runs that double after a success and halve after a
 * failure. Workers try different runs at once. A success on a state that has meanwhile changed is
 * not thrown away: it is `proven`, rides along with the trials that follow, and is accepted with
 * the first of them that succeeds.
 */
#include "engine/pass.h"

#include "base/lists.h"
#include "base/stop.h"
#include "engine/overlay.h"

/* After this many failures of trials that carried proven candidates, those are tried on their own.
 */
enum { MOST_DOUBTS = 3 };

enum status { FRESH, FLYING, PROVEN, DOUBTFUL /* failed beside unconfirmed ones */, DONE };

struct flight {
    struct trial *trial;
    GPtrArray *members, *carried; /* candidates */
    GArray *own, *pending;        /* the members' edits; those with the carried ones' */
};

struct pass {
    struct engine *engine;
    GPtrArray *candidates;
    unsigned options;
    guint first_open;
    GArray *accepted, *planned; /* edits; the accepted with the proven */
    GPtrArray *proven, *doubtful, *flights;
    GHashTable *runs; /* by reducer: the length of its next run */
    int doubts;
    bool merging, progress;
};

static struct candidate *candidate_at(const GPtrArray *list, guint index)
{
    return list->pdata[index];
}

static void set_status(const GPtrArray *list, enum status status)
{
    for (guint i = 0; i < list->len; i++)
        candidate_at(list, i)->status = status;
}

/* Whether what is left of a candidate can still be applied after `edits`, and is worth it. */
static bool still_applies(const struct pass *pass, const struct candidate *candidate,
                          const GArray *edits)
{
    int64_t gain = 0;
    bool any = false;
    for (guint i = 0; i < candidate->edits->len; i++) {
        const struct edit *edit = edits_at(candidate->edits, i);
        enum relation relation = overlay_relation(edits, edit);
        if (relation == ACROSS || (relation == AROUND && *edit->text))
            return false;
        any |= relation != INSIDE;
        gain += relation == APART ? candidate->gains[i] : relation == AROUND;
    }
    return any && (gain > 0 || (pass->options & PASS_ANY_COST));
}

static bool touches(const struct candidate *candidate, const GArray *edits)
{
    for (guint i = 0; edits->len && i < candidate->edits->len; i++)
        if (overlay_relation(edits, edits_at(candidate->edits, i)) != APART)
            return true;
    return false;
}

/* Adds those of a candidate's edits that neither `beneath` nor `edits` has swallowed. */
static void lay_over(GArray *edits, const struct candidate *candidate, const GArray *beneath)
{
    for (guint i = 0; i < candidate->edits->len; i++) {
        const struct edit *edit = edits_at(candidate->edits, i);
        if (overlay_relation(beneath, edit) != INSIDE && overlay_relation(edits, edit) != INSIDE)
            overlay_add(edits, edit);
    }
}

/* Makes `planned` anew, and lets go of proven candidates that no longer fit. */
static void replan(struct pass *pass)
{
    g_array_unref(pass->planned);
    pass->planned = array_copy(pass->accepted);
    for (guint i = 0; i < pass->proven->len;) {
        struct candidate *candidate = candidate_at(pass->proven, i);
        if (candidate->status == PROVEN && still_applies(pass, candidate, pass->planned)) {
            lay_over(pass->planned, candidate, pass->accepted);
            i++;
        } else {
            candidate->status = DONE;
            g_ptr_array_remove_index(pass->proven, i);
        }
    }
}

enum readiness { READY, LATER, NEVER };

static enum readiness uses_are_gone(const struct pass *pass, const struct candidate *candidate,
                                    const GArray *run)
{
    enum readiness readiness = READY;
    for (int i = 0; i < candidate->use_count && !(pass->options & PASS_THOROUGH); i++) {
        struct edit use = { candidate->uses[i], candidate->uses[i] + 1, "" };
        if (overlay_relation(pass->planned, &use) == INSIDE ||
            overlay_relation(run, &use) == INSIDE)
            continue;
        if (run->len == 0 && pass->flights->len == 0)
            return NEVER;
        readiness = LATER;
    }
    return readiness;
}

static enum readiness readiness_of(const struct pass *pass, const struct candidate *candidate,
                                   const GArray *run, bool speculate)
{
    if (!still_applies(pass, candidate, pass->planned))
        return NEVER;
    if (touches(candidate, run))
        return LATER;
    for (guint i = 0; !speculate && i < pass->flights->len; i++)
        if (touches(candidate, ((struct flight *)pass->flights->pdata[i])->own))
            return LATER;
    return uses_are_gone(pass, candidate, run);
}

static guint run_length(const struct pass *pass, const struct candidate *candidate)
{
    guint length = GPOINTER_TO_UINT(g_hash_table_lookup(pass->runs, candidate->reducer));
    if (length == 0)
        length = candidate->reducer->traits & ALL_AT_ONCE ? pass->candidates->len : 1;
    return MIN(length, candidate->longest_run);
}

static void set_run_length(struct pass *pass, const struct reducer *reducer, guint length)
{
    bool in_runs = reducer->traits & (IN_RUNS | ALL_AT_ONCE);
    g_hash_table_insert(pass->runs, (void *)reducer,
                        GUINT_TO_POINTER(in_runs ? MAX(length, 1) : 1));
}

/* Fills a flight with the next run. To `speculate` is to take candidates that a flying one may make
 * moot. */
static void gather(struct pass *pass, struct flight *flight, bool speculate)
{
    const GPtrArray *all = pass->candidates;
    while (pass->first_open < all->len && candidate_at(all, pass->first_open)->status == DONE)
        pass->first_open++;
    const struct candidate *leader = NULL;
    for (guint i = pass->first_open;
         i < all->len && (!leader || flight->members->len < run_length(pass, leader)); i++) {
        struct candidate *candidate = candidate_at(all, i);
        if (candidate->status != FRESH || (leader && candidate->reducer != leader->reducer))
            continue;
        if (leader && candidate->longest_run <= flight->members->len)
            break;
        enum readiness readiness = readiness_of(pass, candidate, flight->own, speculate);
        if (readiness == NEVER)
            candidate->status = DONE;
        if (readiness != READY)
            continue;
        leader = leader ? leader : candidate;
        candidate->status = FLYING;
        g_ptr_array_add(flight->members, candidate);
        lay_over(flight->own, candidate, pass->planned);
    }
}

static void free_flight(struct flight *flight)
{
    g_ptr_array_unref(flight->members);
    g_ptr_array_unref(flight->carried);
    g_array_unref(flight->own);
    g_array_unref(flight->pending);
    g_free(flight);
}

static bool launch(struct pass *pass)
{
    struct flight *flight = g_new(struct flight, 1);
    *flight = (struct flight){ NULL, g_ptr_array_new(), list_copy(pass->proven), edits_new(),
                               edits_new() };
    bool can_merge = pass->proven->len > 0 && !pass->merging;
    if (!can_merge || pass->doubts < MOST_DOUBTS)
        gather(pass, flight, false);
    if (flight->members->len == 0 && !can_merge)
        gather(pass, flight, true);
    if (flight->members->len == 0 && !can_merge) {
        free_flight(flight);
        return false;
    }
    pass->merging |= flight->members->len == 0;
    for (guint i = 0; i < flight->carried->len; i++)
        lay_over(flight->pending, candidate_at(flight->carried, i), pass->accepted);
    for (guint i = 0; i < flight->own->len; i++)
        overlay_add(flight->pending, edits_at(flight->own, i));
    const struct candidate *leader =
        candidate_at(flight->members->len ? flight->members : flight->carried, 0);
    flight->trial = trial_start(pass->engine, leader->reducer->name,
                                overlay_translate(pass->accepted, flight->pending), flight,
                                pass->options & PASS_PATIENT ? TRIAL_PATIENT : 0);
    g_ptr_array_add(pass->flights, flight);
    return true;
}

static void give_up_on(struct pass *pass, struct candidate *candidate)
{
    candidate->status = DONE;
    g_hash_table_add(pass->engine->failed, copy_of(&candidate->key, sizeof candidate->key));
}

static void resolve_doubts(struct pass *pass, bool upheld)
{
    for (guint i = 0; i < pass->doubtful->len; i++) {
        if (upheld)
            give_up_on(pass, candidate_at(pass->doubtful, i));
        else
            candidate_at(pass->doubtful, i)->status = FRESH;
    }
    g_ptr_array_set_size(pass->doubtful, 0);
    pass->doubts = 0;
    pass->first_open = 0;
}

static void cancel_moot_flights(const struct pass *pass)
{
    for (guint i = 0; i < pass->flights->len; i++) {
        const struct flight *flight = pass->flights->pdata[i];
        bool moot = flight->members->len > 0;
        for (guint k = 0; moot && k < flight->members->len; k++)
            moot = !still_applies(pass, candidate_at(flight->members, k), pass->accepted);
        if (moot)
            flight->trial->cancel = true;
    }
}

static void succeed(struct pass *pass, const struct flight *flight)
{
    if (flight->members->len > 0)
        set_run_length(pass, candidate_at(flight->members, 0)->reducer, 2 * flight->members->len);
    if (flight->trial->step == pass->engine->state.step) {
        trial_accept(pass->engine, flight->trial);
        for (guint i = 0; i < flight->pending->len; i++)
            overlay_add(pass->accepted, edits_at(flight->pending, i));
        set_status(flight->members, DONE);
        set_status(flight->carried, DONE);
        if (flight->carried->len > 0)
            resolve_doubts(pass, true);
        cancel_moot_flights(pass);
        pass->progress = true;
    } else {
        set_status(flight->members, PROVEN);
        list_extend(pass->proven, flight->members);
    }
    replan(pass);
}

/* The proven candidates do not hold together: each half of them gets another turn. */
static void fail_to_merge(struct pass *pass, const struct flight *flight)
{
    for (guint i = 0; i < flight->carried->len; i++) {
        struct candidate *candidate = candidate_at(flight->carried, i);
        if (g_ptr_array_remove(pass->proven, candidate)) {
            candidate->status = FRESH;
            candidate->longest_run = MAX(flight->carried->len / 2, 1);
        }
    }
    resolve_doubts(pass, false);
    replan(pass);
}

static void fail(struct pass *pass, const struct flight *flight)
{
    const GPtrArray *members = flight->members;
    struct candidate *leader = candidate_at(members, 0);
    bool unconfirmed = false;
    for (guint i = 0; i < flight->carried->len; i++)
        unconfirmed |= candidate_at(flight->carried, i)->status != DONE;
    pass->doubts += unconfirmed;
    leader->refuted = members->len == 1 && flight->trial->verdict != VERDICT_TIMEOUT;
    set_run_length(pass, leader->reducer, members->len / 2);
    if (members->len > 1) {
        set_status(members, FRESH);
        for (guint i = 0; i < members->len; i++)
            candidate_at(members, i)->longest_run = members->len / 2;
    } else if (unconfirmed) {
        leader->status = DOUBTFUL;
        g_ptr_array_add(pass->doubtful, leader);
    } else {
        give_up_on(pass, leader);
    }
}

static void land(struct pass *pass, struct trial *trial)
{
    struct flight *flight = trial->data;
    g_ptr_array_remove(pass->flights, flight);
    pass->merging &= flight->members->len > 0;
    if (trial->verdict == VERDICT_SAME)
        succeed(pass, flight);
    else if (trial->verdict == VERDICT_CANCELLED)
        set_status(flight->members, DONE);
    else if (flight->members->len == 0)
        fail_to_merge(pass, flight);
    else
        fail(pass, flight);
    free_flight(flight);
    trial_free(trial);
}

/* From the back; what holds others before them; then the greater gain. */
static int in_sweep_order(const void *left, const void *right)
{
    const struct candidate *a = *(struct candidate *const *)left,
                           *b = *(struct candidate *const *)right;
    if (a->end != b->end)
        return a->end > b->end ? -1 : 1;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->gain < b->gain) - (a->gain > b->gain);
}

bool pass_run(struct engine *engine, GPtrArray *candidates, unsigned options)
{
    g_ptr_array_sort(candidates, in_sweep_order);
    for (guint i = 0; i < candidates->len; i++) {
        struct candidate *candidate = candidate_at(candidates, i);
        candidate->status = g_hash_table_contains(engine->failed, &candidate->key) ? DONE : FRESH;
        candidate->longest_run = G_MAXUINT;
    }
    g_autoptr(GArray) accepted = edits_new();
    g_autoptr(GPtrArray) proven = g_ptr_array_new();
    g_autoptr(GPtrArray) doubtful = g_ptr_array_new();
    g_autoptr(GPtrArray) flights = g_ptr_array_new();
    g_autoptr(GHashTable) runs = g_hash_table_new(NULL, NULL);
    struct pass pass = { engine,   candidates, options, 0, accepted, edits_new(), proven,
                         doubtful, flights,    runs,    0, false,    false };
    for (;;) {
        while (has_room(engine) && !stop_requested() && launch(&pass))
            continue;
        struct trial *trial = trial_wait(engine);
        if (!trial)
            break;
        land(&pass, trial);
    }
    g_array_unref(pass.planned);
    return pass.progress;
}
