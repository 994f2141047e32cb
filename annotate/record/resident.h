/* resident.h: the peak resident size of the largest of a program's processes.
 *
 * The kernel tells it exactly once they have ended, but only as the largest of theirs, the tool's
 * and our own. So it is also read while they run. All zeroes has seen nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct resident {
    uint64_t program, tool; /* The most bytes seen. */
    bool is_rising;
};

/* Looks at a process and those below it. If it `wraps`, it is the tool, and not of the program. */
void resident_watch(struct resident *resident, pid_t process, bool wraps);

/* In bytes, or 0 if it cannot be told. `reported` is the kernel's figure for them all, or 0 if the
 * tool's own size is not known to stay put. */
uint64_t resident_peak(const struct resident *resident, uint64_t reported);
