/* saved_run.h: archives, folders that `record` wrote, and the model as XML.
 *
 * Each reader adds to the study through study_add, with `saved` set in each profile, and fills in
 * the provenance and notes that the study lacks. Each is false, with a message, unless the run is
 * whole; the study is then only to be freed. */
#pragma once

#include "annotate/archive/manifest.h"
#include "parsers/input/lines.h"
#include "parsers/model/study.h"

/* Whether these bytes, from input_peek_magic, start a tar, a zip, or the model as XML. */
bool saved_run_recognise(struct span magic);

/* `path` is the one that the input was opened from, and may be "-". */
bool saved_run_read(struct input *input, const char *path, struct study *study);

/* saved_run_read in two halves, of which the first can run on a thread of its own. It says nothing,
 * and is false unless the file is an archive without a fault. The caller frees the members. */
bool saved_run_unpack(const char *path, struct members *members);
bool saved_run_read_members(struct members *members, const char *name, struct study *study,
                            struct diag *diag);

/* A folder that `record` wrote, or an unpacked archive. */
bool saved_folder_read(const char *path, struct study *study, struct diag *diag);
