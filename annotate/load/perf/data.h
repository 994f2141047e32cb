/* data.h: reads perf.data. */
#pragma once

#include "annotate/load/formats.h"

/* The caller frees the profile. NULL, with a message, on failure. */
struct profile *perf_data_read(struct input *input, const struct format_request *request);

/* The same from a file that holds the input's bytes, and never by running perf. Where only perf
 * can read it, the result is NULL with no message, and `unhandled` says what it holds. `path` is
 * that of the file, or NULL. */
struct profile *perf_data_read_natively(struct input *input, const struct format_request *request,
                                        int fd, const char *path, const char **unhandled);

/* The file to read in a folder that perf wrote, in the arena; or NULL for any other folder. */
const char *perf_data_in_folder(const char *folder, struct arena *arena);
