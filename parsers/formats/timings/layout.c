#include "parsers/formats/timings/layout.h"

#include "parsers/formats/timings/phrases.h"

enum {
    MOST_LINES_ABOVE = 40,
};

/* The first role whose vocabulary makes up the whole heading, with any words for time. */
static const struct {
    enum role role;
    const char *vocabulary;
} headings[] = {
    {ROLE_TIME, TIME_WORDS "|value|real|cpu|total"},
    {ROLE_CLOCK, "clock|timer"},
    {ROLE_TIME, TIME_WORDS "|clock"},
    {ROLE_UNIT, "unit|units|clock|" TIME_WORDS},
    {ROLE_RUNS, "runs|repeats|repetitions|samples"},
    {ROLE_MEAN, "mean|avg|average|clock|" TIME_WORDS},
    {ROLE_MEDIAN, "median|clock|" TIME_WORDS},
    {ROLE_STDDEV, "stddev|stdev|std|dev|sd|standard|deviation|clock|" TIME_WORDS},
    {ROLE_USER, "user|time"},
    {ROLE_SYSTEM, "sys|system|time"},
    {ROLE_IGNORED, RUN_WORDS "|iterations|i|id|index|no|nr|number|date|timestamp|start|end|seed"},
    {ROLE_LABEL, "label|name|command|benchmark|version|variant|algorithm|method|test|case|"
                 "implementation|function|program|kernel|routine"},
};

static const struct writer writers[] = {
    {"name|iterations|real time|cpu time|time unit", 0, true},                /* Google Benchmark */
    {"command|mean|stddev|median|user|system|min|max", MS_PER_SECOND, false}, /* hyperfine 1 */
    {"command|time wall clock unit|time wall clock mean|time wall clock stddev|"
     "time wall clock median",
     0, false}, /* hyperfine 2 */
};

void layout_take_row(struct table *table, struct span *text, struct row *row)
{
    const char *start = text->at;
    csv_take_row(text, table->separator, &table->written);
    row->count = row->lines = 0;
    for (uint32_t i = 0; i < MIN(table->written.count, MOST_COLUMNS); i++) {
        row->cells[i] =
            span_trim(csv_plain(table->written.at[i], table->separator, &table->reader->arena));
        row->count = row->cells[i].size ? i + 1 : row->count;
    }
    for (; start < text->at; start++)
        row->lines += *start == '\n';
}

struct span layout_cell(const struct row *row, size_t column)
{
    return column < row->count ? row->cells[column] : SPAN("");
}

bool layout_is_filler(const struct row *row)
{
    return !row->count || span_starts(row->cells[0], "# ") ||
           span_contains(row->cells[row->count - 1], "---");
}

bool layout_parse_cell(struct span cell, char mark, struct duration *duration)
{
    return (duration_take_clock(&cell, duration) || duration_take(&cell, mark, duration)) &&
           !cell.size;
}

bool layout_is_number(struct span cell)
{
    struct duration duration;
    return layout_parse_cell(cell, 0, &duration);
}

bool layout_names_summary(struct span cell)
{
    return words_is_listed(phrase_trim(cell), WORDS_FOR_TOTALS "|" WORDS_FOR_STATISTICS);
}

static struct column classify(struct span heading)
{
    struct column column = {.name = heading};
    column.unit_ms = phrase_take_unit(&column.name);
    if (words_are_all(heading, "") && column.unit_ms == 0)
        return (struct column){.role = ROLE_IGNORED};
    for (size_t i = 0; i < COUNT_OF(headings) && !column.role; i++)
        if (words_are_all(column.name, headings[i].vocabulary))
            column.role = headings[i].role;
    if (!column.role && (column.unit_ms > 0 || words_include(heading, TIME_WORDS)))
        column.role = ROLE_TIME;
    return column;
}

bool layout_has(const struct table *table, enum role role)
{
    return table->first[role] < MOST_COLUMNS;
}

static void index_roles(struct table *table)
{
    for (size_t role = 0; role < ROLE_COUNT; role++)
        table->first[role] = MOST_COLUMNS;
    for (size_t i = table->count; i-- > 0;)
        table->first[table->columns[i].role] = i;
}

size_t layout_first_figure(const struct table *table)
{
    return MIN(MIN(table->first[ROLE_MEAN], table->first[ROLE_MEDIAN]), table->first[ROLE_TIME]);
}

static bool take_full_row(struct table *table, struct span *text, struct row *row)
{
    do
        layout_take_row(table, text, row);
    while (layout_is_filler(row) && text->size);
    return !layout_is_filler(row);
}

/* Whether the first column goes 100, 200, 400, as a size does and neither a time nor a counter. */
static bool starts_with_sizes(struct table *table)
{
    struct row row;
    uint64_t first = 0, last = 0, size, rows = 0;
    for (struct span text = table->rest; take_full_row(table, &text, &row); last = size) {
        if (!span_to_unsigned(row.cells[0], &size) || size < last)
            return false;
        first = rows++ ? first : size;
    }
    return rows > 2 && last / 2 >= first && last > rows;
}

/* Where no heading says so, the first text is the label, and the numbers are the times: those with
 * a unit, if there are any. */
static void assign_roles(struct table *table, const struct row *sample)
{
    bool has_units = false;
    struct duration cell;
    table->count = table->heading.count;
    for (size_t i = 0; i < table->count; i++) {
        table->columns[i] = classify(table->heading.cells[i]);
        has_units |= layout_parse_cell(layout_cell(sample, i), 0, &cell) && cell.has_unit;
    }
    index_roles(table);
    table->names_times = layout_first_figure(table) < MOST_COLUMNS;
    size_t times_on[TIMING_CLOCK_CPU + 1] = {0};
    for (size_t i = 0; i < table->count; i++) {
        struct column *column = &table->columns[i];
        bool is_figure = layout_parse_cell(layout_cell(sample, i), 0, &cell);
        if (column->role == ROLE_OTHER && is_figure && !table->names_times &&
            cell.has_unit == has_units &&
            (has_units ||
             !(words_are_all(column->name, PARAMETER_WORDS) || (!i && starts_with_sizes(table)))))
            column->role = ROLE_TIME;
        else if (column->role == ROLE_OTHER && layout_cell(sample, i).size && !is_figure &&
                 i < layout_first_figure(table) && !layout_has(table, ROLE_LABEL))
            column->role = ROLE_LABEL;
        if (column->role == ROLE_TIME &&
            (times_on[phrase_clock(column->name, false)]++ ||
             (i > table->first[ROLE_TIME] && !phrase_names_nothing(column->name))))
            table->labels_by_column = true;
        index_roles(table);
    }
    /* Only English is known well enough to tell that a heading says no more than "time". */
    struct span name = layout_cell(&table->heading, table->first[ROLE_TIME]);
    if (!layout_has(table, ROLE_LABEL) && words_include(name, TIME_WORDS) &&
        !words_include(name, ENGLISH_TIME_WORDS) &&
        span_equal(name, table->columns[table->first[ROLE_TIME]].name))
        table->labels_by_column = true;
}

static void know_writer(struct table *table)
{
    table->writer = NULL;
    for (const struct writer *writer = writers; writer < writers + COUNT_OF(writers); writer++) {
        size_t missing = 1;
        for (const char *bar = writer->headings; *bar; bar++)
            missing += *bar == '|';
        for (size_t i = 0; i < table->count && missing; i++)
            missing -= words_is_listed(table->heading.cells[i], writer->headings);
        if (!missing)
            table->writer = writer;
    }
    for (size_t i = 0; table->writer && i < table->count; i++) {
        struct column *column = &table->columns[i];
        if (!words_is_listed(table->heading.cells[i], table->writer->headings))
            column->role = ROLE_IGNORED;
        if (table->writer->unit_ms > 0)
            *column = (struct column){column->role, SPAN("wall"), table->writer->unit_ms};
        table->labels_by_column = false;
    }
    index_roles(table);
}

bool layout_splits_number(const struct table *table, const struct row *row, size_t column)
{
    struct span cell = layout_cell(row, column), next = layout_cell(row, column + 1);
    size_t size = cell.size;
    while (size && is_digit(cell.at[size - 1]))
        size--;
    bool ends_in_minutes = size > 1 && cell.at[size - 1] == 'm' && is_digit(cell.at[size - 2]);
    return table->separator == ',' && size && size < cell.size &&
           (ends_in_minutes || strchr(" \t:=", cell.at[size - 1])) && layout_is_number(next) &&
           !span_contains(next, ".");
}

/* "sort: 12,5 ms" is no row, though a comma parts it. */
static bool is_printed_time(const struct table *table, const struct row *row)
{
    for (size_t i = 0; i + 1 < row->count; i++) {
        struct span cell = row->cells[i], next = row->cells[i + 1];
        bool reads_as_line = span_contains(cell, ":") || span_contains(cell, " = ") ||
                             table->reader->options.mark == ',' ||
                             (next.size && !is_digit(span_end(next)[-1]));
        if ((layout_splits_number(table, row, i) && reads_as_line) || span_ends(cell, ":"))
            return true;
    }
    return false;
}

static bool all_rows_fit(struct table *table, struct span text)
{
    struct row row;
    while (take_full_row(table, &text, &row))
        if (row.count != table->count || is_printed_time(table, &row) ||
            !(layout_is_number(row.cells[layout_first_figure(table)]) ||
              layout_names_summary(row.cells[0])))
            return false;
    return true;
}

/* The first row without an empty cell, if one is near; or else the first. */
static bool find_sample(struct table *table, struct row *sample)
{
    struct span text = table->rest;
    for (int rows = 0; rows < MOST_LINES_ABOVE && take_full_row(table, &text, sample); rows++) {
        size_t filled = 0;
        while (layout_cell(sample, filled).size)
            filled++;
        if (filled >= table->heading.count)
            return true;
        /* Prose ends the search, so that a sentence is not taken for a heading. */
        if (table->written.count < table->heading.count)
            break;
    }
    text = table->rest;
    return take_full_row(table, &text, sample);
}

static bool try_heading(struct table *table, struct span text)
{
    layout_take_row(table, &text, &table->heading);
    table->rest = text;
    if (!table->heading.count || span_starts(table->heading.cells[0], "# "))
        return false;
    for (size_t i = 0; i < table->heading.count; i++)
        if (layout_is_number(table->heading.cells[i]) ||
            span_contains(table->heading.cells[i], ": "))
            return false;
    struct row sample;
    if (!find_sample(table, &sample))
        return false;
    table->labels_by_column = false;
    assign_roles(table, &sample);
    know_writer(table);
    bool is_plain = table->names_times && classify(table->heading.cells[0]).role == ROLE_LABEL;
    if (layout_first_figure(table) == MOST_COLUMNS ||
        (!is_plain && is_printed_time(table, &sample)))
        return false;
    if (table->count == 1 || !table->names_times)
        return (table->names_times || table->count > 1) && all_rows_fit(table, table->rest);
    /* Under plain headings, a first time that is damaged is an error and no sign of other text. */
    const struct column *figure = &table->columns[layout_first_figure(table)];
    bool has_number = false;
    for (size_t i = 0; i < sample.count; i++)
        has_number |= layout_is_number(sample.cells[i]);
    return layout_is_number(layout_cell(&sample, layout_first_figure(table))) ||
           (has_number && (figure->unit_ms > 0 || table->writer) && sample.count == table->count) ||
           (sample.count > 1 && layout_has(table, ROLE_LABEL) &&
            phrase_names_nothing(figure->name));
}

/* sort,12.5    or    sort,12.5,ms */
static bool try_without_heading(struct table *table)
{
    static const enum role roles[] = {ROLE_LABEL, ROLE_TIME, ROLE_UNIT};
    struct span text = table->rest = table->reader->text;
    struct row row;
    if (table->separator == '\t' || !take_full_row(table, &text, &row) ||
        layout_is_number(row.cells[0]) ||
        (row.count != 2 && (row.count != 3 || unit_length(row.cells[2]) == 0)))
        return false;
    /* sort: 1 s, 250 ms */
    if (span_contains(row.cells[0], ": ") || words_include(row.cells[0], "took"))
        return false;
    table->count = row.count;
    for (size_t i = 0; i < table->count; i++)
        table->columns[i] = (struct column){.role = roles[i]};
    index_roles(table);
    table->heading.count = 0;
    table->lines_read = 0;
    table->names_times = table->labels_by_column = false;
    table->writer = NULL;
    return all_rows_fit(table, table->rest);
}

bool layout_find(struct table *table)
{
    static const char separators[] = "\t;,|";
    struct span text = table->reader->text, line;
    for (uint64_t above = 0; above < MOST_LINES_ABOVE && span_take_line(&text, &line); above++) {
        for (const char *separator = separators; *separator; separator++) {
            table->separator = *separator;
            bool is_alone = !above && *separator == '|';
            if ((is_alone || span_find_last(line, *separator) != SPAN_NOT_FOUND) &&
                try_heading(table, span_between(line.at, span_end(text)))) {
                table->lines_read = above + table->heading.lines;
                return true;
            }
        }
    }
    for (const char *separator = separators; *separator; separator++) {
        table->separator = *separator;
        if (try_without_heading(table))
            return true;
    }
    return false;
}
