/* reading.h: what every reader is given, and how it speaks of damage. */
#pragma once

#include "parsers/input/lines.h"
#include "parsers/model/builder.h"

struct reading {
    struct input *input;
    struct profile *profile; /* Its `detail` and `labelling` say how much must be kept. */
    uint64_t skipped_lines, first_skipped_line;
    const char *first_skipped_cause;
};

/* How sure a probe is that the start of an input is in its format. The best bid wins. */
enum bid {
    BID_NONE,
    BID_POSSIBLE, /* The lines have the right shape, but so might others. */
    BID_LIKELY,
    BID_CERTAIN, /* It has a heading that no other format has. */
};

/* Runs a reader over the input. The caller frees the profile. NULL, with a message, on failure. */
struct profile *reading_run(struct input *input, const char *producer,
                            bool (*read)(struct reading *reading), enum detail detail,
                            struct labelling labelling);
/* The same in two steps, for a reader that needs more than the input. */
struct reading reading_begin(struct input *input, const char *producer, enum detail detail,
                             struct labelling labelling);
struct profile *reading_end(struct reading *reading, bool ok);

/* Reports an error at the line last read, and is false. */
#define reading_error(reading, ...)                                                                \
    diag_error((reading)->input->diag, (reading)->input->name, (reading)->input->line, __VA_ARGS__)

/* Counts the line last read as not understood. One warning at the end covers all such lines.
 * `cause` is borrowed until then. */
void reading_skip(struct reading *reading, const char *cause);

/* Marks the profile as partial, with a warning at the line last read. Only the first call counts.
 * `evidence` completes the sentence "the file was cut short: ...". */
void reading_cut_short(struct reading *reading, const char *evidence);

/* For a line that does not parse. If it is the last and has no line end, the file was cut short
 * and the result is true. Otherwise `cause` is an error and the result is false. */
bool reading_bad_line(struct reading *reading, const char *cause);

/* Whether this is a shell's prompt, with or without a command, as people paste it. */
bool reading_is_prompt(struct span line);
