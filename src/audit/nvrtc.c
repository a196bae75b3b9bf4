/* Saves what a program gives NVRTC before each compile, since a crash leaves no time afterwards. */
#include "audit/audit.h"

#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { COMPILATION_ERROR = 6, INTERNAL_ERROR = 11 }; /* of nvrtcResult */

static struct {
    char path[PATH_MAX];
    int (*create)(void **, const char *, const char *, int, const char *const *,
                  const char *const *);
    int (*add_name)(void *, const char *);
    int (*compile)(void *, int, const char *const *);
    int (*destroy)(void **);
    int (*log_size)(void *, size_t *);
    int (*log)(void *, char *);
} nvrtc;

/* A program's folder is hidden but while it is compiled. */
static void folder_of(char path[PATH_MAX], const void *program, bool is_hidden)
{
    snprintf(path, PATH_MAX, "%s/%s%d-%p", getenv(ENV_NVRTC_FOLDER), is_hidden ? "." : "", getpid(),
             program);
}

static FILE *open_in(const void *program, const char *folder, const char *name, const char *mode)
{
    char path[2 * PATH_MAX];
    folder_of(path, program, true);
    size_t length = strlen(path);
    snprintf(path + length, sizeof path - length, "/%s/%s", folder, name);
    for (char *slash = path + length; slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    return fopen(path, mode);
}

/* A name that leads elsewhere is left out: such a header may be on the disk anyway. */
static void save_file(const void *program, const char *name, const char *text)
{
    FILE *file = name && text && *name != '/' && !strstr(name, "..")
                     ? open_in(program, CAUGHT_FILES, name, "we")
                     : NULL;
    if (file) {
        fputs(text, file);
        fclose(file);
    }
}

static void save_word(const void *program, const char *option, const char *word)
{
    FILE *file = open_in(program, ".", CAUGHT_WORDS, "ae");
    if (file) {
        fprintf(file, "%s%s%c", option, word, '\0');
        fclose(file);
    }
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void forget(const void *program)
{
    char path[PATH_MAX];
    folder_of(path, program, true);
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static int create(void **program, const char *source, const char *name, int count,
                  const char *const *headers, const char *const *names)
{
    int result = nvrtc.create(program, source, name, count, headers, names);
    if (result != 0)
        return result;
    const char *base = name && strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
    const char *own = base && *base && !strstr(base, "..") ? base : "kernel.cu";
    char here[PATH_MAX];
    forget(*program);
    for (int i = 0; i < count; i++)
        save_file(*program, names[i], headers[i]);
    save_file(*program, own, source);
    save_word(*program, "", nvrtc.path);
    save_word(*program, "", getcwd(here, sizeof here) ? here : "/");
    save_word(*program, "", own);
    return result;
}

static int add_name(void *program, const char *expression)
{
    if (program && expression)
        save_word(program, "--name-expression=", expression);
    return nvrtc.add_name(program, expression);
}

static bool has_internal_error(void *program)
{
    size_t size = 0;
    char *log = nvrtc.log_size(program, &size) == 0 ? calloc(size + 1, 1) : NULL;
    bool has = log && nvrtc.log(program, log) == 0 &&
               (strcasestr(log, "internal error") || strcasestr(log, "internal compiler error") ||
                strstr(log, "Compilation aborted"));
    free(log);
    return has;
}

/* The timer is the kernel's own, since an older C library has it in another file. */
static int compile_in_time(void *program, int count, const char *const *options)
{
    const char *seconds = getenv(ENV_NVRTC_SECONDS);
    struct sigevent ending = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL };
    int timer;
    if (!seconds || syscall(SYS_timer_create, CLOCK_MONOTONIC, &ending, &timer) != 0)
        return nvrtc.compile(program, count, options);
    struct itimerspec limit = { .it_value.tv_sec = strtol(seconds, NULL, 10) };
    syscall(SYS_timer_settime, timer, 0, &limit, NULL);
    int result = nvrtc.compile(program, count, options);
    syscall(SYS_timer_delete, timer);
    return result;
}

static int compile(void *program, int count, const char *const *options)
{
    static unsigned long compiles;
    char hidden[PATH_MAX], shown[PATH_MAX + 32];
    for (int i = 0; options && i < count; i++)
        save_word(program, "", options[i]);
    folder_of(hidden, program, true);
    folder_of(shown, program, false);
    snprintf(shown + strlen(shown), 32, "-%lu", __atomic_add_fetch(&compiles, 1, __ATOMIC_RELAXED));
    rename(hidden, shown);
    int result = compile_in_time(program, count, options);
    if (result != INTERNAL_ERROR && (result != COMPILATION_ERROR || !has_internal_error(program)))
        rename(shown, hidden);
    return result;
}

static int destroy(void **program)
{
    if (program)
        forget(*program);
    return nvrtc.destroy(program);
}

/* Of several releases in one program, the first is watched. */
void watch_nvrtc(const struct link_map *library)
{
    if (!library_symbol(library, "nvrtcCompileProgram"))
        return;
    char path[PATH_MAX];
    if (!realpath(library->l_name, path) || (*nvrtc.path && strcmp(path, nvrtc.path) != 0))
        return;
    memcpy(nvrtc.path, path, sizeof path);
    nvrtc.log_size = library_symbol(library, "nvrtcGetProgramLogSize");
    nvrtc.log = library_symbol(library, "nvrtcGetProgramLog");
    nvrtc.create = library_redirect(library, "nvrtcCreateProgram", (void *)create);
    nvrtc.add_name = library_redirect(library, "nvrtcAddNameExpression", (void *)add_name);
    nvrtc.compile = library_redirect(library, "nvrtcCompileProgram", (void *)compile);
    nvrtc.destroy = library_redirect(library, "nvrtcDestroyProgram", (void *)destroy);
}
