/* study.h: everything that a command was given: one profile for each tool, and what is known of
 * the run. All zeroes is an empty study. It owns its profiles and its text. */
#pragma once

#include "parsers/base/diag.h"
#include "parsers/model/profile.h"

enum timing_clock {
    TIMING_CLOCK_UNKNOWN,
    TIMING_CLOCK_WALL,
    TIMING_CLOCK_CPU,
};

/* One measured time, or the mean of several where the input gives no more than that. */
struct timing {
    const char *label;
    enum timing_clock clock;
    double ms;
    double resolution_ms; /* The step of the last digit printed, or 0. */
    uint32_t runs;
    double stddev_ms; /* Of those runs, if there are several. */
};

/* What `record` and `archive` note down. Text is NULL where it is unknown. */
struct provenance {
    const char *label;
    const char *date; /* ISO 8601, in UTC. */
    const char *command;
    const char *cpu;
    const char *commit;
    bool dirty;
    bool has_exit_status;
    int exit_status;
    const char *tool_versions[TOOL_COUNT];
};

struct study {
    ARRAY(struct profile *) profiles; /* In the order of the inputs. */
    ARRAY(struct timing) timings;
    struct provenance provenance;
    const char *notes; /* The author's Markdown, or NULL. */
    struct arena arena;
};

/* Takes the profile, whatever the result, and adds it to the study's profile of the same tool if
 * there is one. False, with a message, if their events differ or a sum overflows. */
bool study_add(struct study *study, struct profile *profile, struct diag *diag);

/* The tool's profile, or NULL. */
struct profile *study_profile(const struct study *study, enum tool tool);
/* Whether part of any run is missing. */
bool study_is_partial(const struct study *study);

void study_free(struct study *study);
