/* survey.h: judges from the first lines whether an input is perf script's, and in which
 * style. The format has no heading of its own, and each of its fields may be absent. */
#pragma once

#include "parsers/formats/perf_script/lines.h"
#include "parsers/formats/reading.h"

/* The strongest kind of heading that the samples have. */
enum heading_kind perf_survey_style(struct span start);

/* Whether the line shows by itself that it opens a sample, as no line of a log would. */
bool perf_is_sure_heading(const struct perf_heading *heading);

enum bid perf_script_probe(struct span start);
