/* disassembler.h: the text of instructions, where the build has Capstone. */
#pragma once

#include "annotate/symbols/elf/binary.h"
#include "parsers/model/profile.h"

struct disassembler;

/* Borrows the binary. NULL without Capstone, or for a machine other than x86 and ARM. */
struct disassembler *disassembler_open(struct binary *binary);
void disassembler_close(struct disassembler *disassembler); /* Accepts NULL. */

/* The size of the instruction at the address, or 0 if there is none. */
size_t disassembler_size(struct disassembler *disassembler, uint64_t address);
/* Adds that instruction to the profile, if there is one. */
void disassembler_add(struct disassembler *disassembler, struct profile *profile, uint32_t object,
                      uint64_t address);
