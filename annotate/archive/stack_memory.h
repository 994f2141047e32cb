/* stack_memory.h: knows a perf.data whose samples hold copies of the program's stack, and with them
 * its environment and whatever else lay there. */
#pragma once

#include "parsers/input/lines.h"

/* Consumes the start of the input. A perf.data that cannot be made out is taken to hold some. */
bool stack_memory_is_in(struct input *input);
