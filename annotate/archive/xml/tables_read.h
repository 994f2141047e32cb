/* tables_read.h: reads what tables_write.h wrote. */
#pragma once

#include "annotate/archive/xml/in.h"
#include "parsers/model/profile.h"

/* A profile that is being read. Each list maps the ids in the file to those of the profile. */
struct table_reader {
    struct xml_in *in;
    struct profile *profile;
    struct id_list objects, files, functions, locations, stacks, label_sets;
    bool arcs_have_costs, skips_code;

    struct id_list inline_depths; /* By id in the file. */
    struct id_list frames;
    struct span row;
    int64_t costs[LIMIT_EVENTS];
    uint64_t stack_magnitudes[LIMIT_EVENTS], labelled_magnitudes[LIMIT_EVENTS];
    int64_t labelled_totals[LIMIT_EVENTS];
};

/* Reads the current element. False if it is not a table. */
bool tables_read(struct table_reader *reader);

void table_reader_free(struct table_reader *reader); /* Leaves the profile alone. */
