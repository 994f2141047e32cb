/* shown.h: what is left of each location's inline chain once frames are hidden. */
#pragma once

#include "parsers/model/mapping.h"

/* Set the first three, as for filter_hide, and leave the rest zero. Release it with shown_free. */
struct shown {
    struct mapping copy;
    const bool *hidden_functions, *hidden_locations;
    bool drops_addresses;
    uint32_t *ids; /* By location: 0 until it is known, and then one more than the answer. */
    struct id_list chain;
};

/* The location in the copy, or UNKNOWN if all of it is hidden. */
uint32_t shown_location(struct shown *shown, uint32_t location);
/* The same for cost that arose in what the location calls: it is no instruction's. */
uint32_t shown_call(struct shown *shown, uint32_t location);

void shown_free(struct shown *shown); /* Leaves the copy alone. */
