/* gcc.h: reads the text of gcc's -fopt-info, alone or amid the rest of a build's log. */
#pragma once

#include "parsers/formats/remarks/list.h"

bool gcc_remarks_recognise(struct span start);
/* False, with a message, on failure. */
bool gcc_remarks_read(struct input *input, struct remarks *remarks);
