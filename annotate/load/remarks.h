/* remarks.h: compilers' remarks as inputs, and from there to a study's annotations. */
#pragma once

#include "parsers/formats/remarks/list.h"
#include "parsers/model/study.h"

/* Consumes nothing. */
bool remarks_recognise(struct input *input);
/* For an input that was recognised. False, with a message, on failure. */
bool remarks_read(struct input *input, struct remarks *remarks);

/* Adds, in words, those that are about the files of the study's profiles. Call it once sources were
 * sought. With `by_date`, remarks that were written for another text are flagged. */
void remarks_annotate(struct remarks *remarks, struct study *study, bool by_date,
                      struct diag *diag);
