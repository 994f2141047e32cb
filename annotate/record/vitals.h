/* vitals.h: what many brief looks at a running program show: the peak resident size of the largest
 * of its processes, and how much it waits. All zeroes has seen nothing.
 *
 * The kernel tells the peak exactly once they have ended, but only as the largest of theirs, the
 * tool's and our own. So it is also read while they run. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct vitals {
    uint64_t program, tool; /* The most bytes seen. */
    bool is_rising;

    uint32_t looks;
    uint32_t stalls; /* Looks at which no thread ran, or waited only for a core. */
    /* The sum, over the others, of the share of the threads that were blocked. The first thread of
     * each process is left out of those, as it so often just waits for the rest. */
    double idling;
};

/* Looks at a process and those below it. If it `wraps`, it is the tool, and not of the program. */
void vitals_watch(struct vitals *vitals, pid_t process, bool wraps);

/* In bytes, or 0 if it cannot be told. `reported` is the kernel's figure for them all, or 0 if the
 * tool's own size is not known to stay put. */
uint64_t vitals_peak(const struct vitals *vitals, uint64_t reported);

/* The share of the time in which no thread ran or was ready to. */
double vitals_blocked(const struct vitals *vitals);
/* Whether it waited enough for a trace to be worth a run. */
bool vitals_show_waiting(const struct vitals *vitals);
