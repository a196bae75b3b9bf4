#include "workaround/patch.h"

#include "base/files.h"
#include "base/stop.h"
#include "compiler/table.h"
#include "workaround/arrival.h"
#include "workaround/carry.h"
#include "workaround/meaning.h"

enum {
    MOST_PROBES = 16, /* of the unit, for one tier */
    MOST_HOPES = 3,   /* treatments that are judged although the unit still fails */
};

struct patch *patch_new(const struct original *original, int workers)
{
    struct patch *patch = g_new(struct patch, 1);
    *patch = (struct patch){ tree_new(), *original->request,
                             NULL,       g_array_new(FALSE, FALSE, sizeof(struct hunk)),
                             workers,    0 };
    patch->request.overlay = tree_overlay(patch->tree);
    patch->request.keep_includes = false;
    patch->original = original_open(&patch->request, original->reading, NULL);
    if (patch->original)
        patch->original->expected = g_strdup(original->expected);
    else
        g_clear_pointer(&patch, patch_free);
    return patch;
}

void patch_free(struct patch *patch)
{
    g_clear_pointer(&patch->original, original_free);
    g_array_unref(patch->hunks);
    tree_free(patch->tree);
    g_free(patch);
}

struct search {
    struct patch *patch;
    const struct site *site;
    const struct observation *observation;
    struct carrier carrier;
    patch_judge *judge;
    void *data;
};

/* A treatment as edits of files. The second path is NULL if one file has them all. */
struct carried {
    const char *paths[2];
    GArray *edits[2];
};

static void carried_release(struct carried *carried)
{
    g_array_unref(carried->edits[0]);
    g_array_unref(carried->edits[1]);
}
typedef struct carried Carried;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Carried, carried_release)

static bool edits_are_in_order(const GArray *edits)
{
    for (guint i = 1; i < edits->len; i++)
        if (edits_at(edits, i - 1)->end > edits_at(edits, i)->start)
            return false;
    return true;
}

/* Its first path is NULL if that cannot be done. */
static struct carried carry_all(const struct search *search, const struct treatment *treatment,
                                enum venue venue)
{
    struct carrier carrier = search->carrier;
    carrier.venue = venue;
    struct carried carried = { .edits = { edits_new(), edits_new() } };
    carried.paths[0] = carry(&carrier, treatment->parts[0], carried.edits[0]);
    if (treatment->count == 1)
        return carried;
    carried.paths[1] = carry(&carrier, treatment->parts[1], carried.edits[1]);
    bool possible = carried.paths[1] != NULL;
    if (carried.paths[1] == carried.paths[0]) {
        g_array_append_vals(carried.edits[0], carried.edits[1]->data, carried.edits[1]->len);
        carried.paths[1] = NULL;
    }
    if (!possible || !edits_are_in_order(carried.edits[0]))
        carried.paths[0] = NULL;
    return carried;
}

/* Returns the texts that it has replaced, for undo(). */
static GPtrArray *make(struct tree *tree, const struct carried *carried)
{
    GPtrArray *earlier = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint i = 0; i < G_N_ELEMENTS(carried->paths) && carried->paths[i]; i++) {
        g_ptr_array_add(earlier, g_bytes_ref(tree_text(tree, carried->paths[i])));
        g_autoptr(GBytes) edited = edits_apply(earlier->pdata[i], carried->edits[i]);
        tree_set(tree, carried->paths[i], edited);
    }
    return earlier;
}

static void undo(struct tree *tree, const struct carried *carried, const GPtrArray *earlier)
{
    for (guint i = 0; i < earlier->len; i++)
        tree_set(tree, carried->paths[i], earlier->pdata[i]);
}

/* NOT_AS_MEANT too if an assumption fails. */
static enum arrival check_meaning(const struct search *search, const struct treatment *treatment)
{
    const struct original *original = search->patch->original;
    g_auto(Carried) carried = carry_all(search, treatment, IN_CHECK);
    if (!carried.paths[0])
        return NOT_AS_MEANT;
    g_autoptr(GPtrArray) earlier = make(search->patch->tree, &carried);
    g_autoptr(GBytes) amended =
        original->compiler->read_again(search->observation, &original->conditions);
    undo(search->patch->tree, &carried, earlier);
    enum arrival arrival = amended ? arrival_of(search->site, treatment, amended) : NOT_AS_MEANT;
    bool assumes = amendment_assumes(treatment->parts[0]) ||
                   amendment_assumes(treatment->parts[treatment->count - 1]);
    if (arrival != NOT_AS_MEANT && assumes && !assumptions_hold(search->site->problem, amended))
        return NOT_AS_MEANT;
    return arrival;
}

static uint32_t line_at(GBytes *text, size_t offset)
{
    uint32_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += bytes_text(text)[i] == '\n';
    return line;
}

/* The edits must have been made. */
static void add_hunks(struct patch *patch, const struct treatment *treatment,
                      const struct carried *carried, enum arrival arrival)
{
    for (int i = 0; i < treatment->count; i++) {
        int file = i > 0 && carried->paths[1] ? 1 : 0;
        const GArray *edits = carried->edits[file];
        GBytes *text = tree_text(patch->tree, carried->paths[file]);
        size_t end = (size_t)(edits_at(edits, edits->len - 1)->end + edits_growth(edits));
        struct hunk hunk = { treatment->parts[i]->remedy,
                             carried->paths[file],
                             line_at(text, edits_at(edits, 0)->start),
                             line_at(text, end),
                             amendment_assumes(treatment->parts[i]),
                             arrival == WITH_OTHER_STRINGS };
        g_array_append_val(patch->hunks, hunk);
    }
}

static bool try_treatment(const struct search *search, const struct treatment *treatment)
{
    struct patch *patch = search->patch;
    g_auto(Carried) carried = carry_all(search, treatment, IN_PATCH);
    enum arrival arrival = stop_requested() ? NOT_AS_MEANT : check_meaning(search, treatment);
    if (arrival == NOT_AS_MEANT) {
        patch->refused += !stop_requested();
        return false;
    }
    g_autoptr(GPtrArray) earlier = make(patch->tree, &carried);
    add_hunks(patch, treatment, &carried, arrival);
    if (search->judge(patch, (guint)treatment->count, search->data))
        return true;
    g_array_set_size(patch->hunks, patch->hunks->len - (guint)treatment->count);
    undo(patch->tree, &carried, earlier);
    return false;
}

/* Treatments are tried in tiers, in the order of this table. */
static const struct tier {
    bool has_price, in_library, promising;
} tiers[] = {
    { false, false, true }, { false, false, false }, { false, true, true },  { false, true, false },
    { true, false, true },  { true, true, true },    { true, false, false }, { true, true, false },
};

static bool is_in_library(const struct site *site, const struct treatment *treatment)
{
    const struct origins *origins = site->problem->subject->unit.origins;
    int token = amendment_span(treatment->parts[0]).first;
    return origins_find(origins, site->s->tokens[token].offset).library;
}

/* Those that can be carried. */
static GPtrArray *treatments_in(const struct search *search, const struct tier *tier)
{
    GPtrArray *chosen = g_ptr_array_new();
    const GArray *all = search->site->treatments;
    for (guint i = 0; i < all->len && chosen->len < MOST_PROBES; i++) {
        struct treatment *treatment = &g_array_index(all, struct treatment, i);
        if (treatment->promising != tier->promising ||
            (treatment_price(treatment) != NULL) != tier->has_price ||
            is_in_library(search->site, treatment) != tier->in_library)
            continue;
        g_auto(Carried) carried = carry_all(search, treatment, IN_PATCH);
        if (carried.paths[0])
            g_ptr_array_add(chosen, treatment);
    }
    return chosen;
}

/* Judges at most so many of those with a verdict. */
static bool try_those_with(const struct search *search, const GPtrArray *treatments,
                           enum verdict verdict, int most)
{
    for (guint i = 0; i < treatments->len && most > 0; i++) {
        const struct treatment *treatment = treatments->pdata[i];
        if (treatment->verdict != verdict)
            continue;
        if (try_treatment(search, treatment))
            return true;
        most--;
    }
    return false;
}

static bool try_tier(const struct search *search, const struct tier *tier)
{
    g_autoptr(GPtrArray) treatments = treatments_in(search, tier);
    guint workers = (guint)search->patch->workers;
    for (guint first = 0; first < treatments->len && !stop_requested(); first += workers) {
        g_autoptr(GPtrArray) some = g_ptr_array_new();
        for (guint i = first; i < MIN(first + workers, treatments->len); i++)
            g_ptr_array_add(some, treatments->pdata[i]);
        site_probe(search->site, some, (int)workers);
        if (try_those_with(search, some, VERDICT_PASSES, (int)workers))
            return true;
    }
    /* The unit may fail on at another site, of this bug or of another. */
    return tier->promising && (try_those_with(search, treatments, VERDICT_SAME, MOST_HOPES) ||
                               try_those_with(search, treatments, VERDICT_OTHER, MOST_HOPES));
}

bool patch_site(struct patch *patch, const struct site *site, const struct observation *observation,
                const char *comment, patch_judge *judge, void *data)
{
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    struct alignment *alignment =
        alignment_new(site->s, site->problem->subject->unit.origins, patch->original, patch->tree);
    struct search search = { patch,       site,
                             observation, { alignment, patch->tree, texts, IN_PATCH, comment },
                             judge,       data };
    bool found = false;
    for (size_t i = 0; i < G_N_ELEMENTS(tiers) && !found && !stop_requested(); i++)
        found = try_tier(&search, &tiers[i]);
    alignment_free(alignment);
    return found;
}
