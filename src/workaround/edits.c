#include "workaround/edits.h"

#include "base/files.h"
#include "base/stop.h"
#include "reducers/reducer.h"
#include "workaround/flags.h"

enum { MOST_TRIED = 12 };

GArray *workaround_edits(const struct problem *problem, const struct result *result,
                         struct clang *clang, size_t floor)
{
    GArray *hints = g_array_new(FALSE, FALSE, sizeof(struct hint));
    g_autoptr(Syntax) s = syntax_parse(result->text, floor, NULL);
    struct proposals *proposals = proposals_new(s, &(struct brief){ 0 });
    proposals_gather(proposals, STAGE_WORKAROUND, STAGE_WORKAROUND);
    const GPtrArray *candidates = proposals_list(proposals);
    for (guint i = 0; i < MIN(candidates->len, MOST_TRIED) && !stop_requested(); i++) {
        const struct candidate *candidate = candidates->pdata[i];
        g_autoptr(GBytes) edited = edits_apply(result->text, candidate->edits);
        if (!replay_succeeds(problem, result->settings.flags, edited) ||
            clang_opinion(clang, bytes_text(edited) + floor, 0).errors > 0)
            continue;
        struct hint hint = { candidate->reducer->name,
                             edits_at(candidate->edits, candidate->edits->len - 1)->start };
        g_array_append_val(hints, hint);
    }
    proposals_free(proposals);
    return hints;
}
