#include "parsers/formats/timings/table.h"

#include "parsers/formats/timings/json.h"
#include "parsers/formats/timings/phrases.h"
#include "parsers/formats/timings/shell.h"
#include "parsers/text/csv.h"

enum {
    MOST_COLUMNS = 256,
    MOST_LINES_ABOVE = 40,
};

enum role {
    ROLE_OTHER, /* Before the times, a parameter; after them, a result. */
    ROLE_IGNORED,
    ROLE_LABEL,
    ROLE_UNIT,
    ROLE_CLOCK,
    ROLE_RUNS,
    ROLE_MEAN,
    ROLE_MEDIAN,
    ROLE_STDDEV,
    ROLE_USER,
    ROLE_SYSTEM,
    ROLE_TIME,
    ROLE_COUNT,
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

/* Tools whose tables are known by these headings. Their other columns may be named anything. */
static const struct writer {
    const char *headings;
    double unit_ms;      /* If no column says. The clock is then the wall's. */
    bool has_aggregates; /* Among its rows. */
} writers[] = {
    {"name|iterations|real time|cpu time|time unit", 0, true},                /* Google Benchmark */
    {"command|mean|stddev|median|user|system|min|max", MS_PER_SECOND, false}, /* hyperfine 1 */
    {"command|time wall clock unit|time wall clock mean|time wall clock stddev|"
     "time wall clock median",
     0, false}, /* hyperfine 2 */
};

struct row {
    struct span cells[MOST_COLUMNS];
    size_t count; /* Without the empty cells at the end. */
    uint64_t lines;
};

struct column {
    enum role role;
    struct span name; /* Without its unit. */
    double unit_ms;
};

struct table {
    struct timings_reader *reader;
    char separator;
    struct span rest;
    uint64_t lines_read;
    struct csv_row written; /* Scratch. */
    struct row heading;
    struct column columns[MOST_COLUMNS];
    size_t count;
    size_t first[ROLE_COUNT]; /* The first column in each role, or MOST_COLUMNS. */
    bool names_times;         /* A heading says that its column holds times. */
    bool labels_by_column;
    bool numbers_runs;           /* In its first column. */
    const struct writer *writer; /* Or NULL. */
};

static void take_row(struct table *table, struct span *text, struct row *row)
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

static struct span cell_at(const struct row *row, size_t column)
{
    return column < row->count ? row->cells[column] : SPAN("");
}

/* Empty rows, comments, and the rule under a Markdown heading. */
static bool is_filler(const struct row *row)
{
    return !row->count || span_starts(row->cells[0], "# ") ||
           span_contains(row->cells[row->count - 1], "---");
}

static bool parse_cell(struct span cell, char mark, struct duration *duration)
{
    return (duration_take_clock(&cell, duration) || duration_take(&cell, mark, duration)) &&
           !cell.size;
}

static bool is_number(struct span cell)
{
    struct duration duration;
    return parse_cell(cell, 0, &duration);
}

static bool names_summary(struct span cell)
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

static bool has(const struct table *table, enum role role)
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

static bool is_summary(const struct table *table)
{
    return has(table, ROLE_MEAN) || has(table, ROLE_MEDIAN);
}

static size_t first_figure(const struct table *table)
{
    return MIN(MIN(table->first[ROLE_MEAN], table->first[ROLE_MEDIAN]), table->first[ROLE_TIME]);
}

static bool take_full_row(struct table *table, struct span *text, struct row *row)
{
    do
        take_row(table, text, row);
    while (is_filler(row) && text->size);
    return !is_filler(row);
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
        has_units |= parse_cell(cell_at(sample, i), 0, &cell) && cell.has_unit;
    }
    index_roles(table);
    table->names_times = first_figure(table) < MOST_COLUMNS;
    size_t times_on[TIMING_CLOCK_CPU + 1] = {0};
    for (size_t i = 0; i < table->count; i++) {
        struct column *column = &table->columns[i];
        bool is_figure = parse_cell(cell_at(sample, i), 0, &cell);
        if (column->role == ROLE_OTHER && is_figure && !table->names_times &&
            cell.has_unit == has_units &&
            (has_units ||
             !(words_are_all(column->name, PARAMETER_WORDS) || (!i && starts_with_sizes(table)))))
            column->role = ROLE_TIME;
        else if (column->role == ROLE_OTHER && cell_at(sample, i).size && !is_figure &&
                 i < first_figure(table) && !has(table, ROLE_LABEL))
            column->role = ROLE_LABEL;
        if (column->role == ROLE_TIME &&
            (times_on[phrase_clock(column->name, false)]++ ||
             (i > table->first[ROLE_TIME] && !phrase_names_nothing(column->name))))
            table->labels_by_column = true;
        index_roles(table);
    }
    /* Only English is known well enough to tell that a heading says no more than "time". */
    struct span name = cell_at(&table->heading, table->first[ROLE_TIME]);
    if (!has(table, ROLE_LABEL) && words_include(name, TIME_WORDS) &&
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

/* Whether the comma after the cell may be a decimal mark, as in "sort 12,5". */
static bool splits_number(const struct table *table, const struct row *row, size_t column)
{
    struct span cell = cell_at(row, column), next = cell_at(row, column + 1);
    size_t size = cell.size;
    while (size && is_digit(cell.at[size - 1]))
        size--;
    bool ends_in_minutes = size > 1 && cell.at[size - 1] == 'm' && is_digit(cell.at[size - 2]);
    return table->separator == ',' && size && size < cell.size &&
           (ends_in_minutes || strchr(" \t:=", cell.at[size - 1])) && is_number(next) &&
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
        if ((splits_number(table, row, i) && reads_as_line) || span_ends(cell, ":"))
            return true;
    }
    return false;
}

static bool all_rows_fit(struct table *table, struct span text)
{
    struct row row;
    while (take_full_row(table, &text, &row))
        if (row.count != table->count || is_printed_time(table, &row) ||
            !(is_number(row.cells[first_figure(table)]) || names_summary(row.cells[0])))
            return false;
    return true;
}

/* The first row without an empty cell, if one is near; or else the first. */
static bool find_sample(struct table *table, struct row *sample)
{
    struct span text = table->rest;
    for (int rows = 0; rows < MOST_LINES_ABOVE && take_full_row(table, &text, sample); rows++) {
        size_t filled = 0;
        while (cell_at(sample, filled).size)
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
    take_row(table, &text, &table->heading);
    table->rest = text;
    if (!table->heading.count || span_starts(table->heading.cells[0], "# "))
        return false;
    for (size_t i = 0; i < table->heading.count; i++)
        if (is_number(table->heading.cells[i]) || span_contains(table->heading.cells[i], ": "))
            return false;
    struct row sample;
    if (!find_sample(table, &sample))
        return false;
    table->labels_by_column = false;
    assign_roles(table, &sample);
    know_writer(table);
    bool is_plain = table->names_times && classify(table->heading.cells[0]).role == ROLE_LABEL;
    if (first_figure(table) == MOST_COLUMNS || (!is_plain && is_printed_time(table, &sample)))
        return false;
    if (table->count == 1 || !table->names_times)
        return (table->names_times || table->count > 1) && all_rows_fit(table, table->rest);
    return is_number(cell_at(&sample, first_figure(table))) ||
           (sample.count > 1 && has(table, ROLE_LABEL) &&
            phrase_names_nothing(table->columns[first_figure(table)].name));
}

/* sort,12.5    or    sort,12.5,ms */
static bool try_without_heading(struct table *table)
{
    static const enum role roles[] = {ROLE_LABEL, ROLE_TIME, ROLE_UNIT};
    struct span text = table->rest = table->reader->text;
    struct row row;
    if (table->separator == '\t' || !take_full_row(table, &text, &row) || is_number(row.cells[0]) ||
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

static bool find_table(struct table *table)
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

static struct span cell_for(const struct table *table, const struct row *row, enum role role)
{
    return cell_at(row, table->first[role]);
}

static bool read_figure(struct table *table, const struct row *row, size_t column,
                        struct duration *duration)
{
    struct timings_reader *reader = table->reader;
    struct span cell = cell_at(row, column), unit = cell_for(table, row, ROLE_UNIT);
    if (!parse_cell(cell, reader->options.mark, duration))
        return timings_error(reader, "expected a time in column %zu, not '%.*s'", column + 1,
                             SPAN_ARG(cell));
    if (unit.size && unit_length(unit) == 0)
        return timings_error(reader, "'%.*s' is no unit of time; use ns, us, ms or s",
                             SPAN_ARG(unit));
    double unit_ms = table->columns[column].unit_ms;
    if (!duration->has_unit && (unit_ms > 0 || unit.size))
        duration_give_unit(duration, unit_ms > 0 ? unit_ms : unit_length(unit));
    return timings_settle(reader, duration);
}

/* "size=100 threads=2" */
static const char *parameters_of(const struct table *table, const struct row *row)
{
    const char *text = "";
    for (size_t i = 0; i < first_figure(table); i++) {
        const struct column *column = &table->columns[i];
        if (column->role == ROLE_OTHER ||
            (column->role == ROLE_LABEL && i != table->first[ROLE_LABEL]))
            text = arena_printf(&table->reader->arena, "%s%s%.*s=%.*s", text, *text ? " " : "",
                                SPAN_ARG(column->name), SPAN_ARG(cell_at(row, i)));
    }
    return text;
}

static struct timing *add_figure(struct table *table, const struct row *row, struct span name,
                                 struct duration duration)
{
    struct span label = cell_for(table, row, ROLE_LABEL), clock = cell_for(table, row, ROLE_CLOCK);
    if (table->labels_by_column && !is_summary(table))
        label = span_trim(span_of(
            arena_printf(&table->reader->arena, "%.*s %.*s", SPAN_ARG(label), SPAN_ARG(name))));
    struct timing_entry *entry =
        timings_add(table->reader, label,
                    phrase_clock(clock.size ? clock : name, table->labels_by_column), duration);
    entry->detail = parameters_of(table, row);
    return &entry->timing;
}

static bool read_summary(struct table *table, const struct row *row)
{
    bool has_mean = cell_for(table, row, ROLE_MEAN).size;
    size_t column = table->first[has_mean || !has(table, ROLE_MEDIAN) ? ROLE_MEAN : ROLE_MEDIAN];
    struct span name = table->columns[column].name, count = cell_for(table, row, ROLE_RUNS);
    struct duration mean, median, stddev = {0};
    uint64_t runs = TIMING_UNCOUNTED;
    if (count.size && (!span_to_unsigned(count, &runs) || !runs || runs >= TIMING_UNCOUNTED))
        return timings_error(table->reader, "expected a number of runs, not '%.*s'",
                             SPAN_ARG(count));
    if (has(table, ROLE_STDDEV) && table->columns[table->first[ROLE_STDDEV]].unit_ms == 0)
        table->columns[table->first[ROLE_STDDEV]].unit_ms = table->columns[column].unit_ms;
    if (!read_figure(table, row, column, &mean) ||
        (cell_for(table, row, ROLE_STDDEV).size &&
         !read_figure(table, row, table->first[ROLE_STDDEV], &stddev)))
        return false;
    struct timing *timing = add_figure(table, row, name, mean);
    timing->runs = has_mean || runs == 1 ? (uint32_t)runs : TIMING_MEDIAN;
    timing->stddev_ms = stddev.amount;
    if (!has_mean || runs == 1 || !cell_for(table, row, ROLE_MEDIAN).size)
        return true;
    if (!read_figure(table, row, table->first[ROLE_MEDIAN], &median))
        return false;
    add_figure(table, row, name, median)->runs = TIMING_MEDIAN;
    return true;
}

static bool read_runs(struct table *table, const struct row *row)
{
    struct duration duration, system;
    for (size_t i = 0; i < table->count; i++) {
        if (table->columns[i].role != ROLE_TIME)
            continue;
        if (!cell_at(row, i).size) {
            if (!table->labels_by_column)
                timings_warn(table->reader, "column %zu has no time", i + 1);
        } else if (read_figure(table, row, i, &duration)) {
            add_figure(table, row, table->columns[i].name, duration);
        } else {
            return false;
        }
    }
    if (!cell_for(table, row, ROLE_USER).size || !cell_for(table, row, ROLE_SYSTEM).size)
        return true;
    if (!read_figure(table, row, table->first[ROLE_USER], &duration) ||
        !read_figure(table, row, table->first[ROLE_SYSTEM], &system))
        return false;
    duration.amount += system.amount;
    add_figure(table, row, SPAN("cpu"), duration);
    return true;
}

/* A row of totals or means has their name in place of its number. */
static bool is_run(struct table *table, const struct row *row)
{
    if (table->writer)
        return !table->writer->has_aggregates || !timings_is_aggregate(row->cells[0]);
    for (size_t i = 0; i < MIN(table->count, row->count); i++)
        if (names_summary(row->cells[i]) && i <= first_figure(table) &&
            (table->columns[i].role == ROLE_IGNORED || table->columns[i].role == ROLE_TIME))
            return false;
    bool is_numbered = is_number(row->cells[0]);
    table->numbers_runs |=
        is_numbered && table->columns->role == ROLE_IGNORED && !has(table, ROLE_LABEL);
    if (is_numbered || !table->numbers_runs)
        return true;
    timings_warn(table->reader, "left out a row that has no number of a run");
    return false;
}

static bool read_row(struct table *table, const struct row *row)
{
    size_t figure = first_figure(table);
    bool repeats_heading =
        table->heading.count && span_equal(cell_at(row, figure), table->heading.cells[figure]);
    if (is_filler(row) || repeats_heading || !is_run(table, row))
        return true;
    if (!table->heading.count && !table->reader->options.mark && splits_number(table, row, 0))
        return timings_error(table->reader,
                             "this comma may part two cells or mark decimals; give --decimal-mark "
                             "point for the first, or comma for the second");
    if (row->count > table->count)
        return timings_error(table->reader,
                             "this row has %zu cells for %zu headings; put quotes round a cell "
                             "that holds a '%c'",
                             row->count, table->count, table->separator);
    if (row->count == 1 && table->count > 1 && !is_number(row->cells[0])) {
        timings_warn(table->reader, "left out a line that holds no time");
        return true;
    }
    return is_summary(table) ? read_summary(table, row) : read_runs(table, row);
}

static bool read_rows(struct table *table)
{
    struct timings_reader *reader = table->reader;
    size_t figure = first_figure(table);
    reader->is_sure =
        table->names_times && (table->columns[figure].unit_ms > 0 || has(table, ROLE_UNIT));
    reader->point_may_group = table->separator == ';';
    for (struct row row; table->rest.size; table->lines_read += row.lines) {
        reader->line = table->lines_read + 1;
        take_row(table, &table->rest, &row);
        if (!read_row(table, &row))
            return false;
    }
    return true;
}

bool timings_read_table(struct timings_reader *reader, bool *is_table)
{
    struct table *table = arena_alloc(&reader->arena, 1, sizeof *table);
    table->reader = reader;
    /* With a decimal comma, "real 0,10" has the shape of a row. */
    *is_table = find_table(table) && (table->names_times || !shell_has_time(reader->text));
    bool ok = !*is_table || read_rows(table);
    free(table->written.at);
    return ok;
}
