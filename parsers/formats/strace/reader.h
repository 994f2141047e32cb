/* reader.h: the output of strace -f -k -T, as the time that threads wait and the delay that this
 * causes. docs/waiting.md has the rules. */
#pragma once

#include "parsers/formats/reading.h"

bool strace_read(struct reading *reading);
