/* input.h: what the options of a command say about loading. Each function that returns false has
 * reported why. */
#pragma once

#include "annotate/cli/command.h"
#include "annotate/load/sides.h"

/* Fills in the second half of `load` from INPUT_OPTIONS, FILTER_OPTIONS and --notes, and loads it.
 * The old side of a comparison uses --old-source-dir and --old-binary in place of --source-dir,
 * --map-path,
 * --binary and the current folder. The caller frees the study whatever the result. */
bool input_load(struct invocation *invocation, struct load load, struct study *study);
/* The same for sides_load. */
bool input_load_sides(struct invocation *invocation, const struct string_list inputs[SIDES],
                      struct sides *sides);

struct input_size {
    struct decimal value;
    const char *text;
};

ARRAY_TYPE(input_sizes, struct input_size);

/* Adds the sizes that the option lists, if it is given: enough, and all different. The caller frees
 * `at` whatever the result. */
bool input_read_sizes(struct invocation *invocation, const struct option *option,
                      struct input_sizes *sizes);

/* From --jobs, or else the number of cores. */
bool input_jobs(struct invocation *invocation, unsigned *jobs);

/* TALLY_RAW_NAMES if --raw-names is given, else 0. */
unsigned input_name_flags(const struct invocation *invocation);
