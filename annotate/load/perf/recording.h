/* recording.h: a perf.data that has had its first pass, and the binaries of its images. */
#pragma once

#include "annotate/symbols/resolve/binaries.h"
#include "annotate/symbols/unwind/machine.h"
#include "parsers/formats/perf_data/outline.h"

/* Set `symbols`, which is borrowed, and the header's name and diag. Leave the rest zero. */
struct perf_recording {
    struct perf_header header;
    struct perf_outline outline;
    const struct machine *machine; /* NULL unless its stacks can be unwound. */
    struct symbols *symbols;
    struct found_binary *binaries; /* By image. */
};

/* Borrows the descriptor. `path` is where any other parts are sought, or NULL. False, with a
 * message, on failure. If the header then has something `unhandled`, nothing more can be done with
 * it. The caller frees the recording whatever the result. */
bool perf_recording_open(struct perf_recording *recording, int fd, const char *path);
void perf_recording_free(struct perf_recording *recording);

/* "" if it is unknown. */
const char *perf_recording_build_id(const struct perf_recording *recording, uint32_t image);
/* The very build that ran, as far as can be told; or NULL. For one thread at a time. */
struct binary *perf_recording_binary(struct perf_recording *recording, uint32_t image);
/* Whether it was made under the release of the kernel that runs now. */
bool perf_recording_is_of_this_release(const struct perf_recording *recording);
