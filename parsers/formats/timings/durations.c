#include "parsers/formats/timings/durations.h"

#include "parsers/text/numerals.h"
#include "parsers/formats/timings/phrases.h"

#include "parsers/base/utf8.h"

#include <math.h>

enum {
    LONGEST_NUMBER = 64,
    GROUP_DIGITS = 3,
    SIXTY = 60,
};

static const struct unit {
    const char *names;
    double ms;
    bool needs_more; /* Alone, "5m" is as likely to be metres. */
} units[] = {
    {"ns|nsec|nsecs|nanos|nanosec|nanosecs|nanosecond|nanoseconds|нс", 1e-6, false},
    {"us|µs|μs|\xb5s|usec|usecs|µsec|μsec|micros|microsec|microsecs|microsecond|microseconds|мкс",
     1e-3, false},
    {"ms|msec|msecs|millis|millisec|millisecs|millisecond|milliseconds|мс", 1, false},
    {"s|sec|secs|second|seconds|с|сек", MS_PER_SECOND, false},
    {"min|mins|minute|minutes", 60e3, false},
    {"m", 60e3, true},
    {"hr|hrs|hour|hours", 3600e3, false},
    {"h", 3600e3, true},
    {"day|days", 86400e3, true},
    {"d", 86400e3, true},
};

static const struct unit *find_unit(struct span name)
{
    char wanted[sizeof "microseconds"];
    /* "1M" is a million, and "3D" a shape. */
    if (name.size >= sizeof wanted || span_is(name, "M") || span_is(name, "D"))
        return NULL;
    snprintf(wanted, sizeof wanted, "%.*s", SPAN_ARG(name));
    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (struct span names = span_of(units[i].names); names.size;)
            if (span_is_ignoring_case(span_take_field(&names, '|'), wanted))
                return &units[i];
    return NULL;
}

double unit_from_name(struct span name)
{
    const struct unit *unit = find_unit(name);
    return unit && !unit->needs_more ? unit->ms : 0;
}

/* Latin, Greek and Cyrillic letters, and the micro sign. */
static struct span take_letters(struct span *text)
{
    const char *start = text->at;
    for (struct span rest = *text; rest.size; *text = rest) {
        uint32_t c = utf8_take(&rest);
        if (c < 0x80 ? !is_letter((char)c) : c != 0xb5 && (c < 0x370 || c > 0x4ff))
            break;
    }
    return span_between(start, text->at);
}

/* "ms", or the two words of "milli seconds". */
static const struct unit *take_unit_name(struct span *text)
{
    struct span name = take_letters(text), rest = *text;
    if (!name.size || find_unit(name) || !(span_take(&rest, " ") || span_take(&rest, "-")))
        return find_unit(name);
    struct span second = take_letters(&rest);
    char joined[2 * sizeof "microseconds"];
    snprintf(joined, sizeof joined, "%.*s%.*s", SPAN_ARG(name), SPAN_ARG(second));
    *text = rest;
    return name.size > 1 ? find_unit(span_of(joined)) : NULL;
}

static size_t count_digits(struct span text)
{
    size_t count = 0;
    while (count < text.size && is_digit(text.at[count]))
        count++;
    return count;
}

static struct span skip_spaces(struct span text)
{
    text = span_trim_left(text);
    while (span_take(&text, "\xc2\xa0") || span_take(&text, "\xe2\x80\xaf") ||
           span_take(&text, "\xe2\x80\x89") || span_take(&text, "\xa0"))
        continue;
    return text;
}

static const struct unit *take_unit(struct span *text)
{
    struct span rest = skip_spaces(*text);
    const char *closer = span_take(&rest, "(") ? ")" : span_take(&rest, "[") ? "]" : "";
    const struct unit *unit = take_unit_name(&rest);
    /* In "max: 5 min: 3", the word starts the next label. */
    bool is_label = unit && unit->ms > MS_PER_SECOND &&
                    (span_starts(rest, ":") || span_starts(span_trim_left(rest), "="));
    if (!unit || is_label || span_starts(rest, "_") || !span_take(&rest, closer))
        return NULL;
    span_take(&rest, "(s)");
    *text = rest;
    return unit;
}

/* The "e-2" of "1.5e-2", or Fortran's "D-02", which always has its sign. */
static int take_exponent(struct span *text)
{
    struct span rest = span_from(*text, 1);
    if (!span_starts(*text, "e") && !span_starts(*text, "E") && !span_starts(*text, "D+") &&
        !span_starts(*text, "D-"))
        return 0;
    bool negative = !span_take(&rest, "+") && span_take(&rest, "-");
    size_t digits = count_digits(rest);
    uint64_t exponent;
    if (digits > GROUP_DIGITS || !span_to_unsigned(span_head(rest, digits), &exponent))
        return 0;
    *text = span_from(rest, digits);
    return negative ? -(int)exponent : (int)exponent;
}

/* Where the decimal mark is, or SPAN_NOT_FOUND. False if the separators make no sense, as in a
 * date or a version. */
static bool find_mark(struct span number, char mark, struct duration *duration, size_t *at)
{
    size_t last = number.size;
    while (last && number.at[last - 1] != '.' && number.at[last - 1] != ',')
        last--;
    *at = last ? last - 1 : SPAN_NOT_FOUND;
    if (!last)
        return true;
    char separator = number.at[*at];
    struct span before = span_head(number, *at);
    bool fits_group = number.size - last == GROUP_DIGITS;
    if (span_find_last(before, separator) != SPAN_NOT_FOUND) {
        duration->mark = separator == ',' ? '.' : ',';
        *at = SPAN_NOT_FOUND;
        return fits_group;
    }
    if (!fits_group || !before.size || before.size > GROUP_DIGITS || *before.at == '0') {
        duration->mark = separator;
        return true;
    }
    duration->doubtful = separator;
    if (mark && mark != separator)
        *at = SPAN_NOT_FOUND;
    return true;
}

/* The rest of "1_000" or "1_000.5". */
static void take_underscored(struct span *text)
{
    const char *start = text->at;
    while (span_starts(*text, "_") && count_digits(span_from(*text, 1)) == GROUP_DIGITS)
        *text = span_from(*text, 1 + GROUP_DIGITS);
    size_t decimals = count_digits(span_from(*text, 1));
    if (text->at != start && decimals && span_starts(*text, "."))
        *text = span_from(*text, 1 + decimals);
}

/* The point of "5. ms" or "5.e-3", but not that of "1. second pass" or "2. US data". */
static void take_last_point(struct span *text)
{
    struct span rest = *text;
    if (!span_take(&rest, "."))
        return;
    struct span after = rest, name = skip_spaces(rest);
    take_exponent(&after);
    const struct unit *unit = after.at == rest.at ? take_unit(&after) : NULL;
    struct span next = span_trim_left(after);
    if (unit ? !take_letters(&next).size || (unit->ms < MS_PER_SECOND && *name.at >= 'a')
             : after.at != rest.at)
        *text = rest;
}

static bool take_number(struct span *text, char mark, struct duration *duration)
{
    struct span rest = *text;
    span_take(&rest, ".");
    if (!local_number_take(&rest).size)
        return false;
    take_underscored(&rest);
    struct span number = span_between(text->at, rest.at);
    size_t mark_at, size = 0;
    if (number.size > LONGEST_NUMBER || !find_mark(number, mark, duration, &mark_at))
        return false;
    char plain[LONGEST_NUMBER + sizeof "e-2147483648"];
    if (mark_at == SPAN_NOT_FOUND)
        take_last_point(&rest);
    int exponent = take_exponent(&rest);
    for (size_t i = 0; i < number.size; i++) {
        if (is_digit(number.at[i])) {
            plain[size++] = number.at[i];
            exponent -= i > mark_at;
        }
    }
    snprintf(plain + size, sizeof plain - size, "e%d", exponent);
    duration->amount = strtod(plain, NULL);
    duration->step = pow(10, exponent);
    *text = rest;
    return true;
}

void duration_give_unit(struct duration *duration, double unit_ms)
{
    duration->amount *= unit_ms;
    duration->step *= unit_ms;
    duration->has_unit = true;
}

/* The "2.5s" of "1m2.5s", or the end of "1 minute, 2 seconds". It follows a whole number, and is no
 * more than one of its units. "1 s, 1000 ms" is one time said twice. */
static const struct unit *take_smaller_part(struct span *text, const struct unit *above,
                                            struct duration *duration)
{
    struct span rest = *text;
    bool is_listed = span_take(&rest, ", ") || span_take(&rest, ":");
    rest = span_trim_left(rest);
    is_listed = span_take(&rest, "and ") || is_listed;
    bool is_apart = rest.at != text->at;
    struct duration part = {0};
    if (duration->step != above->ms || !take_number(&rest, 0, &part))
        return NULL;
    const struct unit *unit = take_unit(&rest);
    if (!unit || unit->ms >= above->ms)
        return NULL;
    /* "5m 3s" is a time, but "size 10m 5 ms" and "conv 3d: 5 s" have the letter in their labels. */
    if (is_apart && !above->names[1] && (is_listed || above->ms > SIXTY * unit->ms))
        return NULL;
    duration_give_unit(&part, unit->ms);
    if (is_listed ? part.amount >= above->ms : part.amount > above->ms)
        return NULL;
    duration->amount += part.amount;
    duration->step = part.step;
    *text = rest;
    return unit;
}

/* The rest of "1.5 +/- 0.2 ms", "(1.5 ± 0.2) ms" or "1.50(20) ms", which alone has the unit. */
static const struct unit *take_spread_and_unit(struct span *text)
{
    struct span rest = skip_spaces(*text);
    bool is_bracketed = span_take(&rest, "(");
    bool has_sign = span_take(&rest, "±") || span_take(&rest, "\xb1") || span_take(&rest, "+/-") ||
                    span_take(&rest, "+-");
    rest = skip_spaces(rest);
    struct duration spread = {0};
    if (!(has_sign || span_starts(*text, "(")) || !take_number(&rest, 0, &spread) ||
        (!span_take(&rest, ")") && is_bracketed))
        return NULL;
    const struct unit *unit = take_unit(&rest);
    if (unit)
        *text = rest;
    return unit;
}

bool duration_take(struct span *text, char mark, struct duration *duration)
{
    const char *start = text->at;
    struct duration bare = {0};
    if (!take_number(text, mark, &bare))
        return false;
    *duration = bare;
    struct span rest = *text;
    const struct unit *unit = take_unit(&rest);
    if (!unit)
        unit = take_spread_and_unit(&rest);
    const struct unit *last = unit;
    if (unit)
        duration_give_unit(duration, unit->ms);
    for (const struct unit *next = unit; next; next = take_smaller_part(&rest, last, duration))
        last = next;
    if (!unit || (last == unit && unit->needs_more) || count_digits(rest))
        *duration = bare;
    else
        *text = rest;
    duration->text = span_between(start, text->at);
    return true;
}

bool duration_take_clock(struct span *text, struct duration *duration)
{
    struct span rest = *text;
    double minutes = 0;
    int fields = 0;
    for (uint64_t field; fields < 2; fields++) {
        size_t digits = count_digits(rest);
        if (!span_starts(span_from(rest, digits), ":") ||
            !span_to_unsigned(span_head(rest, digits), &field))
            break;
        minutes = minutes * SIXTY + (double)field;
        rest = span_from(rest, digits + 1);
    }
    struct duration seconds = {0};
    if (!fields || count_digits(rest) != 2 || !take_number(&rest, 0, &seconds))
        return false;
    *duration = (struct duration){.text = span_between(text->at, rest.at),
                                  .amount = minutes * SIXTY + seconds.amount,
                                  .step = seconds.step};
    duration_give_unit(duration, MS_PER_SECOND);
    *text = rest;
    return true;
}

double unit_take_from_label(struct span *label)
{
    struct span rest = *label;
    bool bracketed = span_take_suffix(&rest, ")") || span_take_suffix(&rest, "]");
    size_t start = rest.size;
    while (start && (is_letter(rest.at[start - 1]) || (unsigned char)rest.at[start - 1] >= 0x80))
        start--;
    struct span name = span_from(rest, start), before = span_head(rest, start);
    double ms = unit_from_name(name);
    bool is_divided = span_ends(before, "/") && !words_name_nothing(before);
    bool is_set_off = bracketed || span_ends(before, "_") || span_ends(before, "/");
    /* "min" is a minimum, "s" a variable, "item(s)" a plural, and "ops/s" a rate. */
    bool is_plural = name.size == 1 && start > 1 && span_ends(before, "(") &&
                     is_letter(before.at[start - 2]) && !words_include(before, TIME_WORDS);
    if (ms == 0 || (ms > MS_PER_SECOND && !bracketed) || is_divided || is_plural ||
        (start && is_digit(before.at[start - 1])) || (start && name.size == 1 && !is_set_off))
        return 0;
    span_take_suffix(&before, "/");
    before = words_trim(before);
    if (span_ends(before, "_per") || words_take_last(&before, "per"))
        return 0;
    if (!span_take_suffix(&before, "(in"))
        words_take_last(&before, "in");
    *label = words_trim(before);
    return ms;
}
