/* Sets Clang up for a job, and asks it about the user's own code. */
#include "job/work.h"

#include "base/files.h"
#include "base/text.h"
#include "compiler/nvcc/flags.h"
#include "syntax/sections.h"

/* What a program may decay into is undefined behaviour, which these warnings catch. Those that
 * follow the flow of control are left to recipe_run_program(): Clang gives none after an error, and
 * nvcc's prelude always has some.
 */
static const char *const behaviour_warnings =
    "-Werror=null-dereference -Werror=division-by-zero -Werror=array-bounds "
    "-Werror=return-stack-address -Werror=format";

char *library_context(const struct job *job, const GPtrArray *flags)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *includes = strings_join(job->recipe.includes, "\n");
    file_write(folder, MAIN_FILE, includes, strlen(includes));
    g_autoptr(GPtrArray) arguments =
        flags_without(flags, FLAG_MODE | FLAG_OUTPUT | FLAG_TARGET | FLAG_LINKER);
    g_autoptr(GPtrArray) more =
        strings_from_shell("-E -Xcompiler=-dD,-P,-U__CUDA_ARCH__ -o=context.ii " MAIN_FILE);
    g_ptr_array_insert(arguments, 0, g_strdup(job->toolchain.nvcc));
    strings_extend(arguments, more);
    g_autofree char *output = process_ask(arguments, job->toolchain.environment, folder);
    g_autofree char *path = g_build_filename(folder, "context.ii", NULL);
    char *context = NULL;
    if (output)
        g_file_get_contents(path, &context, NULL, NULL);
    folder_remove(folder);
    return context;
}

struct clang *make_clang(struct job *job, const GPtrArray *flags, GBytes *text, size_t floor)
{
    if (job->recipe.script || strstr(bytes_text(job->unit.text), BOUNDARY_MARK "repro.ptx\n"))
        return NULL;
    g_autofree char *prefix =
        job_has_prelude(job) ? g_strndup(bytes_text(text), floor) : library_context(job, flags);
    if (!prefix)
        return NULL;
    g_autofree char *context =
        g_strconcat(job_has_prelude(job) ? keyword_macros : "", prefix, NULL);
    g_autofree char *standard = flags_standard(flags);
    g_autoptr(GPtrArray) warnings = strings_from_shell(job->recipe.run ? behaviour_warnings : "");
    return clang_new(&(struct clang_setup){ standard, job->device, context, warnings });
}

/* Where Clang fails to read a library, it finds fault with the uses of it too. */
static bool names_only_libraries(struct job *job, const char *message)
{
    g_autofree char *quoted = text_capture_all(message, "'([^']*)'");
    struct lexer lexer = lexer_for_source(quoted, strlen(quoted), DIALECT_CXX);
    bool any = false;
    for (const struct word *word; (word = lexer_next(&lexer)); any |= word->kind == WORD_NAME)
        if (word->kind == WORD_NAME && !g_hash_table_contains(job_public_words(job), word))
            return false;
    return any;
}

struct opinion opinion_of_source(struct job *job)
{
    if (!job->source_judged) {
        struct clang *clang = make_clang(
            job, job->command ? job->command->flags : job->recipe.build.flags, job->unit.text, 0);
        if (clang)
            job->source_opinion = clang_opinion(clang, bytes_text(job->unit.text),
                                                origins_library_end(job->unit.origins));
        clang_free(clang);
        if (job->source_opinion.limits + job->source_opinion.unread > 0 &&
            names_only_libraries(job, job->source_opinion.message))
            job->source_opinion = (struct opinion){ .known = false };
        job->source_judged = true;
    }
    return job->source_opinion;
}
