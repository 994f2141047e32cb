/* body.h: reads a callgrind file, or a cachegrind file, whose grammar is a subset. */
#pragma once

#include "parsers/formats/reading.h"

/* If the result is false, the cause has been reported. */
bool valgrind_read(struct reading *reading);
/* `lines` receives each function's number of cost lines, by function; the caller frees it. */
bool valgrind_read_counting(struct reading *reading, struct id_list *lines);
