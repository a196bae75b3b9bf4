#include "cli/cli.h"

#include "base/strays.h"

#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
} subcommands[] = {
    { "log", run_log },
    { "show", run_show },
    { "export", run_export },
    { "resume", run_resume },
    { "patch", run_patch },
    { "triage", run_triage },
    { "triage-task", run_triage_task },
};

int main(int argc, char **argv)
{
    if (argc > 1 &&
        strcmp(argv[1], "capture") == 0) /* before anything that the compiler would inherit */
        return run_capture(argc - 1, argv + 1);
    /* A file that took the place of a closed standard stream would be written to as one. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
    watch_for_strays();
    setlocale(LC_CTYPE, "");
    g_set_prgname("cureduce");
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    /* Each worker and snapshot holds a few descriptors. */
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = MAX(files.rlim_cur, MIN(files.rlim_max, 8192));
    setrlimit(RLIMIT_NOFILE, &files);
    for (size_t i = 0; argc > 1 && i < G_N_ELEMENTS(subcommands); i++)
        if (strcmp(argv[1], subcommands[i].name) == 0)
            return subcommands[i].run(argc - 1, argv + 1);
    return run_reduce(argc, argv);
}
