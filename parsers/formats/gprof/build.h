/* build.h: turns gprof's tables into a profile. */
#pragma once

#include "parsers/formats/gprof/report.h"

/* Adds a joined report to a profile that has one event. False if a sum overflows. */
bool gprof_report_build(const struct gprof_report *report, struct profile *profile);
