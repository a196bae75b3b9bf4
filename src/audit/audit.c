#include "audit/audit.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as numbers */

/* On some machines the dynamic section is left as it is in the file. */
static char *dynamic_entry(const struct link_map *library, long tag)
{
    for (const ElfW(Dyn) *entry = library->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return (char *)(entry->d_un.d_ptr +
                            (entry->d_un.d_ptr < library->l_addr ? library->l_addr : 0));
    return NULL;
}

/* A hash table lists the symbols that are defined. The last chain ends at the last of them. */
static size_t symbol_count(const struct link_map *library)
{
    const uint32_t *old = (uint32_t *)dynamic_entry(library, DT_HASH);
    const uint32_t *table = (uint32_t *)dynamic_entry(library, DT_GNU_HASH);
    if (old || !table)
        return old ? old[1] : 0;
    uint32_t bucket_count = table[0], first = table[1], last = 0;
    const uint32_t *buckets = table + 4 + table[2] * (sizeof(ElfW(Addr)) / sizeof *table);
    for (uint32_t i = 0; i < bucket_count; i++)
        last = buckets[i] > last ? buckets[i] : last;
    while (last >= first && !(buckets[bucket_count + last - first] & 1))
        last++;
    return (size_t)last + 1;
}

static ElfW(Sym) * find_symbol(const struct link_map *library, const char *name)
{
    ElfW(Sym) *symbols = (ElfW(Sym) *)dynamic_entry(library, DT_SYMTAB);
    const char *names = dynamic_entry(library, DT_STRTAB);
    for (size_t i = symbol_count(library); i-- > 0;)
        if (symbols[i].st_shndx != SHN_UNDEF && strcmp(names + symbols[i].st_name, name) == 0)
            return &symbols[i];
    return NULL;
}

void *library_symbol(const struct link_map *library, const char *name)
{
    const ElfW(Sym) *symbol = find_symbol(library, name);
    return symbol ? (void *)(library->l_addr + symbol->st_value) : NULL;
}

/* The table may share its page with code. */
void *library_redirect(const struct link_map *library, const char *name, void *wrapper)
{
    ElfW(Sym) *symbol = find_symbol(library, name);
    if (!symbol)
        return NULL;
    void *real = library_symbol(library, name);
    uintptr_t size = (uintptr_t)sysconf(_SC_PAGESIZE);
    void *page = (void *)((uintptr_t)&symbol->st_value & ~(size - 1));
    if (mprotect(page, size, PROT_READ | PROT_WRITE | PROT_EXEC) == 0)
        symbol->st_value = (uintptr_t)wrapper - library->l_addr;
    return real;
}

/* NOLINTEND(performance-no-int-to-ptr) */

EXPORT unsigned int la_version(unsigned int version)
{
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the dynamic linker's signature */
EXPORT unsigned int la_objopen(struct link_map *library, Lmid_t namespace, uintptr_t *cookie)
{
    (void)namespace, (void)cookie;
    if (strstr(library->l_name, "/libcuda.so") && getenv(ENV_LAUNCH_LOG))
        watch_launches(library);
    else if (strstr(library->l_name, "/libcuda.so") && getenv(ENV_FAULT_FILE))
        watch_faults(library);
    if (strstr(library->l_name, "/libnvrtc") && getenv(ENV_NVRTC_FOLDER))
        watch_nvrtc(library);
    return 0;
}
