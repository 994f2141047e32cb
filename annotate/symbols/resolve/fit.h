/* fit.h: whether a binary is the one that a profile's addresses came from, and where in it they
 * lie. Does no I/O. */
#pragma once

#include "annotate/symbols/elf/binary.h"
#include "parsers/model/profile.h"

/* One location of a profile, and what the profiler said of it. */
struct sighting {
    uint32_t location;
    const char *name; /* Of the real function: text of the profile. */
    const char *stem; /* NULL if the name is not a symbol's, as "[unknown]" is not. */

    /* Set by fit_spots. */
    bool placed;
    bool misnamed;    /* The name is not the symbol's, but only a part of it. */
    uint64_t address; /* Linked. */
};

ARRAY_TYPE(sightings, struct sighting);

struct fit {
    uint32_t confirmed, contradicted; /* Spots whose symbols or calls bear it out, or do not. */
    uint32_t misplaced;               /* Of the latter, those whose symbol it has elsewhere. */
    const char *example;              /* The name in the first of the latter. */
};

/* Places the spots that can be placed. They mean nothing if the binary is then rejected. */
struct fit fit_spots(struct binary *binary, const struct profile *profile, struct sightings spots);
