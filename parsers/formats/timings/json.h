/* json.h: the JSON of hyperfine and of Google Benchmark. */
#pragma once

#include "parsers/formats/timings/entries.h"

bool timings_read_hyperfine_json(struct timings_reader *reader);
bool timings_read_benchmark_json(struct timings_reader *reader);

/* Whether Google Benchmark gives such a name to a statistic of its runs. */
bool timings_is_aggregate(struct span name);
