/* readers.h: the two functions of each format.
 *
 * A probe is given whole lines from the start of the input, and keeps no state. A reader consumes
 * the input and fills the profile; if it returns false, it has reported why. */
#pragma once

#include "parsers/formats/reading.h"

enum bid callgrind_probe(struct span start);
bool callgrind_read(struct reading *reading);

enum bid cachegrind_probe(struct span start);
bool cachegrind_read(struct reading *reading);

enum bid gprof_probe(struct span start);
bool gprof_read(struct reading *reading);

enum bid perf_script_probe(struct span start);
bool perf_script_read(struct reading *reading);

enum bid perf_stat_probe(struct span start);
bool perf_stat_read(struct reading *reading);

enum bid folded_probe(struct span start);
bool folded_read(struct reading *reading);

enum bid line_table_probe(struct span start);
bool line_table_read(struct reading *reading);
