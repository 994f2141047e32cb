#include "parsers/formats/line_table/scan.h"

#include "parsers/base/utf8.h"
#include "parsers/formats/reading.h"

enum {
    WIDEST_TITLE = 100,
    LINES_UNDER_HEADER = 3, /* That may come before the first row: units, a second header. */
};

struct scanner {
    struct table_scan *scan;
    struct span rest;
    uint64_t line;

    /* The prose since the last row. */
    struct span title;
    int title_rank;
    uint64_t prose_lines, first_prose;
};

/* Blank lines, rules, empty rows, Markdown's fences and Excel's "sep=;". */
static bool is_filler(struct span line)
{
    line = span_trim(line);
    if (span_starts(line, "```") || span_starts(line, "sep="))
        return true;
    for (size_t i = 0; i < line.size; i++)
        if (!strchr(" \t,;|-=+:_*\".", line.at[i]))
            return false;
    return true;
}

static bool take_content(struct span *text, struct span *line, uint64_t *number)
{
    while (span_take_line(text, line)) {
        ++*number;
        if (!is_filler(*line))
            return true;
    }
    return false;
}

static struct span trim_marks(struct span text)
{
    while (text.size && strchr(" \t#*\"", *text.at))
        text = span_from(text, 1);
    while (text.size && strchr(" \t#*\":;,.", text.at[text.size - 1]))
        text.size--;
    return text;
}

/* The title is the nearest heading; failing that, the nearest line that is no whole sentence. */
static void note_prose(struct scanner *scanner, struct span line)
{
    if (!scanner->prose_lines++)
        scanner->first_prose = scanner->line;
    line = span_trim(line);
    struct span title = trim_marks(line);
    bool is_long = utf8_width(title) > WIDEST_TITLE;
    int rank = span_starts(line, "#") ? 4 : is_long ? 1 : span_ends(line, ".") ? 2 : 3;
    if (!title.size || rank < scanner->title_rank || reading_is_prompt(line))
        return;
    scanner->title = span_trim(utf8_head(title, WIDEST_TITLE));
    scanner->title_rank = rank;
}

static void note_strays(struct scanner *scanner, uint64_t first, uint64_t count)
{
    if (!scanner->scan->strays)
        scanner->scan->first_stray = first;
    scanner->scan->strays += count;
}

static void forget_prose(struct scanner *scanner)
{
    scanner->title = SPAN("");
    scanner->title_rank = 0;
    scanner->prose_lines = 0;
}

static struct line_table *current_table(const struct scanner *scanner)
{
    uint32_t count = scanner->scan->tables.count;
    return count ? &scanner->scan->tables.at[count - 1] : NULL;
}

/* Looks for a row with a line number among the next `lines`, up to the next header. */
static bool peek_row(struct scanner *scanner, const struct table_header *header, int lines,
                     struct table_row *row)
{
    struct span rest = scanner->rest, line;
    struct table_header other;
    struct arena *arena = &scanner->scan->arena;
    for (uint64_t number = 0; lines-- && take_content(&rest, &line, &number);) {
        if (table_parse_row(header, line, false, arena, row) && row->has_line)
            return true;
        if (table_parse_header(line, arena, &other))
            break;
    }
    return false;
}

static uint32_t last_line(const struct line_table *table)
{
    return table->rows.count ? table->rows.at[table->rows.count - 1].line : 0;
}

static bool same_columns(const struct table_header *a, const struct table_header *b)
{
    if (a->count != b->count || a->separator != b->separator)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!span_equal(a->columns[i].name, b->columns[i].name))
            return false;
    return true;
}

/* Whether any row from here to the next header has an address. */
static bool address_follows(struct scanner *scanner, const struct table_header *header)
{
    struct span rest = scanner->rest, line;
    struct arena arena = {0};
    struct table_header other;
    struct table_row row;
    bool found = false;
    for (uint64_t number = 0; !found && header->column_of[ROLE_ADDRESS] != NO_ID &&
                              take_content(&rest, &line, &number);) {
        if (table_parse_row(header, line, false, &arena, &row))
            found = table_cell(header, &row, ROLE_ADDRESS).size;
        else if (table_parse_header(line, &arena, &other))
            break;
    }
    arena_free(&arena);
    return found;
}

static void open_table(struct scanner *scanner, struct table_header header, bool addressed)
{
    struct line_table table = {.title = scanner->title,
                               .header_line = scanner->line,
                               .header = header,
                               .addressed = addressed};
    ARRAY_PUSH(scanner->scan->tables, table);
    forget_prose(scanner);
}

static bool read_header(struct scanner *scanner, struct span line)
{
    struct table_header header;
    struct table_row first;
    if (!table_parse_header(line, &scanner->scan->arena, &header) ||
        !peek_row(scanner, &header, header.separator == ' ' ? 1 : LINES_UNDER_HEADER, &first))
        return false;
    /* A long table repeats its header on each page. */
    const struct line_table *table = current_table(scanner);
    if (!table || scanner->prose_lines || !same_columns(&table->header, &header) ||
        first.line <= last_line(table))
        open_table(scanner, header, address_follows(scanner, &header));
    return true;
}

/* A sentence or a numbered heading can pass for a row, above all where only spaces separate. */
static bool is_credible(struct scanner *scanner, const struct line_table *table,
                        const struct table_row *row)
{
    const struct table_header *header = &table->header;
    if (row->is_wordy && table->rows.count && !table->rows.at[0].is_wordy && !row->is_total)
        return false;
    if (header->separator != ' ')
        return !scanner->prose_lines || (row->has_line && row->has_cost && !row->fault) ||
               (row->has_line && !row->is_short && row->line == last_line(table) + 1);
    if (!table->rows.count || table_cell(header, row, ROLE_ADDRESS).size ||
        row->line == last_line(table) + 1 ||
        (!scanner->prose_lines && (row->has_cost || row->is_total)))
        return true;
    struct table_row next;
    return row->has_line && peek_row(scanner, header, 1, &next) &&
           (next.line > row->line || next.has_cost);
}

/* Rows after prose either go on with the listing, or start another under the same header. */
static void resume(struct scanner *scanner, const struct table_row *row)
{
    const struct line_table *table = current_table(scanner);
    if (table->rows.count && row->line <= last_line(table) &&
        table->header.column_of[ROLE_FILE] == NO_ID) {
        open_table(scanner, table->header, table->addressed);
        return;
    }
    note_strays(scanner, scanner->first_prose, scanner->prose_lines);
    forget_prose(scanner);
}

static bool read_row(struct scanner *scanner, struct span line)
{
    struct line_table *table = current_table(scanner);
    struct table_row row;
    if (!table ||
        !table_parse_row(&table->header, line, table->addressed, &scanner->scan->arena, &row))
        return false;
    if (row.is_statistic)
        return true;
    if (!is_credible(scanner, table, &row)) {
        if (row.has_cost && (row.has_line || !row.is_short) && !row.is_total)
            note_strays(scanner, scanner->line, 1);
        return false;
    }
    if (scanner->prose_lines)
        resume(scanner, &row);
    table = current_table(scanner);
    row.input_line = scanner->line;
    ARRAY_PUSH(table->rows, row);
    return true;
}

void table_scan(struct table_scan *scan, struct span text, uint64_t first_line)
{
    struct scanner scanner = {.scan = scan, .rest = text, .line = first_line - 1};
    forget_prose(&scanner);
    for (struct span line; take_content(&scanner.rest, &line, &scanner.line);)
        if (!read_header(&scanner, line) && !read_row(&scanner, line))
            note_prose(&scanner, line);
}

void table_scan_free(struct table_scan *scan)
{
    ARRAY_EACH (table, scan->tables)
        free(table->rows.at);
    free(scan->tables.at);
    arena_free(&scan->arena);
}
