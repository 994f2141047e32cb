/* losses.h: what perf says of the samples that it lost. All zeroes has heard of none. */
#pragma once

#include "parsers/model/profile.h"

#define PERF_LOSSES_WARNING                                                                        \
    "perf lost records, so some samples are missing; record again with a lower rate (-F) or a "    \
    "larger buffer (-m)"

struct perf_losses {
    bool any;
    uint64_t count; /* The sum of its records of loss. */
    double share;   /* From its closing warning, or 0. */
};

/* Takes a line, or a record from its "PERF_RECORD_" on. False if that is not about a loss. */
bool perf_losses_read(struct perf_losses *losses, struct span line);

/* Brings the profile's doubt up to these losses, if there are any. It must have all its samples. */
void perf_losses_doubt(const struct perf_losses *losses, struct profile *profile);
