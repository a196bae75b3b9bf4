#include "compiler/nvcc/toolchain.h"

#include "base/files.h"
#include "base/message.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* LD_PRELOAD cannot hold a space or a colon, so the library is named by an open descriptor. */
static void *open_preload(void *unused)
{
    (void)unused;
    g_autofree char *path = companion_path("cureduce-preload.so");
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        die("cannot open %s: %s", path, strerror(errno));
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), descriptor);
}

char **watched_environment(char **environment, const char *folder, int spin_ms)
{
    static GOnce preload = G_ONCE_INIT;
    g_autofree char *period = g_strdup_printf("%d", spin_ms);
    char **watched = g_environ_setenv(g_strdupv(environment), "LD_PRELOAD",
                                      g_once(&preload, open_preload, NULL), TRUE);
    watched = g_environ_setenv(watched, "TMPDIR", folder, TRUE);
    return spin_ms ? g_environ_setenv(watched, ENV_SPIN, period, TRUE) : watched;
}

static GPtrArray *nvcc_command(const struct toolchain *toolchain, const char *option,
                               const GPtrArray *arguments)
{
    GPtrArray *command = strings_new();
    strings_add(command, toolchain->nvcc);
    strings_add(command, option);
    if (arguments)
        strings_extend(command, arguments);
    return command;
}

struct outcome *toolchain_run(const struct toolchain *toolchain, const GPtrArray *arguments,
                              const char *directory, const struct patience *patience,
                              struct pipeline **pipeline)
{
    g_autofree char *temporary = scratch_folder();
    g_auto(GStrv) environment =
        watched_environment(toolchain->environment, temporary, WHOLE_RUN_SPIN_MS);
    g_autoptr(GPtrArray) command = nvcc_command(toolchain, "-v", arguments);
    struct run run =
        process_run(&(struct launch){ command, environment, directory, toolchain->memory, 0 },
                    patience ? patience : &(struct patience){ .seconds = toolchain->timeout });
    struct outcome *failure = outcome_read(&run, NULL);
    if (pipeline)
        *pipeline = pipeline_parse(run.output->str);
    run_release(&run);
    folder_remove(temporary);
    return failure;
}

struct pipeline *toolchain_plan(const struct toolchain *toolchain, const GPtrArray *arguments,
                                const char *directory)
{
    g_autoptr(GPtrArray) command = nvcc_command(toolchain, "-dryrun", arguments);
    g_autofree char *output = process_ask(command, toolchain->environment, directory);
    return output ? pipeline_parse(output) : NULL;
}

char *toolchain_program(const struct toolchain *toolchain, const char *name)
{
    g_autoptr(GPtrArray) arguments = strings_from_shell("-c any.cu");
    g_autoptr(Pipeline) plan = toolchain_plan(toolchain, arguments, NULL);
    g_auto(GStrv) environment =
        plan ? pipeline_environment(plan, g_strdupv(toolchain->environment)) : NULL;
    return plan ? process_find(name, environment, NULL) : NULL;
}

char *toolchain_version(const struct toolchain *toolchain)
{
    g_autoptr(GPtrArray) command = nvcc_command(toolchain, "--version", NULL);
    g_autofree char *output = process_ask(command, toolchain->environment, NULL);
    return output ? text_capture(output, "Cuda compilation tools.*V([\\d.]+)") : NULL;
}

char *toolchain_host_version(const struct toolchain *toolchain, const struct pipeline *pipeline)
{
    const struct step *host = pipeline_back_to(pipeline, pipeline_last(pipeline), TOOL_HOST);
    g_autoptr(GPtrArray) command = strings_new();
    strings_add(command, host ? strings_at(host->arguments, 0) : "gcc");
    strings_add(command, "--version");
    g_autofree char *output = process_ask(command, toolchain->environment, NULL);
    char *line = output ? text_capture(output, "(.+)") : NULL;
    return line ? line : g_strdup("unknown");
}
