/* samples.h: enters perf's samples in the profile, making events as they appear.
 * Set `reading`, which is borrowed, and leave the rest zero. Failures are reported to it. */
#pragma once

#include "parsers/formats/reading.h"

struct perf_weight {
    uint32_t event; /* NO_ID if the sample has neither an event nor a period. */
    int64_t period;
    struct labels labels; /* For the caller to set, if they are wanted. */
};

struct perf_samples {
    struct reading *reading;
    uint32_t samples;      /* The event that counts all samples, once the profile has any event. */
    uint32_t latest_event; /* Tried first. */
    bool has_chains;

    /* Samples wait here while the memory that they will be added to is fetched. */
    ARRAY(struct perf_waiting) waiting;
    struct id_list waiting_frames;
    int64_t sums[LIMIT_EVENTS]; /* With those that wait, so that overflow is met at its line. */
};

/* Either text may be empty. */
bool perf_samples_weigh(struct perf_samples *samples, struct span event, struct span period,
                        struct perf_weight *weight);

/* `stack` has locations, innermost first. `chained` says that it was printed as a call chain. */
bool perf_samples_add(struct perf_samples *samples, struct perf_weight weight,
                      const struct id_list *stack, bool chained);

/* Samples reach the profile in batches. This enters the last of them. */
void perf_samples_flush(struct perf_samples *samples);
void perf_samples_free(struct perf_samples *samples);

/* Whether the samples in the profile show that a chain does not end at this location. */
bool perf_samples_expect_caller(const struct perf_samples *samples, uint32_t location);
