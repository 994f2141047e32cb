/* facts.h: what a profile keeps of perf's description of a run. */
#pragma once

#include "parsers/model/profile.h"

/* `name` is as in the header that perf prints. Most are passed over. */
void perf_facts_add(struct profile *profile, struct span name, struct span value);
