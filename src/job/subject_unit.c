/* What is reduced when one compile fails: the preprocessed text that its front end read. */
#include "job/subject.h"

#include "base/files.h"
#include "base/message.h"
#include "base/text.h"
#include "compiler/nvcc/flags.h"

static const struct step *front_step(const struct job *job)
{
    const struct step *last = pipeline_last(job->pipeline);
    bool host_side = !strcmp(last->tool, "cudafe++") || !strcmp(last->tool, TOOL_HOST);
    return pipeline_back_to(job->pipeline, last, host_side ? "cudafe++" : "cicc");
}

/* Preprocesses again, with the #include lines kept. */
static GBytes *read_with_includes(const struct job *job, const char *path)
{
    for (guint i = 0; i < job->pipeline->steps->len; i++) {
        const struct step *step = job->pipeline->steps->pdata[i];
        if (g_strcmp0(step_value(step, "-o"), path) != 0)
            continue;
        g_autoptr(GPtrArray) arguments = strings_copy(step->arguments);
        strings_add(arguments, "-dI");
        g_autofree char *output =
            process_ask(arguments, job->toolchain.environment, job->command->directory);
        if (output)
            return file_read(path);
    }
    die("--keep-includes needs a host compiler that takes -E -dI.");
}

static char *failing_target(const struct job *job, const struct step *front)
{
    const char *virtual = step_value(front, "-arch"),
               *real = step_value(pipeline_last(job->pipeline), "-arch");
    if (!virtual || !g_str_has_prefix(virtual, "compute_"))
        return NULL;
    const char *number = virtual + strlen("compute_");
    if (real && g_str_has_prefix(real, "sm_") && strcmp(real + strlen("sm_"), number) != 0)
        return g_strdup_printf("-gencode=arch=%s,code=%s", virtual, real);
    return g_strdup_printf("-arch=sm_%s", number);
}

/* Whether it is an error only by -Werror. */
static bool fails_on_warning(const struct outcome *failure)
{
    return failure->kind == OUTCOME_ERRORS &&
           text_matches(failure->output, "error #\\d+-D|\\[-Werror");
}

/* With `narrow`, only the failing target and phase, and no flag that names a path or makes errors
 * of warnings: a text draws many that its source did not, once it is pruned and its system headers
 * are not marked. */
static GPtrArray *unit_flags(const struct job *job, const struct step *front, bool narrow)
{
    const GPtrArray *given = job->command->flags;
    g_autofree char *target = narrow && job->device ? failing_target(job, front) : NULL;
    unsigned dropped = FLAG_MODE | FLAG_LANGUAGE | FLAG_LINKER | (target ? FLAG_TARGET : 0);
    GPtrArray *flags =
        flags_without(given, dropped | (job->options.keep_includes ? 0 : FLAG_PREPROCESSOR));
    flags_make_absolute(flags, job->command->directory);
    for (guint i = flags->len; narrow && i-- > 0;)
        if (strchr(strings_at(flags, i), '/') &&
            !(flag_role(strings_at(flags, i)) & (FLAG_HOST_COMPILER | FLAG_PREPROCESSOR)))
            g_ptr_array_remove_index(flags, i);
    if (narrow && !fails_on_warning(job->wanted))
        flags_spare_warnings(flags);
    if (target)
        strings_add(flags, target);
    const char *mode = flags_last(given, FLAG_MODE);
    if (flags_ask_relocatable(given))
        strings_add(flags, "-rdc=true");
    /* Text that was preprocessed for the device must not go through cudafe++. */
    bool keeps_mode = mode && text_matches(mode, "cubin|ptx|fatbin|optix|ltoir");
    strings_add(flags, target ? "-cubin" : keeps_mode ? mode : job->device ? "-fatbin" : "-c");
    return flags;
}

/* Build systems pass a project's own libraries with -isystem too. */
static GPtrArray *own_system_folders(const struct command *command)
{
    GPtrArray *folders = strings_new();
    for (guint i = 0; i < command->flags->len; i++) {
        char *folder = text_capture(
            strings_at(command->flags, i),
            "(?:-isystem|--system-include|-idirafter)=?(?!/usr/include|.*/cuda[^/]*/)(.+)");
        if (folder)
            g_ptr_array_add(folders, folder);
    }
    return folders;
}

bool take_unit_subject(struct job *job, int way)
{
    enum { MARK_SYSTEM = 1, WIDE_FLAGS = 2, WAYS = 4 };
    if (fails_on_warning(job->wanted))
        way ^= MARK_SYSTEM; /* those ways come first */
    const struct step *front =
        job->pipeline && pipeline_last(job->pipeline) ? front_step(job) : NULL;
    if (way >= WAYS || !front || !step_input(front) || !file_exists(step_input(front)))
        return false;
    job->device = !strcmp(front->tool, "cicc");
    bool keep = job->options.keep_includes;
    g_autoptr(GBytes) text =
        keep ? read_with_includes(job, step_input(front)) : file_read(step_input(front));
    g_autoptr(GPtrArray) own_folders = own_system_folders(job->command);
    unsigned options = (keep ? UNIT_KEEP_INCLUDES : 0) | (way & MARK_SYSTEM ? UNIT_MARK_SYSTEM : 0);
    set_unit(job, unit_from_preprocessed(text, MAIN_FILE, options, own_folders));
    g_ptr_array_set_size(job->recipe.includes, 0);
    strings_extend(job->recipe.includes, job->unit.includes);
    set_invocation(&job->recipe.build, job->toolchain.nvcc, true,
                   unit_flags(job, front, !(way & WIDE_FLAGS)), strings_from_shell(MAIN_FILE));
    derive_control(job);
    return true;
}
