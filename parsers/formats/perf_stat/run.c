#include "parsers/formats/perf_stat/run.h"

#include "parsers/model/events.h"
#include "parsers/text/numerals.h"

#include <inttypes.h>
#include <math.h>

/* The decimal mark may only show on the run's last lines, so both readings are summed. */
struct stat_sum {
    const char *unit;
    enum counter_state state;
    struct decimal with_point, with_comma;
    double running_percent; /* The lowest of its rows'. */
    double error_percent;   /* The highest. */
    bool has_error;
};

static struct span counter_name(struct stat_run *run, const struct stat_row *row)
{
    run->key.size = 0;
    buffer_add(&run->key, row->event);
    if (row->qualifier.size)
        buffer_printf(&run->key, " %.*s", SPAN_ARG(row->qualifier));
    return buffer_span(&run->key);
}

static struct span slot_name(struct stat_run *run, const struct stat_row *row)
{
    counter_name(run, row);
    buffer_add_char(&run->key, '\n');
    buffer_add(&run->key, row->scope);
    return buffer_span(&run->key);
}

/* -1, 0 or 1 as the row's interval lies before, at or after the latest. */
static int compare_time(const struct stat_run *run, const struct stat_row *row,
                        struct decimal *time)
{
    if (!numeral_parse_fraction(row->time, time, NULL))
        *time = run->time;
    return ORDER(decimal_to_double(*time), decimal_to_double(run->time));
}

bool stat_run_ends_before(struct stat_run *run, const struct stat_row *row)
{
    struct decimal time;
    if (!run->sums.count || (row->is_summary && run->intervals))
        return false;
    if ((row->time.size > 0) != (run->intervals > 0))
        return true;
    if (run->intervals)
        return compare_time(run, row, &time) < 0;
    return strings_find(&run->slots, slot_name(run, row)) == 0;
}

/* False for an event that was asked for twice, as in two groups: the first count stands. */
static bool claim_slot(struct stat_run *run, const struct stat_row *row)
{
    struct decimal time;
    if (row->time.size && (compare_time(run, row, &time) > 0 || !run->intervals)) {
        run->time = time;
        run->intervals++;
        run->rows_in_interval = 0;
    }
    run->per_thread |= row->per_thread;
    uint32_t slot = strings_id(&run->slots, slot_name(run, row));
    if (slot == run->slot_intervals.count)
        ARRAY_PUSH(run->slot_intervals, NO_ID);
    else if (run->slot_intervals.at[slot] == run->intervals)
        return false;
    run->slot_intervals.at[slot] = run->intervals;
    run->rows_in_interval++;
    return true;
}

/* Old releases print a clock in milliseconds with no unit, and some new ones in nanoseconds. Only
 * the old ones have decimals, outside of JSON, which they lack. */
static bool is_in_nanoseconds(const struct stat_row *row, const struct numeral *number)
{
    if (row->unit.size)
        return span_is(row->unit, "ns");
    bool has_decimals = number->mark && span_find_last(row->value, number->mark) != SPAN_NOT_FOUND;
    return row->is_json || !has_decimals;
}

/* "12,3456" is a whole count in the Chinese locales that group by four. */
static bool may_be_myriads(struct span digits)
{
    size_t comma = span_find(digits, ",");
    return comma <= 4 && digits.size == comma + 5 && *digits.at != '0';
}

/* The row's value if the decimal mark is a point, and if it is a comma. */
static bool parse_value(struct stat_run *run, struct reading *reading, const struct stat_row *row,
                        struct decimal *with_point, struct decimal *with_comma)
{
    enum {
        NS_TO_MSEC = 6,
        LONGEST_QUOTE = 40,
    };
    struct span text = row->value;
    struct numeral number;
    bool is_number = numeral_take(&text, &number);
    if (may_be_myriads(number.digits))
        number = (struct numeral){.digits = number.digits, .doubtful = ','};
    if (!row->unit.size || span_is(row->unit, "ns")) /* These are whole. */
        number.doubtful = 0;
    if (event_is_clock(row->event) && is_in_nanoseconds(row, &number))
        number.exponent -= NS_TO_MSEC;
    if (!is_number || !numeral_to_decimal(&number, '.', with_point) ||
        !numeral_to_decimal(&number, ',', with_comma))
        return reading_error(reading, "'%.*s' is not a number, or overflows a signed 64-bit count",
                             SPAN_ARG(span_head(row->value, LONGEST_QUOTE)));
    if (!run->mark)
        run->mark = number.mark;
    if (number.doubtful && !run->doubtful_line) {
        run->doubtful_line = reading->input->line;
        run->doubtful_text = build_text(reading->profile, row->value);
    }
    return true;
}

void stat_run_note_running(struct stat_run *run, struct span percent)
{
    struct decimal value;
    if (!run->sums.count || run->latest == NO_ID ||
        !numeral_parse_fraction(percent, &value, run->mark ? NULL : &run->mark))
        return;
    double *lowest = &run->sums.at[run->latest].running_percent;
    *lowest = MIN(*lowest, decimal_to_double(value));
}

void stat_run_note_error(struct stat_run *run, struct span percent)
{
    struct decimal value;
    if (!run->sums.count || run->latest == NO_ID || !numeral_parse_fraction(percent, &value, NULL))
        return;
    struct stat_sum *sum = &run->sums.at[run->latest];
    sum->error_percent = MAX(sum->error_percent, decimal_to_double(value));
    sum->has_error = true;
}

static uint32_t sum_for(struct stat_run *run, struct profile *profile, const struct stat_row *row)
{
    uint32_t id = strings_id(&run->names, counter_name(run, row));
    if (id == run->sums.count) {
        struct span unit = event_is_clock(row->event) ? SPAN("msec") : row->unit;
        ARRAY_PUSH(run->sums, (struct stat_sum){.unit = build_text(profile, unit),
                                                .state = row->state,
                                                .running_percent = 100});
    }
    return id;
}

bool stat_run_add(struct stat_run *run, struct reading *reading, const struct stat_row *row)
{
    run->latest = NO_ID;
    if (row->is_summary && run->intervals)
        return true;
    bool is_first = claim_slot(run, row);
    uint32_t id = sum_for(run, reading->profile, row);
    if (id == LIMIT_EVENTS)
        return reading_error(reading, "the run has more than the limit of %d events", LIMIT_EVENTS);
    struct stat_sum *sum = &run->sums.at[id];
    if (row->state != COUNTER_COUNTED || (!is_first && sum->state == COUNTER_COUNTED))
        return true;
    struct decimal with_point, with_comma;
    if (!parse_value(run, reading, row, &with_point, &with_comma))
        return false;
    sum->state = COUNTER_COUNTED;
    run->latest = id;
    stat_run_note_running(run, row->running);
    stat_run_note_error(run, row->error);
    return (decimal_add(&sum->with_point, with_point) &&
            decimal_add(&sum->with_comma, with_comma)) ||
           reading_error(reading, OVERFLOW_CAUSE);
}

void stat_run_add_seconds(struct stat_run *run, const char *name, struct decimal seconds)
{
    if (strings_id(&run->names, span_of(name)) == run->sums.count)
        ARRAY_PUSH(run->sums, (struct stat_sum){.unit = "seconds",
                                                .with_point = seconds,
                                                .with_comma = seconds,
                                                .running_percent = 100});
    if (run->has_elapsed_error && seconds.units > 0 && strcmp(name, "elapsed") == 0) {
        struct stat_sum *sum = &run->sums.at[strings_id(&run->names, span_of(name))];
        sum->error_percent = fabs(run->elapsed_error) * 100 / decimal_to_double(seconds);
        sum->has_error = true;
    }
}

/* Whole counts must agree exactly; the others were rounded or scaled in each interval. */
static bool sums_agree(const struct stat_sum *a, const struct stat_sum *b, uint32_t rows)
{
    double x = decimal_to_double(a->with_point), y = decimal_to_double(b->with_point);
    if (a->running_percent < 100 || b->running_percent < 100)
        return true;
    return fabs(x - y) <= (*a->unit ? 0.01 * (rows + 1.0) : 0);
}

bool stat_run_sums_up(const struct stat_run *run, const struct stat_run *earlier)
{
    if (run->intervals || !earlier->intervals)
        return false;
    for (uint32_t i = 0; i < earlier->sums.count; i++) {
        uint32_t id = strings_find(&run->names, earlier->names.texts.at[i]);
        if (id == NO_ID || !sums_agree(&run->sums.at[id], &earlier->sums.at[i],
                                       earlier->intervals * earlier->slots.texts.count))
            return false;
    }
    return true;
}

static void commit_facts(const struct stat_run *run, struct profile *profile, uint32_t number)
{
    build_fact(profile, number, SPAN(FACT_COMMAND), span_of(run->command));
    if (!run->repeats)
        return;
    char text[DECIMAL_TEXT_SIZE];
    snprintf(text, sizeof text, "%" PRIu64, run->repeats);
    build_fact(profile, number, SPAN("repeats"), span_of(text));
    if (run->each_count == run->repeats)
        build_fact(profile, number, SPAN("elapsed in each run"), buffer_span(&run->each));
    double nanoseconds = run->elapsed_error * sqrt((double)run->repeats) * 1e9;
    if (run->has_elapsed_error && nanoseconds < (double)INT64_MAX)
        build_fact(profile, number, SPAN("elapsed stddev"),
                   decimal_format((struct decimal){llround(nanoseconds), 9}, text));
}

/* The text leaves out a spread of 0. -x and -j do not say how many runs there were. */
static uint32_t repeats_behind(const struct stat_run *run, const struct stat_sum *sum)
{
    enum {
        ASSUMED_REPEATS = 5
    };
    bool is_known = sum->has_error || (run->has_elapsed_error && !*sum->unit);
    if (!is_known || run->repeats == 1)
        return 0;
    return run->repeats ? (uint32_t)MIN(run->repeats, (uint64_t)INT32_MAX) : ASSUMED_REPEATS;
}

bool stat_run_commit(const struct stat_run *run, struct reading *reading)
{
    struct profile *profile = reading->profile;
    if (!run->sums.count)
        return true;
    if (run->doubtful_line && !run->mark)
        return diag_error(reading->input->diag, reading->input->name, run->doubtful_line,
                          "nothing shows whether '%s' has decimals or grouped digits; bring the "
                          "'seconds time elapsed' line too, or run perf stat under LC_ALL=C",
                          run->doubtful_text);
    uint32_t count = profile->counters.count;
    uint32_t number = count ? profile->counters.at[count - 1].run + 1 : 1;
    for (uint32_t i = 0; i < run->sums.count; i++) {
        const struct stat_sum *sum = &run->sums.at[i];
        struct counter *counter =
            build_counter(profile, number, run->names.texts.at[i], span_of(sum->unit));
        counter->state = sum->state;
        counter->value = run->mark == ',' ? sum->with_comma : sum->with_point;
        counter->running_percent = sum->running_percent;
        counter->repeats = repeats_behind(run, sum);
        counter->error_percent = counter->repeats ? sum->error_percent : 0;
    }
    commit_facts(run, profile, number);
    return true;
}

void stat_run_clear(struct stat_run *run)
{
    free(run->sums.at);
    free(run->slot_intervals.at);
    strings_free(&run->names);
    strings_free(&run->slots);
    buffer_free(&run->key);
    buffer_free(&run->each);
    *run = (struct stat_run){0};
}
