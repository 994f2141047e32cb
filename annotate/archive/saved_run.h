/* saved_run.h: archives, folders that `record` wrote, and the model as XML.
 *
 * Each reader adds to the study through study_add, with `saved` set in each profile, and fills in
 * the provenance and notes that the study lacks. Each is false, with a message, unless the run is
 * whole; the study is then only to be freed. */
#pragma once

#include "parsers/input/lines.h"
#include "parsers/model/study.h"

/* Whether these bytes, from input_peek_magic, start a tar, a zip, or the model as XML. */
bool saved_run_recognise(struct span magic);

/* `path` is the one that the input was opened from, and may be "-". */
bool saved_run_read(struct input *input, const char *path, struct study *study);

/* A folder that `record` wrote, or an unpacked archive. */
bool saved_folder_read(const char *path, struct study *study, struct diag *diag);
