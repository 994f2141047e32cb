/* scan.h: finds the line tables in a text, among its titles and prose. */
#pragma once

#include "parsers/base/array.h"
#include "parsers/formats/line_table/rows.h"

struct line_table {
    struct span title; /* Or empty. */
    uint64_t header_line;
    struct table_header header;
    ARRAY(struct table_row) rows;
    bool addressed; /* A row has an address. */
};

/* All zeroes is an empty scan. It points into the text. */
struct table_scan {
    ARRAY(struct line_table) tables;
    uint64_t strays, first_stray; /* Lines that belong to a table but are not rows of it. */
    struct arena arena;
};

/* `first_line` is the number that the text's first line has in the input. */
void table_scan(struct table_scan *scan, struct span text, uint64_t first_line);
void table_scan_free(struct table_scan *scan);
