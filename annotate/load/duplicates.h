/* duplicates.h: notices a profile that was given before, under any name, compressed or saved.
 * All zeroes has seen none. */
#pragma once

#include "parsers/model/study.h"

struct duplicates {
    ARRAY(struct seen_profile) seen;
};

enum likeness {
    LIKENESS_NONE,
    LIKENESS_COPY, /* Another file with the same content, as a like process may also leave. */
    LIKENESS_SAME, /* The very file, or a saved run that was made from it. */
};

struct duplicate {
    enum likeness likeness;
    const char *path; /* That gave it earlier. */
};

/* Also remembers the profile. `path` is borrowed, and is one pointer for all of an input's. */
struct duplicate duplicates_find(struct duplicates *duplicates, const char *path,
                                 struct run_key key, const struct profile *profile);
void duplicates_free(struct duplicates *duplicates);
