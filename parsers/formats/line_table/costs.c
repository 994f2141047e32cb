#include "parsers/formats/line_table/costs.h"

#include "parsers/formats/line_table/figures.h"

/* What the cells of one column show. */
struct survey {
    uint32_t numbers, texts;
    uint32_t units; /* A bit for each enum figure_unit that a number other than 0 has. */
    char decimal_mark, doubtful_mark;
    const struct table_row *doubtful_row;
    double least_sum; /* Of the percentages on lines, if each was rounded up. */
};

struct column_reader {
    struct reading *reading;
    const struct line_table *table;
    uint32_t column;
    struct span name;
    struct survey survey;
    char decimal_mark;
    bool follows_figures; /* The table has costs that are no percentages. */
    uint32_t event;
};

static struct survey survey_column(const struct line_table *table, uint32_t column)
{
    struct survey survey = {0};
    if (table->header.columns[column].role != ROLE_COST)
        return survey;
    bool is_named_percent = span_contains(table->header.columns[column].name, "%");
    ARRAY_EACH (row, table->rows) {
        struct figure figure;
        if (!figure_parse(row->cells[column], &figure)) {
            survey.texts += !figure_is_absent(row->cells[column]);
            continue;
        }
        survey.numbers++;
        if ((figure.unit == FIGURE_PERCENT || is_named_percent) && row->has_line &&
            !row->is_total) {
            double step, value = numeral_to_double(&figure.numeral, figure.numeral.doubtful, &step);
            survey.least_sum += figure.is_negative ? -value : MAX(value - step / 2, 0);
        }
        if (figure.unit != FIGURE_PLAIN || !span_is(figure.numeral.digits, "0"))
            survey.units |= 1U << figure.unit;
        if (figure.numeral.mark)
            survey.decimal_mark = figure.numeral.mark;
        if (figure.numeral.doubtful && !survey.doubtful_row) {
            survey.doubtful_mark = figure.numeral.doubtful;
            survey.doubtful_row = row;
        }
    }
    return survey;
}

/* "1,234" means what the other numbers of its column, or else of its table, show. */
static char choose_decimal_mark(const struct column_reader *reader, char table_mark)
{
    const struct survey *survey = &reader->survey;
    bool plain = survey->units == 1U << FIGURE_PLAIN;
    char separator = reader->table->header.separator;
    if (survey->decimal_mark || !survey->doubtful_row)
        return survey->decimal_mark;
    if (table_mark)
        return table_mark;
    if (plain && terms_name_a_count(reader->name))
        return 0;
    if (survey->doubtful_mark == '.' && separator != ';')
        return '.';
    bool is_fraction = separator == ';' || !plain || survey->doubtful_mark == '.';
    struct input *input = reader->reading->input;
    diag_warning(input->diag, input->name, survey->doubtful_row->input_line,
                 "'%.*s' is ambiguous: its '%c' was read as %s; save the table without grouped "
                 "digits, or with another number of decimals",
                 SPAN_ARG(survey->doubtful_row->cells[reader->column]), survey->doubtful_mark,
                 is_fraction ? "a decimal mark" : "grouping thousands");
    if (is_fraction)
        return survey->doubtful_mark;
    return 0;
}

static bool is_percent(const struct column_reader *reader)
{
    return reader->survey.units & 1U << FIGURE_PERCENT || span_contains(reader->name, "%");
}

/* VTune's "CPU Time:Total" holds callees' time again, beside "CPU Time:Self". */
static bool repeats_self(const struct column_reader *reader)
{
    struct span stem = reader->name;
    if (!span_take_suffix(&stem, "Total") || !stem.size)
        return false;
    const struct table_header *header = &reader->table->header;
    for (uint32_t i = 0; i < header->count; i++) {
        struct span other = header->columns[i].name;
        if (span_take_suffix(&other, "Self") && span_equal(other, stem))
            return true;
    }
    return false;
}

/* Shares of one whole add up to 100% at most. Beside other costs, a percentage is as likely to be
 * of its own line, as "L1 Bound" is, unless its name says otherwise. */
static bool is_ratio(const struct column_reader *reader)
{
    return terms_name_a_ratio(reader->name) ||
           (is_percent(reader) && (reader->survey.least_sum > 100 ||
                                   (reader->follows_figures && !terms_name_a_share(reader->name))));
}

static bool holds_costs(const struct column_reader *reader)
{
    if (reader->table->header.columns[reader->column].role != ROLE_COST ||
        reader->survey.texts > reader->survey.numbers)
        return false;
    if (!is_ratio(reader) && !repeats_self(reader))
        return true;
    struct input *input = reader->reading->input;
    diag_note(input->diag, input->name, reader->table->header_line,
              "left out the column '%.*s', whose values do not add up", SPAN_ARG(reader->name));
    return false;
}

static bool declare_event(struct column_reader *reader)
{
    struct profile *profile = reader->reading->profile;
    const struct table_header *header = &reader->table->header;
    uint64_t line = reader->table->header_line;
    uint32_t units = reader->survey.units;
    for (uint32_t i = 0; i < reader->column; i++)
        if (span_equal(header->columns[i].name, reader->name))
            return table_error(reader->reading, line, "two columns are named '%.*s'; rename one",
                               SPAN_ARG(reader->name));
    const char *unit = is_percent(reader) ? "%" : units & 1U << FIGURE_SECONDS ? "seconds" : "";
    reader->event = profile_find_event(profile, reader->name);
    if (reader->event == NO_ID)
        reader->event = build_event(profile, reader->name, EVENT_SAMPLED);
    if (reader->event == NO_ID)
        return table_error(reader->reading, line,
                           "there are more costs than the limit of %d events", LIMIT_EVENTS);
    struct event *event = &profile->events.at[reader->event];
    bool mixed = (units & 1U << FIGURE_SECONDS && units != 1U << FIGURE_SECONDS) ||
                 (units && event->magnitude && strcmp(event->unit, unit) != 0);
    if (mixed)
        return table_error(
            reader->reading, line,
            "the numbers under '%.*s' are in different units; give all or none a unit",
            SPAN_ARG(reader->name));
    if (!event->magnitude)
        event->unit = unit;
    return true;
}

/* Each figure, the total's too, may have been rounded by half of the last digit. */
static void check_total(const struct column_reader *reader, const struct table_row *row,
                        int64_t total, int64_t sum)
{
    const struct event *event = &reader->reading->profile->events.at[reader->event];
    int64_t slack = event->scale || *event->unit ? reader->survey.numbers / 2 + 1 : 0;
    struct input *input = reader->reading->input;
    if (is_percent(reader))
        return;
    if (total > decimal_saturating_add(sum, slack))
        reading_cut_short(reader->reading, "the rows of a table add up to less than its total");
    else if (decimal_saturating_add(total, slack) < sum)
        diag_warning(input->diag, input->name, row->input_line,
                     "the rows under '%.*s' add up to more than this total",
                     SPAN_ARG(reader->name));
}

static bool add_column(struct column_reader *reader, const uint32_t *locations)
{
    struct profile *profile = reader->reading->profile;
    const struct line_table *table = reader->table;
    int64_t costs[LIMIT_EVENTS] = {0};
    int64_t *cost = &costs[reader->event];
    struct decimal sum = {0}, subtotal = {0};
    for (uint32_t i = 0; i < table->rows.count; i++) {
        const struct table_row *row = &table->rows.at[i];
        struct span cell = row->cells[reader->column];
        struct figure figure;
        struct decimal value;
        int64_t all, part;
        if (figure_is_absent(cell))
            continue;
        if (!figure_parse(cell, &figure))
            return table_error(reader->reading, row->input_line,
                               "'%.*s' under '%.*s' is not a number", SPAN_ARG(span_head(cell, 80)),
                               SPAN_ARG(reader->name));
        if (!figure_value(&figure, reader->decimal_mark, &value) ||
            !build_count(profile, reader->event, value, cost) ||
            !build_count(profile, reader->event, sum, &all) ||
            !build_count(profile, reader->event, subtotal, &part))
            return table_error(reader->reading, row->input_line, OVERFLOW_CAUSE);
        /* A total whose label is missing or in an unknown language still shows by its figure. */
        bool is_sum = !row->has_line && i > 1 && i + 1 == table->rows.count && *cost == all;
        if (row->is_total || is_sum) {
            if (i && *cost != part)
                check_total(reader, row, *cost, all);
            subtotal = (struct decimal){0};
        } else if (!build_self(profile, locations[i], costs) || !decimal_add(&sum, value) ||
                   !decimal_add(&subtotal, value)) {
            return table_error(reader->reading, row->input_line, OVERFLOW_CAUSE);
        }
    }
    return true;
}

bool table_add_costs(struct reading *reading, const struct line_table *table,
                     const uint32_t *locations)
{
    const struct table_header *header = &table->header;
    char table_mark = 0;
    for (uint32_t i = 0; i < header->count && !table_mark; i++)
        table_mark = survey_column(table, i).decimal_mark;
    bool has_costs = false;
    /* The first event is the default one, so shares come after the figures that they are of. */
    for (int shares = 0; shares <= 1; shares++) {
        bool has_figures = has_costs;
        for (uint32_t i = 0; i < header->count; i++) {
            struct column_reader reader = {.reading = reading,
                                           .table = table,
                                           .column = i,
                                           .follows_figures = has_figures,
                                           .name = header->columns[i].name,
                                           .survey = survey_column(table, i)};
            if (is_percent(&reader) != shares || !holds_costs(&reader))
                continue;
            has_costs = true;
            reader.decimal_mark = choose_decimal_mark(&reader, table_mark);
            if (!declare_event(&reader) || !add_column(&reader, locations))
                return false;
        }
    }
    return has_costs ||
           table_error(reading, table->header_line, "no column of this table holds costs");
}
