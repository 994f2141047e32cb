/* perf_data.h: reads perf.data by having perf print it. */
#pragma once

#include "parsers/input/lines.h"
#include "parsers/model/profile.h"

bool perf_data_recognise(struct span magic);

/* `path` may be "-". The caller frees the profile. NULL, with a message, on failure. */
struct profile *perf_data_read(struct input *input, const char *path, enum detail detail,
                               struct labelling labelling);
