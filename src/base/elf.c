#include "base/elf.h"

#include <elf.h>
#include <stdbool.h>
#include <string.h>

static bool fits(size_t offset, size_t length, size_t size)
{
    return offset <= size && length <= size - offset;
}

void elf_hash_code(const char *path, GPtrArray *hashes)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    Elf64_Ehdr header;
    if (size < sizeof header)
        return;
    const guchar *bytes = (const guchar *)g_mapped_file_get_contents(file);
    memcpy(&header, bytes, sizeof header);
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        !fits(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr), size))
        return;
    for (size_t i = 0; i < header.e_shnum; i++) {
        Elf64_Shdr section;
        memcpy(&section, bytes + header.e_shoff + i * sizeof section, sizeof section);
        if ((section.sh_flags & SHF_EXECINSTR) && section.sh_size > 0 &&
            fits(section.sh_offset, section.sh_size, size))
            g_ptr_array_add(hashes, g_compute_checksum_for_data(G_CHECKSUM_SHA256,
                                                                bytes + section.sh_offset,
                                                                section.sh_size));
    }
}
