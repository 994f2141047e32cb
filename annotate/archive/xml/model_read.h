/* model_read.h: a study from XML. Sources and notes are among `members`, or inside if that is NULL.
 */
#pragma once

#include "annotate/archive/container/members.h"
#include "parsers/input/lines.h"
#include "parsers/model/study.h"

/* Adds to the study. False, with a message, on any fault; the study is then only to be freed. */
bool model_read(struct input *input, const struct members *members, struct study *study);
