#include "parsers/formats/perf_stat/rows.h"

#include "parsers/text/csv.h"
#include "parsers/text/numerals.h"

static struct stat_row empty_row(void)
{
    struct span none = SPAN("");
    return (struct stat_row){.time = none,
                             .scope = none,
                             .value = none,
                             .unit = none,
                             .event = none,
                             .qualifier = none,
                             .running = none,
                             .error = none};
}

static bool is_whole(struct span text)
{
    uint64_t value;
    return span_to_unsigned(text, &value);
}

static bool is_number(struct span text)
{
    return numeral_take_digits(&text).size && !text.size;
}

static bool is_event_name(struct span text)
{
    return text.size && (is_letter(*text.at) || *text.at == '_' || *text.at == '{' ||
                         (is_digit(*text.at) && span_contains(text, "/")));
}

/* Nine decimals after a point, whatever the locale. */
bool stat_is_time(struct span word)
{
    struct span seconds = span_take_field(&word, '.');
    return word.size == 9 && is_whole(seconds) && is_whole(word);
}

static bool take_absence(struct span *text, enum counter_state *state)
{
    if (span_take(text, "<not counted>"))
        *state = COUNTER_NOT_COUNTED;
    else if (span_take(text, "<not supported>"))
        *state = COUNTER_NOT_SUPPORTED;
    return *state != COUNTER_COUNTED;
}

static bool is_cpu(struct span word)
{
    return span_take(&word, "CPU") && is_whole(word);
}

/* S0, S0-D0-C3, N1: a socket, core or node. The number of its CPUs follows. */
static bool is_cpu_group(struct span word)
{
    return (span_take(&word, "S") || span_take(&word, "N")) &&
           is_whole(span_take_field(&word, '-')) && (!word.size || is_letter(*word.at));
}

/* kworker/u8:1-4021 */
static bool is_thread(struct span word)
{
    size_t dash = span_find_last(word, '-');
    return dash != SPAN_NOT_FOUND && is_whole(span_from(word, dash + 1));
}

struct span stat_running_of_text(struct span line)
{
    line = span_trim_right(line);
    if (!span_take_suffix(&line, "%)") && !span_take_suffix(&line, "%]"))
        return SPAN("");
    const char *end = span_end(line);
    while (line.size && !strchr("([ ", line.at[line.size - 1]))
        line.size--;
    return span_ends(span_trim_right(line), "+-") ? SPAN("") : span_between(span_end(line), end);
}

/* ( +-  0.63% ) */
struct span stat_error_of_text(struct span line)
{
    size_t sign = span_find(line, "( +-");
    line =
        span_trim_left(span_from(line, sign == SPAN_NOT_FOUND ? line.size : sign + strlen("( +-")));
    return span_take_field(&line, '%');
}

static void take_text_scope(struct span *text, struct stat_row *row)
{
    enum {
        THREAD_NAME_WORDS = 4
    };
    struct span rest = *text, first = span_take_word(&rest), word = first;
    if (is_cpu_group(word))
        span_take_word(&rest);
    else if (!is_cpu(word) && (is_number(word) || span_starts(word, "<not")))
        return;
    else if (!is_cpu(word)) {
        for (int i = 1; i < THREAD_NAME_WORDS && !is_thread(word); i++)
            word = span_take_word(&rest);
        if (!is_thread(word))
            return;
        row->per_thread = true;
    }
    row->scope = span_between(first.at, span_end(word));
    *text = rest;
}

bool stat_is_usual_unit(struct span word)
{
    static const char *const units[] = {"msec", "ns", "us", "Joules", "MiB", "Bytes"};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_is(word, units[i]))
            return true;
    return false;
}

/* " msec task-clock", " task-clock (msec)", "      cycles    /user.slice" */
static bool read_text_names(struct span text, struct stat_row *row)
{
    enum {
        MOST_NAMES = 3
    };
    bool adjoins = span_starts(text, " ") && !span_starts(text, "  ");
    struct span names[MOST_NAMES], word;
    size_t count = 0;
    while ((word = span_take_word(&text)).size && *word.at != '#' && *word.at != '(' &&
           !(*word.at == '[' && span_contains(span_between(word.at, span_end(text)), "%]"))) {
        if (count == MOST_NAMES)
            return false;
        names[count++] = word;
    }
    if (!count)
        return false;
    row->is_complete = word.size > 0;
    if (span_is(word, "(msec)"))
        row->unit = SPAN("msec");
    size_t event = count == MOST_NAMES || (count == 2 && (adjoins || stat_is_usual_unit(names[0])));
    if (event)
        row->unit = names[0];
    row->event = names[event];
    if (event + 1 < count)
        row->qualifier = names[event + 1];
    return is_event_name(row->event);
}

/*      2,000.25 msec task-clock:u      #    0.999 CPUs utilized     ( +-  0.63% )  (66.67%)
 *   1.001047559 S0-D0-C1    2     <not counted>      cycles */
bool stat_row_from_text(struct span line, struct stat_row *row)
{
    *row = empty_row();
    struct span rest = line, after = line, word = span_take_word(&after);
    if (stat_is_time(word)) {
        row->time = word;
        rest = after;
    }
    take_text_scope(&rest, row);
    rest = span_trim_left(rest);
    if (!take_absence(&rest, &row->state) && !(row->value = numeral_take_digits(&rest)).size)
        return false;
    if (span_take(&rest, "(ms)")) /* simpleperf's */
        row->unit = SPAN("msec");
    row->running = stat_running_of_text(rest);
    row->error = stat_error_of_text(rest);
    return rest.size && is_blank(*rest.at) && read_text_names(rest, row);
}

struct fields {
    struct span rest;
    char separator;
};

/* perf never quotes, but a spreadsheet may have. */
static struct span take_field(struct fields *fields)
{
    struct span cell = csv_take_cell(&fields->rest, fields->separator);
    return span_trim(csv_plain(cell, fields->separator, NULL));
}

static struct span peek_field(struct fields fields)
{
    return take_field(&fields);
}

/* Under -x, a decimal comma splits a number in two: 40,50,msec */
static struct span take_number_field(struct fields *fields)
{
    struct span field = take_field(fields), next = peek_field(*fields);
    span_take_suffix(&next, "%");
    if (fields->separator == ',' && is_whole(field) && is_whole(next) &&
        next.at == span_end(field) + 1 && (next.size == 2 || next.size == 6))
        return span_between(field.at, span_end(take_field(fields)));
    return field;
}

static void take_csv_prefixes(struct fields *fields, struct stat_row *row)
{
    struct span first = peek_field(*fields);
    row->is_summary = span_is(first, "summary");
    if (stat_is_time(first))
        row->time = first;
    if (row->time.size || row->is_summary) {
        take_field(fields);
        first = peek_field(*fields);
    }
    row->per_thread = is_thread(first);
    if (is_cpu(first) || is_cpu_group(first) || row->per_thread)
        row->scope = take_field(fields);
    if (is_cpu_group(first) && !row->per_thread)
        take_field(fields);
}

/* An event may hold the separator between its slashes, or before its modifiers under -x: */
static struct span take_csv_event(struct fields *fields)
{
    struct span event = take_field(fields), part = event;
    for (bool open = false; fields->rest.size; event = span_between(event.at, span_end(part))) {
        for (size_t i = 0; i < part.size; i++)
            open ^= part.at[i] == '/';
        if (!open && !(fields->separator == ':' && is_event_name(peek_field(*fields))))
            break;
        if (is_whole(peek_field(*fields)))
            break;
        part = take_field(fields);
    }
    return event;
}

/* What follows the event: [cgroup] [variance] run-time percentage. */
static void read_csv_tail(struct fields fields, struct stat_row *row)
{
    if (fields.rest.size && !span_ends(peek_field(fields), "%") && !is_number(peek_field(fields)))
        row->qualifier = take_field(&fields);
    struct fields after_variance = fields;
    struct span variance = take_number_field(&after_variance);
    if (span_take_suffix(&variance, "%")) {
        row->error = variance;
        fields = after_variance;
    }
    struct span run_time = take_field(&fields), running = take_number_field(&fields);
    row->is_complete = is_whole(run_time) && is_number(running);
    if (row->is_complete)
        row->running = running;
}

/* 1.001047559,CPU0,162000,,cpu/event=0xd1,umask=0x20/,2.10%,40500000,100.00,4.000,M/sec */
bool stat_row_from_csv(struct span line, char separator, struct stat_row *row)
{
    *row = empty_row();
    struct fields fields = {span_starts(line, " ") ? span_trim_left(line) : line, separator};
    take_csv_prefixes(&fields, row);
    if (take_absence(&fields.rest, &row->state)) {
        take_field(&fields);
    } else {
        struct span value = row->value = take_number_field(&fields);
        if (!take_absence(&value, &row->state) && !is_number(value))
            return false;
    }
    /* The oldest releases have no unit field. */
    struct fields after_unit = fields;
    struct span unit = take_field(&after_unit);
    if (!unit.size || stat_is_usual_unit(unit) ||
        (is_event_name(peek_field(after_unit)) && !span_contains(unit, "/"))) {
        row->unit = unit;
        fields = after_unit;
    }
    row->event = take_csv_event(&fields);
    read_csv_tail(fields, row);
    return is_event_name(row->event) && (!row->unit.size || !is_digit(*row->unit.at));
}

/* A JSON library would not do: perf writes decimal commas here too, and escapes nothing. */
static struct span json_member(struct span line, const char *quoted_key)
{
    size_t at = span_find(line, quoted_key);
    if (at == SPAN_NOT_FOUND)
        return SPAN("");
    struct span rest = span_trim_left(span_from(line, at + strlen(quoted_key)));
    if (!span_take(&rest, ":"))
        return SPAN("");
    rest = span_trim_left(rest);
    if (!span_take(&rest, "\""))
        return numeral_take_digits(&rest);
    return span_contains(rest, "\"") ? span_take_field(&rest, '"') : SPAN("");
}

/* {"interval" : 10.010095649, "counter-value" : "1371.000000", "unit" : "", "event" : "cs", ...} */
bool stat_row_from_json(struct span line, struct stat_row *row)
{
    static const char *const scopes[] = {"\"thread\"",  "\"cpu\"", "\"core\"",   "\"cache\"",
                                         "\"cluster\"", "\"die\"", "\"socket\"", "\"node\""};
    *row = empty_row();
    line = span_trim(line);
    if (!span_starts(line, "{"))
        return false;
    struct span value = row->value = json_member(line, "\"counter-value\"");
    if (!take_absence(&value, &row->state) && !is_number(value))
        return false;
    for (size_t i = 0; i < COUNT_OF(scopes) && !row->scope.size; i++) {
        row->scope = json_member(line, scopes[i]);
        row->per_thread = row->scope.size && i == 0;
    }
    row->is_json = true;
    row->time = json_member(line, "\"interval\"");
    row->unit = json_member(line, "\"unit\"");
    row->event = json_member(line, "\"event\"");
    row->qualifier = json_member(line, "\"cgroup\"");
    row->running = json_member(line, "\"pcnt-running\"");
    row->error = json_member(line, "\"variance\"");
    row->is_complete = span_ends(line, "}") || row->running.size;
    return row->event.size > 0;
}
