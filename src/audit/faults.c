/* Notes the fault of a kernel. The driver tells of it in each call that waits for the GPU. */
#include "audit/audit.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each of these has at most six parameters, all of which are passed as pointers are. */
static const char *const waiting[] = {
    "cuCtxSynchronize", "cuStreamSynchronize", "cuEventSynchronize", "cuMemcpy",
    "cuMemcpyAsync",    "cuMemcpyDtoH",        "cuMemcpyDtoHAsync",  NULL,
};
typedef int waiting_function(void *, void *, void *, void *, void *, void *);

/* Of CUresult. Between the last two are a misaligned address, an illegal instruction and so on. A
 * failed assertion and a trap are left out: the program's own words tell those apart. */
enum { ILLEGAL_ADDRESS = 700, STACK_ERROR = 714, INVALID_PC = 718 };

/* A name has a function for each version and each kind of default stream. */
/* clang-format off */
#define SLOTS(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) \
    X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) X(29) X(30) X(31)
/* clang-format on */
enum { SLOT_COUNT = 32 };

static waiting_function *real[SLOT_COUNT];
static atomic_int slots_taken;
static int (*describe)(int, const char **);

static int note(int status)
{
    bool is_fault = status == ILLEGAL_ADDRESS || (status >= STACK_ERROR && status <= INVALID_PC);
    const char *words = NULL;
    FILE *file =
        is_fault && describe(status, &words) == 0 ? fopen(getenv(ENV_FAULT_FILE), "wxe") : NULL;
    if (file) {
        fputs(words, file);
        fclose(file);
    }
    return status;
}

#define DEFINE_WRAPPER(n)                                                                          \
    static int wrapper_##n(void *a, void *b, void *c, void *d, void *e, void *f)                   \
    {                                                                                              \
        return note(real[n](a, b, c, d, e, f));                                                    \
    }
#define NAME_WRAPPER(n) wrapper_##n,

SLOTS(DEFINE_WRAPPER)

static waiting_function *const wrappers[SLOT_COUNT] = { SLOTS(NAME_WRAPPER) };

static bool waits(const char *name)
{
    for (const char *const *known = waiting; *known; known++)
        if (strcmp(name, *known) == 0)
            return true;
    return false;
}

static void *replace(const char *name, void *function, bool per_thread)
{
    (void)per_thread;
    int slot = waits(name) ? slots_taken++ : SLOT_COUNT;
    if (slot >= SLOT_COUNT)
        return function;
    real[slot] = (waiting_function *)function;
    return (void *)wrappers[slot];
}

void watch_faults(const struct link_map *library)
{
    describe = library_symbol(library, "cuGetErrorString");
    driver_replace(library, replace);
}
