/* staleness.h: whether a source's text is the one that ran. Does no I/O. */
#pragma once

#include "parsers/model/profile.h"

/* What speaks against a text that was found for a profile. */
struct staleness_signs {
    bool newer;         /* It was written after the run. */
    bool unlike;        /* It holds none of the functions that the profile names. */
    uint32_t lines;     /* That it has. */
    uint32_t last_line; /* That the profile names. */
};

/* Sets the file's `doubt`, and its `problem` to words that live in the profile. */
void staleness_judge(struct profile *profile, struct source_file *file,
                     struct staleness_signs signs);

static inline bool staleness_is_trusted(const struct source_file *file)
{
    return file->state == SOURCE_FOUND && file->doubt == SOURCE_TRUSTED;
}

/* Whether a file from the disk may have been edited since a time, in ns since 1970. */
bool staleness_since(const struct source_file *file, int64_t time);

/* The lines of one text on which a profile has cost. All zeroes is none. */
struct staleness_lines {
    uint32_t count, without_code;
};

void staleness_add_line(struct staleness_lines *lines, struct span text);
/* Whether so many of them hold no code that it must be another text. */
bool staleness_refutes(struct staleness_lines lines);
