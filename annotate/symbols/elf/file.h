/* file.h: one open ELF file: a program, a library, or the debug information split off one. */
#pragma once

#include "parsers/base/arena.h"

#include <gelf.h>

struct elf_file {
    const char *path;
    Elf *elf; /* NULL if the record is empty. */
    GElf_Ehdr header;
    struct span bytes;    /* The whole file. */
    const char *build_id; /* Lower-case hexadecimal, or "". */
    int64_t modified_at;
    uint64_t device, inode;
    bool holds_fd; /* libdw seeks split DWARF beside the file that its descriptor leads to. */
    int fd;
};

/* Opens only regular files, as a profile can name any path. Text goes into the arena.
 * Returns NULL, or why it failed; the record is then empty. */
const char *elf_file_open(struct elf_file *file, const char *path, struct arena *arena);
void elf_file_close(struct elf_file *file); /* Accepts an empty record. */

/* Gives back the memory of all that has been read. Pointers stay good, as it is then read again.
 * Any thread may call it. Accepts an empty record. */
void elf_file_release(const struct elf_file *file);

/* "" for a section without a name or without content. */
const char *elf_file_section_name(const struct elf_file *file, Elf_Scn *section);
/* The section of that name, such as "debug_line", after any prefix (".", ".z"); or NULL. */
Elf_Scn *elf_file_section(const struct elf_file *file, const char *name);
/* Empty for NULL. A compressed section's are packed until libdw has been given the file. */
struct span elf_section_bytes(Elf_Scn *section);

static inline bool elf_file_has_lines(const struct elf_file *file)
{
    return elf_file_section(file, "debug_line") != NULL;
}

/* Older releases of perf pad a short id with zeroes, and all cut a long one to 20 bytes. */
bool elf_build_ids_agree(const char *a, const char *b);
