/* The compiler launcher. Nothing here may change what the build sees, or fail it. */
#include "triage/triage.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const int passed_on[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };

static volatile sig_atomic_t child, signalled;

static void pass_on(int number)
{
    signalled = number;
    if (child > 0)
        kill(child, number);
}

/* Those that the build ignores stay ignored. */
static void handle_signals(void (*handler)(int))
{
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++)
        if (signal(passed_on[i], handler) == SIG_IGN)
            signal(passed_on[i], SIG_IGN);
}

/* Returns its wait status, or -1 if there could be no child. */
static int run_child(char **command, bool silently)
{
    /* A signal waits until there is a child to pass it to, and one that does not catch it. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    pid_t id = fork();
    if (id == 0) {
        handle_signals(SIG_DFL);
        sigprocmask(SIG_SETMASK, &before, NULL);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (int descriptor = 0; silently && descriptor <= STDERR_FILENO; descriptor++)
            dup2(open("/dev/null", O_RDWR | O_CLOEXEC), descriptor);
        execvp(command[0], command);
        fprintf(stderr, "cureduce: cannot run %s: %s\n", command[0], strerror(errno));
        _exit(errno == ENOENT ? 127 : 126);
    }
    child = id;
    sigprocmask(SIG_SETMASK, &before, NULL);
    int status = -1;
    while (id > 0 && waitpid(id, &status, 0) < 0 && errno == EINTR)
        continue;
    child = 0;
    return status;
}

/* The output went straight to the build, so the command is run once more to see how it fails. The
 * job gets its name only when it is whole. */
static void save_job(const char *folder, char **command)
{
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *partial = g_strdup_printf("%s/.%s", folder, unique);
    g_autofree char *whole = g_strdup_printf("%s/%.13s.cureduce.db", folder, unique);
    g_autoptr(GPtrArray) check = strings_from_shell("/proc/self/exe --check --jobs=1");
    strings_addf(check, "--db=%s", partial);
    strings_add(check, "--");
    for (char **word = command; *word; word++)
        strings_add(check, *word);
    g_ptr_array_add(check, NULL);
    g_mkdir_with_parents(folder, 0700);
    if (run_child((char **)check->pdata, true) != 0 || rename(partial, whole) != 0)
        remove(partial);
}

int capture_run(const char *folder, char **command)
{
    handle_signals(pass_on);
    int status = run_child(command, false);
    if (status < 0) {
        execvp(command[0], command);
        return 127;
    }
    if (status != 0 && !signalled && WIFEXITED(status))
        save_job(folder, command);
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}
