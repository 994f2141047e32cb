/* rules.h: works out how to get from an address to its caller, from the binary's call-frame
 * information. Set `machine`, and leave the rest zero. For one thread at a time. */
#pragma once

#include "annotate/symbols/elf/binary.h"
#include "annotate/symbols/unwind/step.h"

struct rules {
    const struct machine *machine;
    ARRAY(struct frame_tables) tables;
    ARRAY(const struct step_rule *) known; /* Few differ, so they are shared. */
    struct index table_index, known_index;
    struct arena arena;
};

/* Rules last until they are freed, which must be before the binaries are closed. */

/* For a linked address, which in a caller lies within the call. NULL if the binary is for another
 * machine, or if `is_caller` and no function could return to the next address. */
const struct step_rule *rules_at(struct rules *rules, struct binary *binary, uint64_t address,
                                 bool is_caller);
/* For the code of JIT compilers, which keep frame pointers for profilers. */
const struct step_rule *rules_for_generated_code(struct rules *rules);

void rules_free(struct rules *rules);
