/* call_sites.h: recognises call instructions from their return address, without a disassembler. */
#pragma once

#include "annotate/symbols/elf/binary.h"

enum call_kind {
    CALL_UNKNOWABLE, /* The machine is not x86 or AArch64, or the code is not in the file. */
    CALL_NONE,
    CALL_DIRECT,
    CALL_INDIRECT,
};

struct call_site {
    enum call_kind kind;
    uint64_t target; /* Where it goes, or the address of a pointer to that; or 0. */
};

/* On x86, other bytes can look like a call by chance, but no call is missed. */
struct call_site call_site_ending_at(const struct binary *binary, uint64_t address);
