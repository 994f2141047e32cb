/* machine.h: the registers of the machines whose stacks can be unwound, by DWARF's numbers. */
#pragma once

#include <stdint.h>

enum {
    MACHINE_REGISTERS = 32
};

struct machine {
    const char *name; /* As uname gives it. */
    unsigned elf_machine;
    unsigned register_count;
    uint8_t stack_pointer, frame_pointer, return_address;
    uint32_t preserved;    /* A bit for each register that a function keeps for its caller. */
    uint64_t address_mask; /* Leaves out the signature that a return address may carry. */
    uint8_t perf_numbers[MACHINE_REGISTERS], perf_program_counter;
};

/* NULL for any other machine. */
const struct machine *machine_named(const char *name);
