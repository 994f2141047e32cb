/* sentence.h: the phrases that rules make their sentences of. They live in the inquiry's arena. */
#pragma once

#include "annotate/analysis/findings/inquiry.h"
#include "annotate/analysis/query/place_wording.h"
#include "parsers/text/number_wording.h"

/* Adds to the sentence of the next finding, as printf does. */
#define SAY(inquiry, ...) buffer_printf(&(inquiry)->sentence, __VA_ARGS__)

/* "49%". Sampled shares do not deserve decimals. Nothing but the whole is "100%". */
const char *sentence_percent(const struct inquiry *inquiry, double share);
/* "49% of D1 read misses" */
const char *sentence_share(const struct inquiry *inquiry, const struct measure *measure,
                           double share);
const char *sentence_count(const struct inquiry *inquiry, double count);
const char *sentence_bytes(const struct inquiry *inquiry, double bytes);
const char *sentence_time(const struct inquiry *inquiry, double seconds);

const char *sentence_function(const struct inquiry *inquiry, uint32_t function);
const char *sentence_line(const struct inquiry *inquiry, uint32_t line);
/* "grid.c:14"; for a function, "column_sum (grid.c:10)" if it is the user's, else "memcpy
 * (libc.so.6)". */
const char *sentence_spot(const struct inquiry *inquiry, struct spot spot, bool is_own);
/* "Run 2", or "The run" if the counters are of only one. */
const char *sentence_run(const struct inquiry *inquiry, struct counter_run run);
