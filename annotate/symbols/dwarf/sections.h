/* sections.h: puts a binary's debug sections into a form that libdw can read. Only the copy in
 * memory changes. */
#pragma once

#include "annotate/symbols/elf/binary.h"

/* Also opens the file that dwz shares. Sets `debug_fault` if something is amiss. It touches nothing
 * but that binary, and a second call does nothing. */
void sections_prepare(struct binary *binary);
