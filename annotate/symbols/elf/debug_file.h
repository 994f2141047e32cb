/* debug_file.h: finds debug information that is kept outside a binary. Looks only on disk. */
#pragma once

#include "annotate/symbols/elf/file.h"
#include "parsers/base/array.h"

/* The debug file of `binary`, known by build id or by the checksum in its debug link. `offered`
 * are paths to try first. The caller closes `found`, which is empty if the result is false. */
bool debug_file_find(const struct elf_file *binary, const struct string_list *offered,
                     struct elf_file *found, struct arena *arena);

/* Opens the file into which dwz moved what `file` shares with other programs, if there is one. If
 * that is missing or of another build, `found` stays empty and the result is its path; else NULL.
 */
const char *debug_file_find_shared(const struct elf_file *file, struct elf_file *found,
                                   struct arena *arena);
