/* inputs.h: turns the inputs on a command line into a study, with lines resolved and sources found.
 */
#pragma once

#include "annotate/cli/command.h"
#include "parsers/model/study.h"

struct load {
    struct string_list inputs;
    enum detail detail; /* DETAIL_INSTRUCTIONS also disassembles. */
    bool wants_sources; /* They are sought anyway where they help to join several inputs. */
    bool takes_timings; /* Beside profiles. */
    /* The old side of a comparison: it uses --old-source-dir and --old-binary in place of
     * --source-dir, --map-path, --binary and the current folder. */
    bool old_side;
};

/* Reads INPUT_OPTIONS and --notes from the invocation. False, with a message, on failure.
 * The caller frees the study whatever the result. */
bool load_study(struct invocation *invocation, const struct load *load, struct study *study);

/* From --jobs, or else the number of cores. False, with a message, if it is no number. */
bool load_jobs(struct invocation *invocation, unsigned *jobs);

/* TALLY_RAW_NAMES if --raw-names is given, else 0. */
unsigned name_flags(const struct invocation *invocation);
