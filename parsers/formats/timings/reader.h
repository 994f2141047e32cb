/* reader.h: reads elapsed times, in any of their formats, into a study. */
#pragma once

#include "parsers/input/lines.h"
#include "parsers/model/study.h"

/* Two values of a timing's `runs` are not counts. */
#define TIMING_UNCOUNTED UINT32_MAX /* The input gives a mean, but not of how many runs. */
#define TIMING_MEDIAN 0U            /* No run: the median that the input states beside a mean. */

/* The labels of what a GPU's profiler measured in all, and the start of those of its operations
 * on memory. */
#define TIMING_ALL_KERNELS "[all GPU kernels]"
#define TIMING_ALL_COPIES "[all GPU copies]"
#define TIMING_GPU_OPERATION "[CUDA "

struct timings_options {
    const char *pattern; /* A regular expression that picks out the times, or NULL. */
    const char *unit;    /* Of numbers that are printed without one; or NULL. */
    char mark;           /* The decimal mark, or 0 to go by what the input shows. */
    const char *name;    /* The label of times that have none. */
};

/* Whether the input surely holds timings and no profile. Consumes nothing. */
bool timings_recognise(struct input *input);

/* Both read the input to its end. False, with a message, if it holds no time or a doubtful one.
 * The first takes the file's name for times without a label; its `unit` may be NULL. */
bool timings_read(struct input *input, const char *unit, struct study *study);
bool timings_read_with(struct input *input, struct timings_options options, struct study *study);
