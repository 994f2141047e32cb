/* name_lists.h: names for code that is in no file: the kernel's list, and those of JIT compilers.
 * A list that cannot be read is empty. */
#pragma once

#include "annotate/load/perf/recording.h"
#include "parsers/base/buffer.h"

struct listed_name {
    uint64_t start, size;
    struct span name; /* In the list's text. */
};

/* All zeroes is an empty list. */
struct name_list {
    ARRAY(struct listed_name) names;
    struct buffer text;
};

/* /tmp/perf-PID.map */
void name_list_read_generated(struct name_list *list, const char *path);
/* Only the list of the kernel that was recorded will do: this machine's, or perf's copy. */
void name_list_read_kernel(struct name_list *list, const struct perf_recording *recording);

const struct listed_name *name_list_find(const struct name_list *list,
                                         uint64_t address); /* Or NULL. */
void name_list_free(struct name_list *list);
