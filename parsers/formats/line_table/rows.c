#include "parsers/formats/line_table/rows.h"

#include "parsers/base/array.h"
#include "parsers/formats/line_table/figures.h"
#include "parsers/formats/line_table/spaces.h"

enum {
    MOST_HEADER_BYTES = 64 * 1024,
    MOST_COLUMNS = 1024,
};

struct cells {
    struct span *at;
    uint32_t count, capacity;
};

/* The size of the quoted text that starts `text`, with both quotes; or 0 if it is not closed. */
static size_t quoted_size(struct span text)
{
    if (!span_starts(text, "\""))
        return 0;
    for (size_t i = 1; i < text.size; i++) {
        if (text.at[i] != '"')
            continue;
        if (!span_starts(span_from(text, i), "\"\""))
            return i + 1;
        i++;
    }
    return 0;
}

/* The size of the first cell. Quotes protect separators only if they enclose the whole of it. */
static size_t cell_size(struct span text, char separator)
{
    size_t at = 0;
    while (at < text.size && text.at[at] == ' ')
        at++;
    size_t quoted = separator == '|' ? 0 : quoted_size(span_from(text, at));
    for (at += quoted; quoted && at < text.size && text.at[at] == ' ';)
        at++;
    if (quoted && (at == text.size || text.at[at] == separator))
        return at;
    for (at = 0; at < text.size; at++)
        if (text.at[at] == separator && !(separator == '|' && at && text.at[at - 1] == '\\'))
            break;
    return at;
}

static void split(struct span line, char separator, struct cells *cells)
{
    if (separator == '|') {
        line = span_trim(line);
        span_take(&line, "|");
        span_take_suffix(&line, "|");
    }
    for (;;) {
        size_t size = cell_size(line, separator);
        ARRAY_PUSH(*cells, span_head(line, size));
        if (size == line.size)
            return;
        line = span_from(line, size + 1);
    }
}

/* Drops the first character of each `escape`, which has two. */
static struct span unescape(struct span text, const char *escape, struct arena *arena)
{
    if (!span_contains(text, escape))
        return text;
    char *plain = arena_alloc(arena, text.size, 1);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        i += span_starts(span_from(text, i), escape);
        plain[size++] = text.at[i];
    }
    return (struct span){plain, size};
}

static bool take_around(struct span *text, const char *mark)
{
    struct span inner = *text;
    if (!span_take(&inner, mark) || !span_take_suffix(&inner, mark))
        return false;
    *text = inner;
    return true;
}

/* Without quotes or Markdown's marks. Only source text keeps its leading blanks. */
static struct span clean(struct span cell, char separator, enum role role, struct arena *arena)
{
    struct span text = span_trim(cell);
    if (separator == '|') {
        take_around(&text, "**");
        take_around(&text, "`");
        cell = unescape(text, "\\|", arena);
    } else if (take_around(&text, "\"")) {
        cell = unescape(text, "\"\"", arena);
    }
    return role == ROLE_SOURCE ? span_trim_right(cell) : span_trim(cell);
}

static bool split_header(struct span line, struct arena *arena, struct table_header *header)
{
    if (header->separator == ' ')
        return spaces_split_header(line, arena, header);
    struct cells cells = {0};
    split(line, header->separator, &cells);
    header->count = cells.count;
    header->columns = arena_alloc(arena, cells.count, sizeof *header->columns);
    for (uint32_t i = 0; i < cells.count; i++) {
        struct span name = clean(cells.at[i], header->separator, ROLE_COST, arena);
        header->columns[i] = (struct table_column){.name = name, .role = words_column_role(name)};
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
    if (line.size > MOST_HEADER_BYTES || !words_mention_line_column(line))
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
static uint32_t loose_column(const struct table_header *header, const struct cells *cells)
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
    struct cells cells = {0};
    split(line, header->separator, &cells);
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

/* A spreadsheet may add up the line numbers too, but "sum" on a line is a function or source. */
static bool says_total(const struct table_header *header, const struct table_row *row)
{
    bool lacks_file =
        header->column_of[ROLE_FILE] != NO_ID && !table_cell(header, row, ROLE_FILE).size;
    for (uint32_t i = 0; i < header->count; i++) {
        enum role role = header->columns[i].role;
        bool is_label = !row->has_line || lacks_file || role == ROLE_FILE || role == ROLE_ADDRESS;
        if (is_label && words_name_the_total(span_trim(row->cells[i])))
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
    row->is_total = row->has_cost && says_total(header, row);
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
