#include "session/program.h"

#include "base/files.h"
#include "base/message.h"
#include "base/text.h"
#include "gpu/caller.h"
#include "gpu/on_host.h"
#include "gpu/ptx.h"
#include "runner/launches.h"
#include "session/faults.h"

#include <string.h>

static char *signature_of(const char *kernel)
{
    g_autoptr(GPtrArray) command = strings_of("c++filt", kernel, NULL);
    char *signature = process_ask(command, NULL, NULL);
    return signature ? g_strchomp(signature) : g_strdup(kernel);
}

static bool has_race(const struct showing *showing)
{
    g_autoptr(Scratch) folder = scratch_folder();
    g_autofree char *path = g_build_filename(folder, "kernel.ptx", NULL);
    file_write(folder, "kernel.ptx", showing->assembly, strlen(showing->assembly));
    g_autofree char *race =
        race_in_launch(showing->dispatch, &(struct device_code){ .assembly = path });
    return race != NULL;
}

static void append_to_source(struct bundle *bundle, const char *more)
{
    g_autofree char *device_code = bundle->texts->pdata[0];
    bundle->texts->pdata[0] =
        g_strconcat(device_code, g_str_has_suffix(device_code, "\n") ? "" : "\n", more, NULL);
    for (size_t none = NO_ORIGIN; (more = strchr(more, '\n')); more++)
        g_array_append_val(bundle->origins->pdata[0], none);
}

bool complete_program(const struct problem *problem, struct result *result)
{
    struct runner *runner = launches_new(problem, &result->settings, 0);
    g_auto(Showing) showing = runner ? launches_show(runner, result->text) : (struct showing){ 0 };
    runner_free(runner);
    if (!showing.dispatch || has_race(&showing))
        return false;
    g_autofree char *signature = signature_of(showing.dispatch->kernel);
    g_autofree char *caller = caller_of(showing.dispatch, signature, showing.difference);
    if (!caller)
        return false;
    append_to_source(result->bundle, caller);
    g_autofree char *standard = problem_compiler(problem)->standard(result->settings.flags);
    enum host_verdict verdict = run_on_host(strings_at(result->bundle->texts, 0), standard);
    result->has_run_on_host = verdict == HOST_AGREES;
    result->assembly = ptx_plain(showing.assembly);
    return verdict != HOST_OBJECTS;
}
