/* Tables of cost by source line, as VTune and its like export them and as people paste them. */
#include "parsers/formats/line_table/reader.h"

#include "parsers/base/utf8.h"
#include "parsers/formats/line_table/costs.h"
#include "parsers/formats/line_table/figures.h"

#include <inttypes.h>

enum {
    LINES_PROBED = 2000,
    /* Lines that a table leaves out become empty lines of its listing. */
    MOST_EMPTY_LINES = 4 * 1024 * 1024,
    NO_BREAK_SPACE = 0xa0,
};

struct quote {
    uint32_t file, line;
    uint64_t order;
    struct span text;
};

struct reader {
    struct reading *reading;
    ARRAY(struct quote) quotes;
    struct strings titles;
    struct id_list title_uses;
    struct buffer scratch;
};

/* As UTF-8, and with plain spaces for those that word processors keep from breaking, except
 * where they group digits. */
static void add_line(struct buffer *text, struct span line)
{
    while (line.size) {
        bool after_digit = text->size && is_digit(text->at[text->size - 1]);
        uint32_t c = utf8_take(&line);
        bool groups = after_digit && line.size && is_digit(*line.at);
        utf8_add(text, !c || (c == NO_BREAK_SPACE && !groups) ? ' ' : c);
    }
    buffer_add_char(text, '\n');
}

enum bid line_table_probe(struct span start)
{
    struct span rest = start, line;
    for (int i = 0; i < LINES_PROBED && span_take_line(&rest, &line); i++)
        continue;
    start = span_between(start.at, rest.at);
    if (!start.size || memchr(start.at, '\0', start.size))
        return BID_NONE;
    struct buffer text = {0};
    while (span_take_line(&start, &line))
        if (text.size || terms_mention_line_column(line))
            add_line(&text, line);
    struct table_scan scan = {0};
    table_scan(&scan, buffer_span(&text), 1);
    enum bid bid = BID_NONE;
    ARRAY_EACH (table, scan.tables)
        ARRAY_EACH (row, table->rows)
            if (row->has_line && (row->has_cost || table->addressed))
                bid = BID_LIKELY;
    table_scan_free(&scan);
    buffer_free(&text);
    return bid;
}

/* The title, made unlike every other. A slash in a sentence must not pass for a folder's. */
static const char *listing_name(struct reader *reader, struct span title, uint32_t number)
{
    struct buffer *name = &reader->scratch;
    bool is_path = !span_contains(title, " ");
    name->size = 0;
    for (size_t i = 0; i < title.size; i++) {
        bool is_slash = !is_path && (title.at[i] == '/' || title.at[i] == '\\');
        buffer_add(name, is_slash ? SPAN("∕") : (struct span){&title.at[i], 1});
    }
    if (!title.size)
        buffer_printf(name, "table %" PRIu32, number);
    uint32_t id = strings_id(&reader->titles, buffer_span(name));
    if (id >= reader->title_uses.count)
        ARRAY_PUSH(reader->title_uses, 0);
    if (reader->title_uses.at[id]++)
        buffer_printf(name, " (table %" PRIu32 ")", number);
    return build_text(reader->reading->profile, buffer_span(name));
}

/* VTune writes "[Unknown]" and the like. */
static struct span known(struct span cell)
{
    return span_starts(cell, "[Unknown") || span_is(cell, "???") ? SPAN("") : cell;
}

static uint32_t locate(struct reader *reader, const struct line_table *table,
                       const struct table_row *row, struct span listing)
{
    struct profile *profile = reader->reading->profile;
    const struct table_header *header = &table->header;
    bool has_file = header->column_of[ROLE_FILE] != NO_ID;
    bool has_function = header->column_of[ROLE_FUNCTION] != NO_ID;
    struct span path = has_file ? known(table_cell(header, row, ROLE_FILE)) : listing;
    struct span name = has_function ? known(table_cell(header, row, ROLE_FUNCTION)) : path;
    struct location location = {.file = build_file(profile, path), .line = row->line};
    if (header->column_of[ROLE_SOURCE] != NO_ID && location.file != UNKNOWN && row->line)
        ARRAY_PUSH(reader->quotes, (struct quote){location.file, row->line, row->input_line,
                                                  table_cell(header, row, ROLE_SOURCE)});
    if (name.size)
        location.function =
            build_function(profile, name, location.file,
                           build_object(profile, known(table_cell(header, row, ROLE_OBJECT))));
    return build_location(profile, location);
}

static void report_doubts(struct reading *reading, const struct line_table *table)
{
    const struct table_row *first = NULL;
    uint32_t count = 0;
    ARRAY_EACH (row, table->rows)
        if (row->doubt && !count++)
            first = row;
    if (first)
        diag_warning(reading->input->diag, reading->input->name, first->input_line,
                     "this row is ambiguous (%" PRIu32 " in the table): %s; paste the table with "
                     "its tabs, or save it as CSV",
                     count, first->doubt);
}

/* Whether a cost of the last row is not a number, though the row above it has one there. */
static bool ends_in_broken_number(const struct line_table *table)
{
    const struct table_row *last = &table->rows.at[table->rows.count - 1];
    struct figure figure;
    for (uint32_t i = 0; i < table->header.count && table->rows.count > 1; i++)
        if (table->header.columns[i].role == ROLE_COST && !figure_is_absent(last->cells[i]) &&
            !figure_parse(last->cells[i], &figure) && figure_parse(last[-1].cells[i], &figure))
            return true;
    return false;
}

/* A last row without a line end counts, unless it has visibly lost something. */
static void drop_unfinished_row(struct reading *reading, struct line_table *table)
{
    const struct table_row *last = &table->rows.at[table->rows.count - 1];
    if (!reading->input->unterminated || last->input_line != reading->input->line)
        return;
    bool others_short = false;
    ARRAY_EACH (row, table->rows)
        others_short |= row != last && row->is_short;
    if (last->fault || (last->is_short && !others_short) || ends_in_broken_number(table)) {
        reading_cut_short(reading, "its last line is unfinished");
        table->rows.count--;
    }
}

static bool read_table(struct reader *reader, struct line_table *table, uint32_t number)
{
    if (!table->rows.count)
        return true;
    drop_unfinished_row(reader->reading, table);
    ARRAY_EACH (row, table->rows)
        if (row->fault)
            return table_error(reader->reading, row->input_line, "%s", row->fault);
    report_doubts(reader->reading, table);
    struct span listing = span_of(listing_name(reader, table->title, number));
    uint32_t *locations = memory_zeroed(table->rows.count, sizeof *locations);
    for (uint32_t i = 0; i < table->rows.count; i++)
        if (!table->rows.at[i].is_total)
            locations[i] = locate(reader, table, &table->rows.at[i], listing);
    bool ok = table_add_costs(reader->reading, table, locations);
    free(locations);
    return ok;
}

static int compare_quotes(const void *left, const void *right)
{
    const struct quote *a = left, *b = right;
    if (a->file != b->file)
        return ORDER(a->file, b->file);
    if (a->line != b->line)
        return ORDER(a->line, b->line);
    return !a->text.size != !b->text.size ? ORDER(!a->text.size, !b->text.size)
                                          : ORDER(a->order, b->order);
}

/* Makes a file's text from its quotes, which start at `first`. Returns where the next file's do. */
static uint32_t build_listing(struct reader *reader, uint32_t first, uint32_t *empty_lines)
{
    struct profile *profile = reader->reading->profile;
    const struct quote *quotes = reader->quotes.at;
    struct source_file *file = &profile->files.at[quotes[first].file];
    struct buffer *text = &reader->scratch;
    uint32_t next = first, line = quotes[first].line - 1, lines_above = line;
    bool has_text = false;
    text->size = 0;
    for (; next < reader->quotes.count && quotes[next].file == quotes[first].file; next++) {
        const struct quote *quote = &quotes[next];
        if (quote->line == line)
            continue;
        uint32_t gap = quote->line - line - 1;
        if (gap > MOST_EMPTY_LINES - *empty_lines) {
            file->problem = "the table's lines lie too far apart to show them all";
            file->doubt = SOURCE_UNLIKE;
            continue;
        }
        *empty_lines += gap;
        buffer_repeat(text, '\n', gap);
        buffer_add(text, quote->text);
        buffer_add_char(text, '\n');
        line = quote->line;
        has_text |= quote->text.size > 0;
    }
    if (has_text) {
        build_source_text(profile, quotes[first].file, buffer_span(text));
        file->lines_above = lines_above;
    }
    return next;
}

static bool read_tables(struct reader *reader, struct table_scan *scan)
{
    struct reading *reading = reader->reading;
    for (uint32_t i = 0; i < scan->tables.count; i++)
        if (!read_table(reader, &scan->tables.at[i], i + 1))
            return false;
    if (!reading->profile->events.count)
        return reading_error(reading, "found no table: it needs a header that names a line column "
                                      "and a cost, such as 'Line Clockticks Source'");
    ARRAY_SORT(reader->quotes, compare_quotes);
    for (uint32_t next = 0, empty_lines = 0; next < reader->quotes.count;)
        next = build_listing(reader, next, &empty_lines);
    reading->skipped_lines = scan->strays;
    reading->first_skipped_line = scan->first_stray;
    reading->first_skipped_cause = "it could not be placed as a row of the table";
    return true;
}

/* What a cell means depends on the rest of its column, so the whole text is read first. */
bool line_table_read(struct reading *reading)
{
    struct buffer text = {0};
    uint64_t first_line = reading->input->line + 1;
    for (struct span line; input_line(reading->input, &line);)
        add_line(&text, line);
    struct table_scan scan = {0};
    table_scan(&scan, buffer_span(&text), first_line);
    struct reader reader = {.reading = reading};
    bool ok = !reading->input->failed && read_tables(&reader, &scan);
    free(reader.quotes.at);
    free(reader.title_uses.at);
    strings_free(&reader.titles);
    buffer_free(&reader.scratch);
    table_scan_free(&scan);
    buffer_free(&text);
    return ok;
}
