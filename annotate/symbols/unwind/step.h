/* step.h: goes from a function's registers to its caller's, by a rule and a copy of the stack.
 * Touches nothing but its arguments, so threads can share rules. */
#pragma once

#include "annotate/symbols/unwind/machine.h"
#include "parsers/base/span.h"

#include <elfutils/libdw.h>

/* Stands among the registers for the frame's address: the caller's stack pointer at the call. */
#define STEP_FRAME_ADDRESS MACHINE_REGISTERS

/* A value: a register plus an offset, or else the result of `operations`. */
struct step_source {
    const Dwarf_Op *operations;
    uint64_t offset;
    uint32_t operation_count;
    uint8_t base, target;
    uint16_t is_saved; /* The value is the address at which the target was saved. */
};

enum step_trait {
    STEP_IS_OUTERMOST = 1,
    STEP_IS_SIGNAL = 2, /* Its caller was interrupted, and made no call. */
    STEP_LOSES_STACK_POINTER = 4,
    STEP_MAY_SKIP = 8, /* It trusts a frame pointer that may be a caller's. */
};

/* It has no padding, and counts only up to its last source. */
struct step_rule {
    struct step_source frame_address;
    uint32_t kept; /* A bit for each register that the function has not changed. */
    uint16_t traits, count;
    struct step_source sources[MACHINE_REGISTERS];
};

struct step_state {
    const struct machine *machine;
    uint64_t registers[MACHINE_REGISTERS + 1];
    uint64_t known; /* A bit for each register. */
    uint64_t address;
    bool was_interrupted; /* Otherwise the address follows a call. */
    struct span stack;
    uint64_t stack_address, lowest_frame;
};

enum step_result {
    STEP_TAKEN,
    STEP_AT_END,
    STEP_OUT_OF_COPY,
    STEP_LOST,
};

/* Starts from the registers of a sample, a word for each bit of perf's mask. False if they lack the
 * program counter. The stack is borrowed. */
bool step_begin(struct step_state *state, const struct machine *machine, uint64_t mask,
                struct span registers, struct span stack);
/* The state means nothing afterwards, unless the step was taken. */
enum step_result step_to_caller(struct step_state *state, const struct step_rule *rule);
