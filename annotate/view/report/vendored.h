/* vendored.h: advice for a program whose cost lies in headers that may be a library's. */
#pragma once

#include "annotate/analysis/query/measures.h"

/* A sentence that offers a --library glob, or "". It lives in the arena. Needs TALLY_OWN. */
const char *vendored_advice(struct arena *arena, const struct tally *tally,
                            const struct measure *measure);
