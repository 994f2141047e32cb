/* nearest.h: the valid name that a mistyped one was meant to be. */
#pragma once

#include "parsers/base/span.h"

/* Set `typed`, leave the rest zero, and offer each valid name. */
struct nearest {
    struct span typed;
    const char *best; /* Borrowed from the caller. NULL until a name is offered. */
    size_t distance;
};

void nearest_offer(struct nearest *nearest, const char *candidate);

/* Whether `best` is near enough to be called a likely typing mistake. */
bool nearest_is_close(const struct nearest *nearest);
