#include "parsers/formats/timings/parts.h"

#include "parsers/formats/timings/phrases.h"

#include <math.h>

#define TICK_MS 1e-4
#define TIME_SPAN_FIELDS                                                                           \
    "hours|minutes|seconds|milliseconds|microseconds|nanoseconds|ticks|totaldays|totalhours|"      \
    "totalminutes|totalseconds|totalmilliseconds|totalmicroseconds|totalnanoseconds"

static struct span take_while(struct span *text, bool (*belongs)(char))
{
    const char *start = text->at;
    while (text->size && belongs(*text->at))
        *text = span_from(*text, 1);
    return span_between(start, text->at);
}

/* ", usec: 2345" or " tv_usec=-345", as subtracting two timevals field by field gives. */
static bool take_part(struct span *text, struct span label, double above_ms, struct duration *part)
{
    struct span rest = span_trim_left(*text);
    if (span_take(&rest, ",") || span_take(&rest, ";"))
        rest = span_trim_left(rest);
    struct span name = take_while(&rest, is_word_character);
    double unit_ms = phrase_take_unit(&name);
    rest = span_trim_left(rest);
    if (unit_ms == 0 || unit_ms >= above_ms ||
        !span_equal(span_from(label, label.size - name.size), name) ||
        !(span_take(&rest, ":") || span_take(&rest, "=")))
        return false;
    rest = span_trim_left(rest);
    bool is_negative = span_take(&rest, "-");
    struct span number = rest;
    take_while(&rest, is_digit);
    while (rest.size > 1 && strchr(".,_", *rest.at) && is_digit(rest.at[1])) {
        rest = span_from(rest, 1);
        take_while(&rest, is_digit);
    }
    number = span_between(number.at, rest.at);
    if (!duration_take(&number, 0, part))
        return false;
    duration_give_unit(part, unit_ms);
    part->amount *= is_negative ? -1 : 1;
    *text = rest;
    return true;
}

enum parts parts_take(struct span *text, struct span label, double unit_ms,
                      struct duration *duration)
{
    struct span rest = *text;
    uint64_t whole;
    if (!span_to_unsigned(take_while(&rest, is_digit), &whole))
        return PARTS_NONE;
    struct duration sum = {.amount = (double)whole * unit_ms, .step = unit_ms, .has_unit = true};
    bool agree = true;
    for (struct duration part; take_part(&rest, label, sum.step, &part); sum.step = part.step) {
        /* "sec: 1, ms: 1234" is one time said twice. */
        bool is_part = fabs(part.amount) < sum.step;
        agree &= !part.doubtful && (is_part || fabs(part.amount - sum.amount) < sum.step);
        sum.amount = is_part ? sum.amount + part.amount : part.amount;
    }
    if (sum.step == unit_ms)
        return PARTS_NONE;
    sum.text = span_between(text->at, rest.at);
    *duration = sum;
    *text = rest;
    return agree && sum.amount >= 0 ? PARTS_JOINED : PARTS_AT_ODDS;
}

/* Days              : 0
 * Ticks             : 12345678
 * TotalSeconds      : 1.2345678
 * The ticks are the whole time, and look the same in every locale. */
unsigned parts_read_time_span(struct span text, struct duration *duration)
{
    unsigned lines = 0;
    bool has_ticks = false;
    for (struct span line; span_take_line(&text, &line); lines++) {
        struct span name = span_trim(span_take_field(&line, ':'));
        if (!line.size || !name.size ||
            !(lines ? words_are_all(name, TIME_SPAN_FIELDS) : span_is(name, "Days")))
            break;
        uint64_t ticks;
        if (span_is(name, "Ticks") && span_to_unsigned(span_trim(line), &ticks)) {
            *duration = (struct duration){.text = line, .amount = (double)ticks, .step = 1};
            duration_give_unit(duration, TICK_MS);
            has_ticks = true;
        }
    }
    return has_ticks ? lines : 0;
}
