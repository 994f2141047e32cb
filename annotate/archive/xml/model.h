/* model.h: a whole study as XML.
 *
 * With `members`, sources and notes are members that the XML names; with NULL, they are inside it.
 */
#pragma once

#include "annotate/archive/container/members.h"
#include "parsers/input/lines.h"
#include "parsers/model/study.h"

/* Adds to `into`, and to the members. False, with a message, if a name is over its limit. */
bool model_write(const struct study *study, struct members *members, struct buffer *into,
                 struct diag *diag);

/* Adds to the study. False, with a message, on any fault; the study is then only to be freed. */
bool model_read(struct input *input, const struct members *members, struct study *study);
