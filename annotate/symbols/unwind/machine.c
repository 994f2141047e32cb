#include "annotate/symbols/unwind/machine.h"

#include "parsers/base/memory.h"

#include <elf.h>
#include <string.h>

static const struct machine machines[] = {
    {
        .name = "x86_64",
        .elf_machine = EM_X86_64,
        .register_count = 17,
        .stack_pointer = 7,
        .frame_pointer = 6,
        .return_address = 16,
        .preserved = 0xf048, /* rbx, rbp, r12 to r15 */
        .address_mask = UINT64_MAX,
        .perf_numbers = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8},
        .perf_program_counter = 8,
    },
    {
        .name = "aarch64",
        .elf_machine = EM_AARCH64,
        .register_count = 32,
        .stack_pointer = 31,
        .frame_pointer = 29,
        .return_address = 30,
        .preserved = 0x3ff80000, /* x19 to x29 */
        .address_mask = (UINT64_C(1) << 48) - 1,
        .perf_numbers = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                         16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31},
        .perf_program_counter = 32,
    },
};

const struct machine *machine_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        if (strcmp(name, machines[i].name) == 0)
            return &machines[i];
    return NULL;
}
