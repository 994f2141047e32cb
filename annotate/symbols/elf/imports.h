/* imports.h: the functions of other objects that a binary calls through its PLT. */
#pragma once

#include "annotate/symbols/elf/binary.h"

/* All zeroes is an empty table. */
struct imports {
    ARRAY(struct import) list;
    struct index by_slot;
};

/* The names last as long as the binary. */
void imports_read(struct imports *imports, const struct binary *binary);
void imports_free(struct imports *imports);

/* Whether the address is in the PLT, and if so where its stub starts. */
bool imports_find_stub(const struct binary *binary, uint64_t address, uint64_t *stub);
/* The symbol that the x86-64 or AArch64 stub at the address jumps to, or NULL. */
const char *imports_stub_name(const struct imports *imports, const struct binary *binary,
                              uint64_t address);
