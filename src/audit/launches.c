/* Logs and records kernel launches. */
#include "audit/audit.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_AREAS = 256,
    MOST_PARAMETER_BYTES = 32768,
    MOST_PARAMETERS = 4096,
};

/* Outside these, a number is not worth asking the driver about. */
#define LOWEST_ADDRESS ((uint64_t)1 << 32)
#define HIGHEST_ADDRESS ((uint64_t)1 << 48)

typedef int launch_function(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                            unsigned, void *, void **, void **);

/* The start of a CUlaunchConfig. */
struct shape {
    unsigned grid[3], block[3], shared;
};
typedef int extended_function(const struct shape *, void *, void **, void **);

static struct {
    launch_function *launch[2]; /* the second has a default stream for each thread */
    extended_function *extended[2];
    int (*synchronize)(void);
    int (*range)(uint64_t *, size_t *, uint64_t);
    int (*copy)(void *, uint64_t, size_t);
    int (*name[2])(const char **, void *); /* the first of a CUfunction, the second of a CUkernel */
    int (*parameter[2])(void *, size_t, size_t *, size_t *);
} driver;

struct area {
    uint64_t address;
    size_t size;
    unsigned char *bytes;
};

/* What a launch can reach. The first area is its parameters. */
struct reach {
    const char *kernel;
    struct area areas[MOST_AREAS];
    int count;
    size_t bytes;
    size_t offsets[MOST_PARAMETERS], sizes[MOST_PARAMETERS], parameters;
    bool whole;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct reach reach;
static long launches;

static int area_of(uint64_t address)
{
    for (int i = 1; i < reach.count; i++)
        if (address - reach.areas[i].address <= reach.areas[i].size)
            return i;
    return 0;
}

static void follow(uint64_t address)
{
    struct area area = { 0 };
    if (address < LOWEST_ADDRESS || address >= HIGHEST_ADDRESS)
        return;
    int known = area_of(address);
    bool is_inside = known && address - reach.areas[known].address < reach.areas[known].size;
    if (is_inside || driver.range(&area.address, &area.size, address) != 0)
        return;
    reach.bytes += area.size;
    reach.whole &= reach.count < MOST_AREAS && reach.bytes <= MOST_LAUNCH_BYTES;
    area.bytes = reach.whole ? malloc(area.size) : NULL;
    if (area.bytes)
        reach.areas[reach.count++] = area;
    reach.whole &= area.bytes && driver.copy(area.bytes, area.address, area.size) == 0;
}

static uint64_t word_at(const struct area *area, size_t offset)
{
    uint64_t word = 0;
    size_t left = area->size - offset;
    memcpy(&word, area->bytes + offset, left < sizeof word ? left : sizeof word);
    return word;
}

static void take_parameters(void *function, void **values)
{
    static unsigned char bytes[MOST_PARAMETER_BYTES];
    int kind = driver.name[0](&reach.kernel, function) != 0;
    if (kind == 1 && driver.name[1](&reach.kernel, function) != 0)
        reach.kernel = "?";
    memset(bytes, 0, sizeof bytes);
    reach.areas[0] = (struct area){ 0, 0, bytes };
    size_t i = 0;
    while (values && i < MOST_PARAMETERS &&
           driver.parameter[kind](function, i, &reach.offsets[i], &reach.sizes[i]) == 0) {
        memcpy(bytes + reach.offsets[i], values[i], reach.sizes[i]);
        reach.areas[0].size = reach.offsets[i] + reach.sizes[i];
        i++;
    }
    reach.parameters = i;
}

static void take_reach(void *function, void **values)
{
    for (int i = 1; i < reach.count; i++)
        free(reach.areas[i].bytes);
    reach.count = 1;
    reach.bytes = 0;
    reach.whole = driver.synchronize() == 0;
    take_parameters(function, values);
    for (int i = 0; i < reach.count; i++)
        for (size_t at = 0; reach.whole && at + sizeof(uint64_t) <= reach.areas[i].size;
             at += sizeof(uint64_t))
            follow(word_at(&reach.areas[i], at));
}

/* An address that is both the end of one area and the start of another is the start. */
static int target_of(uint64_t word)
{
    for (int i = 1; i < reach.count; i++)
        if (word == reach.areas[i].address)
            return i;
    return word < LOWEST_ADDRESS ? 0 : area_of(word);
}

/* Addresses differ from run to run. */
static uint64_t hash_of_reach(void)
{
    uint64_t hash = 0;
    for (int i = 1; i < reach.count; i++) {
        for (size_t at = 0; at < reach.areas[i].size; at += sizeof hash) {
            uint64_t word = word_at(&reach.areas[i], at);
            hash = (hash ^ (word - reach.areas[target_of(word)].address)) * 0x9e3779b97f4a7c15U;
            hash ^= hash >> 29;
        }
    }
    return hash;
}

static void write_pointers(FILE *file)
{
    const char *comma = "";
    for (int i = 0; i < reach.count; i++) {
        for (size_t at = 0; at + sizeof(uint64_t) <= reach.areas[i].size; at += sizeof(uint64_t)) {
            uint64_t word = word_at(&reach.areas[i], at);
            int target = target_of(word);
            if (!target)
                continue;
            fprintf(file, "%s[%d,%zu,%d,%" PRIu64 "]", comma, i, at, target,
                    word - reach.areas[target].address);
            comma = ",";
        }
    }
}

static void write_dispatch(FILE *file, const struct shape *shape)
{
    fprintf(file,
            "{\"kernel\":\"%s\",\"grid\":[%u,%u,%u],\"block\":[%u,%u,%u],\"shared\":%u,"
            "\"parameters\":[",
            reach.kernel, shape->grid[0], shape->grid[1], shape->grid[2], shape->block[0],
            shape->block[1], shape->block[2], shape->shared);
    for (size_t i = 0; i < reach.parameters; i++)
        fprintf(file, "%s[%zu,%zu]", i ? "," : "", reach.offsets[i], reach.sizes[i]);
    fputs("],\"pointers\":[", file);
    write_pointers(file);
    fputs("],\"areas\":[", file);
    for (int i = 0; i < reach.count; i++) {
        fputs(i ? ",\"" : "\"", file);
        for (size_t at = 0; at < reach.areas[i].size; at++) {
            putc_unlocked("0123456789abcdef"[reach.areas[i].bytes[at] >> 4], file);
            putc_unlocked("0123456789abcdef"[reach.areas[i].bytes[at] & 15], file);
        }
        fputc('"', file);
    }
    fputs("]}\n", file);
}

static void before_launch(const struct shape *shape, void *function, void **values)
{
    const char *wanted = getenv(ENV_LAUNCH_NUMBER);
    pthread_mutex_lock(&lock);
    if (!wanted || strtol(wanted, NULL, 10) != launches++)
        return;
    take_reach(function, values);
    FILE *file = reach.whole ? fopen(getenv(ENV_LAUNCH_LOG), "we") : NULL;
    if (file) {
        write_dispatch(file, shape);
        fclose(file);
    }
    _exit(0);
}

static int after_launch(const struct shape *shape, void *function, void **values, int status)
{
    FILE *file = getenv(ENV_LAUNCH_NUMBER) ? NULL : fopen(getenv(ENV_LAUNCH_LOG), "ae");
    if (file) {
        uint64_t threads = 1;
        for (int i = 0; i < 3; i++)
            threads *= (uint64_t)shape->grid[i] * shape->block[i];
        take_reach(function, values);
        fprintf(file, "%s %" PRIu64 " %" PRIx64 "\n", reach.kernel, threads,
                reach.whole ? hash_of_reach() : 0);
        fclose(file);
    }
    pthread_mutex_unlock(&lock);
    return status;
}

#define WRAPPERS(n)                                                                                \
    static int launch_##n(void *function, unsigned gx, unsigned gy, unsigned gz, unsigned bx,      \
                          unsigned by, unsigned bz, unsigned shared, void *stream, void **values,  \
                          void **extra)                                                            \
    {                                                                                              \
        struct shape shape = { { gx, gy, gz }, { bx, by, bz }, shared };                           \
        before_launch(&shape, function, values);                                                   \
        return after_launch(                                                                       \
            &shape, function, values,                                                              \
            driver.launch[n](function, gx, gy, gz, bx, by, bz, shared, stream, values, extra));    \
    }                                                                                              \
    static int extended_##n(const struct shape *shape, void *function, void **values,              \
                            void **extra)                                                          \
    {                                                                                              \
        before_launch(shape, function, values);                                                    \
        return after_launch(shape, function, values,                                               \
                            driver.extended[n](shape, function, values, extra));                   \
    }

WRAPPERS(0)
WRAPPERS(1)

static void *replace(const char *name, void *function, bool per_thread)
{
    if (strcmp(name, "cuLaunchKernel") == 0) {
        driver.launch[per_thread] = (launch_function *)function;
        return per_thread ? (void *)launch_1 : (void *)launch_0;
    }
    if (strcmp(name, "cuLaunchKernelEx") == 0) {
        driver.extended[per_thread] = (extended_function *)function;
        return per_thread ? (void *)extended_1 : (void *)extended_0;
    }
    return function;
}

/* A driver before 12.4 cannot tell a kernel's parameters. */
void watch_launches(const struct link_map *library)
{
    driver.synchronize = library_symbol(library, "cuCtxSynchronize");
    driver.range = library_symbol(library, "cuMemGetAddressRange_v2");
    driver.copy = library_symbol(library, "cuMemcpyDtoH_v2");
    driver.name[0] = library_symbol(library, "cuFuncGetName");
    driver.name[1] = library_symbol(library, "cuKernelGetName");
    driver.parameter[0] = library_symbol(library, "cuFuncGetParamInfo");
    driver.parameter[1] = library_symbol(library, "cuKernelGetParamInfo");
    if (driver.parameter[1])
        driver_replace(library, replace);
}
