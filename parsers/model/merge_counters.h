/* merge_counters.h: the step of merge_profiles that joins whole-run counters and facts. */
#pragma once

#include "parsers/base/diag.h"
#include "parsers/model/profile.h"

/* Warns if the two simulated different caches. False, with no message, if a sum overflows. */
bool merge_counters(struct profile *sum, const struct profile *part, struct diag *diag);
