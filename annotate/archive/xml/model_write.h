/* model_write.h: a whole study as XML. Sources and notes go among `members`, or inside if that is
 * NULL. */
#pragma once

#include "annotate/archive/container/members.h"
#include "parsers/input/lines.h"
#include "parsers/model/study.h"

/* Adds to `into`, and to the members. False, with a message, if a name is over its limit. */
bool model_write(const struct study *study, struct members *members, struct buffer *into,
                 struct diag *diag);
