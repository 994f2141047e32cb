/* shell.h: what `time` prints in any shell and system, and PowerShell's Measure-Command. */
#pragma once

#include "parsers/formats/timings/entries.h"

/* What has been printed so far of one run. All zeroes to begin with. */
struct shell_time {
    struct span command;
    struct duration user;
    bool in_report;    /* Of time -v. */
    bool in_time_span; /* Of Measure-Command. */
};

/* Whether any line gives such figures. */
bool shell_has_time(struct span text);

/* Whether the line belongs to a shell or to `time`. If so, it has been read. */
bool shell_read_line(struct timings_reader *reader, struct shell_time *state, struct span line);
