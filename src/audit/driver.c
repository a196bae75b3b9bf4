/* The CUDA runtime is linked statically, but it gets every function of the driver from
 * cuGetProcAddress. */
#include "audit/audit.h"

#include <stdint.h>
#include <string.h>

enum {
    PER_THREAD_STREAM = 2,    /* a flag */
    FIRST_WITH_FOUND = 12000, /* the version from which the function has its last parameter */
};

typedef int get_function(const char *, void **, int, uint64_t, void *);

static get_function *real_get;
static void *(*replacement)(const char *name, void *function, bool per_thread);

static int get(const char *name, void **function, int version, uint64_t flags, void *found)
{
    int status = real_get(name, function, version, flags, found);
    if (status != 0 || !*function)
        return status;
    if (strcmp(name, "cuGetProcAddress") == 0 && version >= FIRST_WITH_FOUND)
        *function = (void *)get;
    else
        *function = replacement(name, *function, flags == PER_THREAD_STREAM);
    return status;
}

void driver_replace(const struct link_map *library,
                    void *(*replace)(const char *name, void *function, bool per_thread))
{
    replacement = replace;
    real_get = (get_function *)library_redirect(library, "cuGetProcAddress_v2", (void *)get);
}
