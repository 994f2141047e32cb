/* probe.h: knows the output of strace, even where the program's own comes first. */
#pragma once

#include "parsers/formats/reading.h"

enum bid strace_probe(struct span start);
