#pragma once

#include <glib.h>

/* Adds to `hashes` one for each section of machine code in a 64-bit ELF file, and none for any
 * other file. Thread-safe. */
void elf_hash_code(const char *path, GPtrArray *hashes);
