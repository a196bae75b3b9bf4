/* ptxas ends several bugs with one message and one stack. If more than one kernel fails like that,
 * only its name tells the one that fails first from the others. So a flag holds ptxas to that
 * kernel until the others are gone.
 */
#include "job/work.h"

#include "base/files.h"
#include "base/message.h"
#include "base/text.h"
#include "predicate/predicate.h"

#define ENTRY_OPTION "--entry="

struct ptxas {
    const struct step *step;
    struct launch launch;
};

/* Whether ptxas fails as wanted on the kernels from `first` to before `end` alone. */
static bool any_fails(const struct job *job, const struct ptxas *ptxas, const GPtrArray *kernels,
                      guint first, guint end)
{
    /* The names can be too long for a command line. */
    g_autoptr(GString) option = g_string_new(ENTRY_OPTION);
    for (guint i = first; i < end; i++)
        g_string_append_printf(option, "%s%s", i > first ? "," : "", strings_at(kernels, i));
    g_autofree char *folder = scratch_folder();
    file_write(folder, "kernels", option->str, option->len);
    struct launch launch = ptxas->launch;
    g_autoptr(GPtrArray) arguments = strings_copy(ptxas->step->arguments);
    strings_addf(arguments, "--options-file=%s/kernels", folder);
    launch.arguments = arguments;
    struct run run = process_run(&launch, &(struct patience){ .seconds = job->toolchain.timeout });
    g_autoptr(Outcome) failure = outcome_read(&run, "ptxas");
    run_release(&run);
    return predicate_holds(&(struct predicate[]){ predicate_for(job->wanted, 1, 1) }[0], failure);
}

/* ptxas takes the kernels from the last to the first (seen from 12.0 to 13.2). */
static char *first_of_several(const struct job *job, const struct ptxas *ptxas)
{
    g_autofree char *path = path_absolute(step_input(ptxas->step), ptxas->launch.directory);
    g_autoptr(GBytes) ptx = file_read(path);
    g_autofree char *names = text_capture_all(bytes_text(ptx), "(?<!\\S)\\.entry\\s+([\\w$]+)");
    g_autoptr(GPtrArray) kernels = strings_from_shell(names);
    guint last = 0;
    for (guint end = kernels->len; end - last > 1;) {
        guint middle = (last + end) / 2;
        *(any_fails(job, ptxas, kernels, middle, end) ? &last : &end) = middle;
    }
    return last > 0 && any_fails(job, ptxas, kernels, 0, last) ? g_strdup(strings_at(kernels, last))
                                                               : NULL;
}

void find_first_kernel(struct job *job)
{
    if (strcmp(job->wanted->tool, "ptxas") != 0 || job->wanted->kind != OUTCOME_INTERNAL ||
        outcome_is_telling(job->wanted))
        return;
    g_autofree char *folder = scratch_folder();
    g_autoptr(Pipeline) direct = NULL;
    if (!job->pipeline) {
        g_autoptr(Bundle) bundle = bundle_make(job->unit.text, FORM_BARE, NULL, false);
        g_autoptr(GPtrArray) arguments = invocation_arguments(&job->recipe.build, bundle);
        bundle_write(bundle, folder);
        direct = pipeline_of_one(job->recipe.build.program, arguments);
    }
    const struct pipeline *pipeline = direct ? direct : job->pipeline;
    g_auto(GStrv) environment =
        pipeline_environment(pipeline, watched_environment(job->toolchain.environment, folder, 0));
    struct ptxas ptxas = { pipeline_last(pipeline),
                           { NULL, environment, direct ? folder : job->command->directory,
                             job->toolchain.memory, 0 } };
    job->kernel = first_of_several(job, &ptxas);
    /* These names hold a hash of the source, which every edit changes. */
    if (job->kernel && pipeline_back_to(pipeline, ptxas.step, "cicc") &&
        text_matches(job->kernel, "_GLOBAL__N|_INTERNAL_|__nv_static")) {
        say("several kernels fail alike, and the first has no stable name: the result may show one "
            "of the others");
        g_clear_pointer(&job->kernel, g_free);
    }
}

void hold_to_kernel(struct job *job)
{
    if (job->kernel && !held_kernel_flag(job))
        strings_addf(job->recipe.build.flags, "%s" ENTRY_OPTION "%s",
                     job->recipe.build.is_nvcc ? "-Xptxas=" : "", job->kernel);
}

const char *held_kernel_flag(const struct job *job)
{
    const GPtrArray *flags = job->recipe.build.flags;
    const char *last = flags->len ? strings_at(flags, flags->len - 1) : "";
    return text_matches(last, "\\A(-Xptxas=)?" ENTRY_OPTION) ? last : NULL;
}
