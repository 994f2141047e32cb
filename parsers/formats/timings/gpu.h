/* gpu.h: the summaries of kernels and copies that nvprof and nsys print, as text or CSV. */
#pragma once

#include "parsers/formats/timings/entries.h"

/* Gives the time per call of each, and the totals of the two kinds. */
bool gpu_read(struct timings_reader *reader);
