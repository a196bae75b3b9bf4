/* What only the user is told: their own mistake, what the result gives away, and ways past the bug.
 */
#include "job/work.h"

#include "base/files.h"
#include "base/json.h"
#include "base/stop.h"
#include "base/text.h"
#include "compiler/nvcc/flags.h"
#include "job/run.h"
#include "reducers/reducer.h"
#include "syntax/sections.h"

enum { MOST_LISTED = 12, HANG_SECONDS = 60 /* that a workaround for a hang gets to succeed in */ };

/* Flags that change how the code is compiled and leave its meaning alone, the mildest first. */
static const char *const flag_changes[] = {
    "-std=c++17",  "-std=c++20", "--expt-relaxed-constexpr", "-rdc=true", "-Xptxas=-O1",
    "-Xptxas=-O0", "-G",
};

bool tell_of_mistake(struct job *job, GString *advice)
{
    struct opinion opinion = opinion_of_source(job);
    if (opinion.errors == 0)
        return false;
    /* What is missing is reported at the end of the token before it, which is a byte further on. */
    g_autofree char *where = origin_of_offset(
        job, 0,
        opinion.offset -
            (opinion.offset > 0 && g_ascii_isspace(bytes_text(job->unit.text)[opinion.offset])));
    g_string_append_printf(advice,
                           "Clang finds a mistake in your code, which may be all that nvcc "
                           "stumbles over:\n  %s: error: %s\n",
                           where ? where : "", opinion.message);
    return true;
}

static void tell_of_private_words(struct job *job, const struct result *result, GString *advice)
{
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    size_t size = g_bytes_get_size(job->unit.text);
    struct lexer source =
        lexer_for_normal(bytes_text(job->unit.text), prelude_end(job->unit.text), size);
    g_autoptr(GPtrArray) kept = strings_new();
    for (guint i = 0; i < result->bundle->names->len; i++) {
        const char *text = strings_at(result->bundle->texts, i);
        struct lexer lexer =
            lexer_for_source(text, strlen(text), dialect_of(strings_at(result->bundle->names, i)));
        for (const struct word *word; (word = lexer_next(&lexer));) {
            bool telling =
                word->kind == WORD_NAME
                    ? !job->options.keep_names &&
                          !text_matches(word->text,
                                        "\\A([A-Za-z]\\d*|main|__\\w+|[.%].*|.*\\..*)\\z")
                : word->kind == WORD_STRING
                    ? !text_matches(word->text, "\\A\"[=+]?\\w?\"\\z")
                    : word->kind == WORD_DIRECTIVE &&
                          !text_matches(word->text, "\\A#\\s*(include|pragma\\z|endif\\z|ifndef "
                                                    "__CUDA_ARCH__\\z|define __\\w+__\\W)");
            if (telling)
                g_hash_table_add(own, (void *)word);
        }
    }
    /* A string may be a part of the original, but a name is the user's only if the source has it.
     */
    for (const struct word *word; g_hash_table_size(own) > 0 && (word = lexer_next(&source));)
        if (word->kind == WORD_NAME && g_hash_table_remove(own, word) &&
            !g_hash_table_contains(job_public_words(job), word))
            strings_add(kept, word->text);
    GHashTableIter rest;
    g_hash_table_iter_init(&rest, own);
    for (void *word; g_hash_table_iter_next(&rest, &word, NULL);)
        if (((const struct word *)word)->kind != WORD_NAME &&
            !g_hash_table_contains(job_public_words(job), word))
            strings_add(kept, ((const struct word *)word)->text);
    for (guint i = 0; i < job->recipe.build.flags->len; i++)
        if (flag_role(strings_at(job->recipe.build.flags, i)) == FLAG_PREPROCESSOR &&
            !strchr(strings_at(job->recipe.build.flags, i), '/'))
            strings_add(kept, strings_at(job->recipe.build.flags, i));
    strings_sort(kept);
    guint count = kept->len;
    g_ptr_array_set_size(kept, (gint)MIN(count, MOST_LISTED));
    g_autofree char *list = strings_join(kept, ", ");
    if (count > 0)
        g_string_append_printf(
            advice,
            "The failure needs these of your names and strings, so the result holds them: %s%s\n",
            list, count > MOST_LISTED ? ", and more" : "");
}

static void tell_of_run_files(const struct job *job, GString *advice)
{
    g_autoptr(GPtrArray) paths = strings_new();
    g_autoptr(GPtrArray) names = strings_new();
    g_free(run_portable(job->recipe.run ? job->recipe.run : "", paths, names));
    for (guint i = 0; i < paths->len; i++)
        g_string_append_printf(
            advice, "repro.sh names %s in place of %s. If the run reads it, copy it there.\n",
            strings_at(names, i), strings_at(paths, i));
}

static bool compiles(const struct job *job, const GPtrArray *flags, GBytes *text)
{
    struct runner *replay = replay_with(job, flags);
    g_autoptr(Outcome) failure = replay ? probe_text(job, replay, text) : NULL;
    runner_free(replay);
    return failure && failure->kind == OUTCOME_SUCCESS;
}

struct reproducer {
    const struct job *job;
    GBytes *text;
};

static bool is_change(const struct job *job, size_t index)
{
    g_autofree char *standard = flags_standard(job->command->flags);
    return !g_str_has_suffix(flag_changes[index], standard + strlen("gnu")) &&
           strings_find(job->command->flags, flag_changes[index]) < 0;
}

static json_t *change_helps(const void *data, guint index)
{
    const struct reproducer *reproducer = data;
    const struct job *job = reproducer->job;
    g_autoptr(GPtrArray) change = strings_from_shell(flag_changes[index]);
    g_autoptr(GPtrArray) flags = flags_override(job->recipe.build.flags, change);
    return json_boolean(is_change(job, index) && compiles(job, flags, reproducer->text));
}

static bool changes_standard(const struct job *job, size_t index)
{
    return flag_role(flag_changes[index]) == FLAG_STANDARD && is_change(job, index);
}

/* A change is tried on the original, which is slow, only if it helps the reproducer, or if there is
 * no quick `text` to tell. The first that works is enough. */
static void try_flag_changes(struct job *job, GBytes *text, GString *advice)
{
    g_autoptr(json_t) helps = job_map(job, text ? G_N_ELEMENTS(flag_changes) : 0, change_helps,
                                      &(struct reproducer){ job, text });
    struct job hasty = *job;
    if (job->wanted->kind == OUTCOME_HANG)
        hasty.toolchain.timeout = MIN(job->toolchain.timeout, HANG_SECONDS);
    for (size_t i = 0; i < G_N_ELEMENTS(flag_changes) && !stop_requested(); i++) {
        bool promising = text ? json_is_true(json_array_get(helps, i)) : changes_standard(job, i);
        g_autoptr(Outcome) original =
            promising ? run_original(&hasty, NULL, flag_changes[i], NULL) : NULL;
        if (original && original->kind == OUTCOME_SUCCESS) {
            g_string_append_printf(advice, "Workaround: your command succeeds with %s.\n",
                                   flag_changes[i]);
            return;
        }
    }
}

static void try_edits(struct job *job, const struct result *result, GBytes *text, GString *advice)
{
    size_t floor = job->frozen ? prelude_end(text) : 0;
    g_autoptr(Syntax) s = syntax_parse(text, floor, NULL);
    struct proposals *proposals = proposals_new(s, &(struct brief){ 0 });
    proposals_gather(proposals, STAGE_WORKAROUND, STAGE_WORKAROUND);
    const GPtrArray *candidates = proposals_list(proposals);
    for (guint i = 0; i < MIN(candidates->len, MOST_LISTED) && !stop_requested(); i++) {
        const struct candidate *candidate = candidates->pdata[i];
        g_autoptr(GBytes) edited = edits_apply(text, candidate->edits);
        if (!compiles(job, job->recipe.build.flags, edited) ||
            clang_opinion(engine_clang(job->engine), bytes_text(edited) + floor, 0).errors)
            continue;
        g_autofree char *where = origin_of_offset(
            job, result->step, edits_at(candidate->edits, candidate->edits->len - 1)->start);
        g_autofree char *what = g_strdelimit(g_strdup(candidate->reducer->name), "-", ' ');
        g_string_append_printf(advice,
                               "Workaround to try: %s at %s. That makes the reproducer compile.\n",
                               what, where ? where : "?");
    }
    proposals_free(proposals);
}

void advise(struct job *job, const struct result *result, const json_t *report, GString *advice)
{
    bool rejected =
        strcmp(json_get_text(json_object_get(report, "clang"), "verdict"), "rejects") == 0;
    bool mistaken = rejected && !stop_requested() && tell_of_mistake(job, advice);
    tell_of_private_words(job, result, advice);
    tell_of_run_files(job, advice);
    g_autoptr(GBytes) text =
        mistaken || !job->recipe.build.is_nvcc ? NULL : quick_text(job, result);
    bool runaway = result->finished && !mistaken && job->recipe.build.is_nvcc &&
                   outcome_is_runaway(job->wanted);
    if ((text || runaway) && job->command)
        try_flag_changes(job, text, advice);
    if (text && engine_clang(job->engine))
        try_edits(job, result, text, advice);
}
