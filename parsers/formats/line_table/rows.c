#include "parsers/formats/line_table/rows.h"

#include "parsers/base/array.h"
#include "parsers/formats/line_table/figures.h"
#include "parsers/formats/line_table/spaces.h"
#include "parsers/text/csv.h"
#include "parsers/text/words.h"

enum {
    MOST_HEADER_BYTES = 64 * 1024,
    MOST_COLUMNS = 1024,
};

/* Without quotes or Markdown's marks. Only source text keeps its leading blanks. */
static struct span clean(struct span cell, char separator, enum role role, struct arena *arena)
{
    cell = csv_plain(cell, separator, arena);
    return role == ROLE_SOURCE ? span_trim_right(cell) : span_trim(cell);
}

static bool split_header(struct span line, struct arena *arena, struct table_header *header)
{
    if (header->separator == ' ')
        return spaces_split_header(line, arena, header);
    struct csv_row cells = {0};
    csv_take_row(&line, header->separator, &cells);
    header->count = cells.count;
    header->columns = arena_alloc(arena, cells.count, sizeof *header->columns);
    for (uint32_t i = 0; i < cells.count; i++) {
        struct span name = clean(cells.at[i], header->separator, ROLE_COST, arena);
        header->columns[i] = (struct table_column){.name = name, .role = terms_column_role(name)};
    }
    free(cells.at);
    return header->count <= MOST_COLUMNS;
}

static bool assign_roles(struct table_header *header)
{
    for (enum role role = 0; role < ROLE_COUNT; role++)
        header->column_of[role] = NO_ID;
    for (uint32_t i = 0; i < header->count; i++) {
        struct table_column *column = &header->columns[i];
        struct figure figure;
        if (figure_parse(column->name, &figure))
            return false;
        if (header->column_of[column->role] == NO_ID)
            header->column_of[column->role] = i;
        else if (column->role != ROLE_COST && header->separator == ' ')
            return false;
        else if (column->role != ROLE_COST)
            column->role = ROLE_IGNORED;
    }
    return header->column_of[ROLE_LINE] != NO_ID && header->column_of[ROLE_COST] != NO_ID;
}

bool table_parse_header(struct span line, struct arena *arena, struct table_header *header)
{
    if (line.size > MOST_HEADER_BYTES || !terms_mention_line_column(line))
        return false;
    for (const char *separator = "\t|;, "; *separator; separator++) {
        *header = (struct table_header){.separator = *separator};
        if (memchr(line.at, *separator, line.size) && split_header(line, arena, header) &&
            assign_roles(header))
            return true;
    }
    return false;
}

/* The column whose text may hold separators that its writer did not quote, or NO_ID. */
static uint32_t loose_column(const struct table_header *header, const struct csv_row *cells)
{
    uint32_t function = header->column_of[ROLE_FUNCTION];
    if (header->column_of[ROLE_SOURCE] != NO_ID || function == NO_ID)
        return header->column_of[ROLE_SOURCE];
    struct span name = cells->at[function];
    bool opens = span_contains(name, "(") || span_contains(name, "<");
    struct figure figure;
    struct span last = span_trim(cells->at[function + cells->count - header->count]);
    return opens && !figure_parse(last, &figure) ? function : NO_ID;
}

static void split_row(const struct table_header *header, struct span line, struct table_row *row)
{
    struct csv_row cells = {0};
    csv_take_row(&line, header->separator, &cells);
    while (cells.count > header->count && !span_trim(cells.at[cells.count - 1]).size &&
           header->column_of[ROLE_SOURCE] == NO_ID)
        cells.count--;
    uint32_t extra = cells.count > header->count ? cells.count - header->count : 0;
    uint32_t loose = extra ? loose_column(header, &cells) : NO_ID;
    if (extra && loose == NO_ID)
        row->fault = "the row has more cells than the header has names";
    row->is_short = cells.count < header->count;
    row->is_wordy = header->separator != '|' && span_contains(span_trim(cells.at[0]), " ");
    for (uint32_t i = 1; i < cells.count; i++)
        row->is_wordy &= span_starts(cells.at[i], " ");
    for (uint32_t i = 0; i < header->count && i < cells.count; i++) {
        struct span first = cells.at[i > loose ? i + extra : i];
        row->cells[i] = i == loose ? span_between(first.at, span_end(cells.at[i + extra])) : first;
    }
    free(cells.at);
}

struct span table_cell(const struct table_header *header, const struct table_row *row,
                       enum role role)
{
    uint32_t column = header->column_of[role];
    return column == NO_ID ? SPAN("") : row->cells[column];
}

/* A spreadsheet may have written it as "1,024" or "18.0". */
static void read_line_number(struct span cell, struct table_row *row)
{
    struct figure figure;
    struct decimal value;
    if (!figure_parse(cell, &figure) || figure.unit != FIGURE_PLAIN)
        return;
    row->has_line = true;
    if (figure_value(&figure, 0, &value) && !value.scale && value.units >= 0 &&
        value.units <= UINT32_MAX)
        row->line = (uint32_t)value.units;
    else
        row->fault = "the line number is not a whole number from 0 to 4294967295";
}

/* A spreadsheet may add up the line numbers too, but "sum" on a line or in a file is a function or
 * source, and "all my.c" is a file. */
static bool is_labelled(const struct table_header *header, const struct table_row *row,
                        bool (*is_label)(struct span cell))
{
    struct span file = table_cell(header, row, ROLE_FILE);
    bool lacks_file = header->column_of[ROLE_FILE] != NO_ID && !file.size;
    for (uint32_t i = 0; i < header->count; i++) {
        enum role role = header->columns[i].role;
        struct span cell = span_trim(row->cells[i]);
        bool is_code = role == ROLE_FUNCTION || role == ROLE_SOURCE;
        bool may_label =
            role == ROLE_FILE ? !span_contains(cell, ".")
            : is_code ? (!row->has_line || lacks_file) && !file.size && !words_hold(cell, "=|;")
                      : !row->has_line || lacks_file || role == ROLE_ADDRESS;
        if (may_label && is_label(cell))
            return true;
    }
    return false;
}

bool table_parse_row(const struct table_header *header, struct span line, bool addressed,
                     struct arena *arena, struct table_row *row)
{
    *row = (struct table_row){.cells = arena_alloc(arena, header->count, sizeof *row->cells)};
    for (uint32_t i = 0; i < header->count; i++)
        row->cells[i] = SPAN("");
    if (header->separator == ' ')
        spaces_split_row(header, line, addressed, row);
    else
        split_row(header, line, row);
    for (uint32_t i = 0; i < header->count; i++) {
        enum role role = header->columns[i].role;
        struct figure figure;
        row->cells[i] = clean(row->cells[i], header->separator, role, arena);
        if (role == ROLE_COST)
            row->has_cost |= figure_parse(row->cells[i], &figure);
        else if (role == ROLE_LINE)
            read_line_number(row->cells[i], row);
    }
    row->is_statistic = row->has_cost && is_labelled(header, row, terms_name_a_statistic);
    row->is_total =
        row->is_statistic || (row->has_cost && is_labelled(header, row, terms_name_the_total));
    if (header->separator != ' ')
        return row->has_line || row->has_cost;
    if (row->is_total)
        row->doubt = NULL;
    if (span_equal(table_cell(header, row, ROLE_ADDRESS), span_trim(line))) {
        row->fault = "the row has an address and nothing else";
        return true;
    }
    return (row->has_line || row->is_total) && (row->has_cost || !row->fault);
}
