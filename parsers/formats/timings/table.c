#include "parsers/formats/timings/table.h"

#include "parsers/formats/timings/json.h"
#include "parsers/formats/timings/layout.h"
#include "parsers/formats/timings/phrases.h"
#include "parsers/formats/timings/shell.h"

static bool is_summary(const struct table *table)
{
    return layout_has(table, ROLE_MEAN) || layout_has(table, ROLE_MEDIAN);
}

static struct span cell_for(const struct table *table, const struct row *row, enum role role)
{
    return layout_cell(row, table->first[role]);
}

static bool read_figure(struct table *table, const struct row *row, size_t column,
                        struct duration *duration)
{
    struct timings_reader *reader = table->reader;
    struct span cell = layout_cell(row, column), unit = cell_for(table, row, ROLE_UNIT);
    if (!layout_parse_cell(cell, reader->options.mark, duration))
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
    for (size_t i = 0; i < layout_first_figure(table); i++) {
        const struct column *column = &table->columns[i];
        if (column->role == ROLE_OTHER ||
            (column->role == ROLE_LABEL && i != table->first[ROLE_LABEL]))
            text = arena_printf(&table->reader->arena, "%s%s%.*s=%.*s", text, *text ? " " : "",
                                SPAN_ARG(column->name), SPAN_ARG(layout_cell(row, i)));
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
    size_t column =
        table->first[has_mean || !layout_has(table, ROLE_MEDIAN) ? ROLE_MEAN : ROLE_MEDIAN];
    struct span name = table->columns[column].name, count = cell_for(table, row, ROLE_RUNS);
    struct duration mean, median, stddev = {0};
    uint64_t runs = TIMING_UNCOUNTED;
    if (count.size && (!span_to_unsigned(count, &runs) || !runs || runs >= TIMING_UNCOUNTED))
        return timings_error(table->reader, "expected a number of runs, not '%.*s'",
                             SPAN_ARG(count));
    if (layout_has(table, ROLE_STDDEV) && table->columns[table->first[ROLE_STDDEV]].unit_ms == 0)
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
        if (!layout_cell(row, i).size) {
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
        if (layout_names_summary(row->cells[i]) &&
            (table->columns[i].role == ROLE_IGNORED || table->columns[i].role == ROLE_TIME))
            return false;
    bool is_numbered = layout_is_number(row->cells[0]);
    table->numbers_runs |=
        is_numbered && table->columns->role == ROLE_IGNORED && !layout_has(table, ROLE_LABEL);
    if (is_numbered || !table->numbers_runs)
        return true;
    timings_warn(table->reader, "left out a row that has no number of a run");
    return false;
}

static bool read_row(struct table *table, const struct row *row)
{
    size_t figure = layout_first_figure(table);
    bool repeats_heading =
        table->heading.count && span_equal(layout_cell(row, figure), table->heading.cells[figure]);
    if (layout_is_filler(row) || repeats_heading || !is_run(table, row))
        return true;
    if (!table->heading.count && !table->reader->options.mark &&
        layout_splits_number(table, row, 0))
        return timings_error(table->reader,
                             "this comma may part two cells or mark decimals; give --decimal-mark "
                             "point for the first, or comma for the second");
    if (row->count > table->count)
        return timings_error(table->reader,
                             "this row has %zu cells for %zu headings; put quotes round a cell "
                             "that holds a '%c'",
                             row->count, table->count, table->separator);
    if (row->count == 1 && table->count > 1 && !layout_is_number(row->cells[0])) {
        timings_warn(table->reader, "left out a line that holds no time");
        return true;
    }
    return is_summary(table) ? read_summary(table, row) : read_runs(table, row);
}

static bool read_rows(struct table *table)
{
    struct timings_reader *reader = table->reader;
    size_t figure = layout_first_figure(table);
    reader->is_sure =
        table->names_times && (table->columns[figure].unit_ms > 0 || layout_has(table, ROLE_UNIT));
    reader->point_may_group = table->separator == ';';
    for (struct row row; table->rest.size; table->lines_read += row.lines) {
        reader->line = table->lines_read + 1;
        layout_take_row(table, &table->rest, &row);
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
    *is_table = layout_find(table) && (table->names_times || !shell_has_time(reader->text));
    bool ok = !*is_table || read_rows(table);
    free(table->written.at);
    return ok;
}
