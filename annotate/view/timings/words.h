/* words.h: times and speed-ups as people say them. Each result is a constant or lives in
 * the arena. */
#pragma once

#include "annotate/analysis/timings/speedups.h"

/* "12.5 ms" or "1.20 s"; with `exact`, in ms to the nanosecond or better. NULL for NAN. */
const char *timing_text(struct arena *arena, double ms, bool exact);
/* "10 ms": without zeroes after the point. */
const char *timing_round_text(struct arena *arena, double ms);

/* "3.0x faster", "600x slower", "baseline"; or NULL for a row that is not compared. */
const char *timing_speedup_text(struct arena *arena, const struct timing_row *row);
/* "2.8x to 3.2x faster", "1.1x slower to 1.2x faster"; or NULL. */
const char *timing_interval_text(struct arena *arena, const struct timing_row *row);
/* "fast is 3.0x faster than naive", for a row that has a speed-up over another. */
const char *timing_verdict_text(struct arena *arena, const struct timing_row *row);
