/* rows.h: the header and the rows of a line table, split into cells.
 * Results point into the line or into the arena. */
#pragma once

#include "parsers/base/arena.h"
#include "parsers/base/index.h"
#include "parsers/formats/line_table/terms.h"

struct table_column {
    struct span name;
    enum role role;
    size_t start, end; /* Where the name stands, in screen columns, if spaces separate. */
};

struct table_header {
    char separator; /* A space means any run of blanks, with empty cells gone. */
    bool aligned;   /* Spaces pad the cells, so that each stands under its name. */
    struct table_column *columns;
    uint32_t count;
    uint32_t column_of[ROLE_COUNT]; /* The first of each role, or NO_ID. */
};

struct table_row {
    uint64_t input_line;
    struct span *cells; /* One for each column. */
    bool has_line, has_cost;
    uint32_t line;
    bool is_total;
    bool is_statistic; /* A mean or the like. `is_total` is then set too. */
    bool is_short;     /* Its last cells are missing. */
    bool is_wordy;     /* A space follows each separator, and the first cell has several words. */
    const char *fault; /* Why it cannot be read, or NULL. */
    const char *doubt; /* How it was read, if there is another way; or NULL. */
};

/* False unless the line names a line column and at least one that may hold costs. */
bool table_parse_header(struct span line, struct arena *arena, struct table_header *header);

/* False if the line has neither a line number nor a cost in its place, and so is prose.
 * `addressed` says that the table gives an address to the lines that have code. */
bool table_parse_row(const struct table_header *header, struct span line, bool addressed,
                     struct arena *arena, struct table_row *row);

/* Empty if the table has no such column. */
struct span table_cell(const struct table_header *header, const struct table_row *row,
                       enum role role);
