/* mapping.h: carries records from one profile into another, each when it is first asked for. */
#pragma once

#include "parsers/model/profile.h"

struct mapping {
    struct profile *to;
    const struct profile *from;
    uint32_t *objects, *files, *functions, *locations; /* By id in `from`; 0 until it is carried. */
    struct id_list chain;
    struct arena arena;
};

/* Borrows both profiles until mapping_free. */
struct mapping mapping_between(struct profile *to, const struct profile *from);
void mapping_free(struct mapping *mapping);

/* Each takes an id in `from`, and gives that of the same record in `to`. */
uint32_t mapping_object(struct mapping *mapping, uint32_t id);
uint32_t mapping_file(struct mapping *mapping, uint32_t id);
uint32_t mapping_function(struct mapping *mapping, uint32_t id);
uint32_t mapping_location(struct mapping *mapping, uint32_t id);
