/* parts.h: one time that is printed as several labelled numbers. */
#pragma once

#include "parsers/formats/timings/durations.h"

enum parts {
    PARTS_NONE,
    PARTS_JOINED,
    PARTS_AT_ODDS, /* They are neither parts of one time nor the same time twice. */
};

/* Removes "1, usec: 2345" from the front of the text, where the "1" counts units of `unit_ms` and
 * is called `label` besides. Changes nothing if it returns PARTS_NONE. */
enum parts parts_take(struct span *text, struct span label, double unit_ms,
                      struct duration *duration);

/* If the text starts with the record that PowerShell's Measure-Command prints, gives its time and
 * returns its number of lines; or else 0. */
unsigned parts_read_time_span(struct span text, struct duration *duration);
