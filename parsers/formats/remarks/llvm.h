/* llvm.h: reads LLVM's optimisation records in YAML, as clang and rustc write them. */
#pragma once

#include "parsers/formats/remarks/list.h"

bool llvm_remarks_recognise(struct span start);
/* False, with a message, on failure. */
bool llvm_remarks_read(struct input *input, struct remarks *remarks);
