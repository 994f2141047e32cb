#include "parsers/formats/timings/durations.h"

#include "parsers/base/utf8.h"
#include "parsers/text/numerals.h"
#include "parsers/text/words.h"

enum {
    SIXTY = 60
};

/* Latin, Greek and Cyrillic letters, and the micro sign. */
static struct span take_letters(struct span *text)
{
    const char *start = text->at;
    for (struct span rest = *text; rest.size; *text = rest) {
        uint32_t c = utf8_take(&rest);
        if (c < 0x80 ? !is_letter((char)c) : c != 0xb5 && (c < 0xc0 || c == 0xd7 || c > 0x4ff))
            break;
    }
    return span_between(start, text->at);
}

static struct span skip_spaces(struct span text)
{
    text = span_trim_left(text);
    while (span_take(&text, "\xc2\xa0") || span_take(&text, "\xe2\x80\xaf") ||
           span_take(&text, "\xe2\x80\x89"))
        continue;
    return text;
}

/* " ms", " (ms)", " second(s)", " milli seconds" */
static struct time_unit take_unit(struct span *text)
{
    struct span rest = skip_spaces(*text);
    const char *closer = span_take(&rest, "(") ? ")" : span_take(&rest, "[") ? "]" : "";
    struct span name = take_letters(&rest);
    struct time_unit unit = unit_find(name);
    if (unit.ms == 0 && name.size && (span_take(&rest, " ") || span_take(&rest, "-")))
        unit = unit_find(span_between(name.at, span_end(take_letters(&rest))));
    /* In "max: 5 min: 3", the word starts the next label. */
    bool is_label = unit.ms > MS_PER_SECOND &&
                    (span_starts(rest, ":") || span_starts(span_trim_left(rest), "="));
    if (unit.ms == 0 || is_label || span_starts(rest, "_") || !span_take(&rest, closer))
        return (struct time_unit){0};
    span_take(&rest, "(s)");
    *text = rest;
    return unit;
}

/* The point of "5. ms" or "5.e-3", but not that of "1. second pass" or "2. US data". */
static void take_last_point(struct span *text, struct numeral *numeral)
{
    struct span rest = *text;
    if (numeral->mark || numeral->doubtful || !span_take(&rest, "."))
        return;
    numeral->exponent += numeral_take_exponent(&rest);
    struct span after = rest, name = skip_spaces(rest);
    double ms = take_unit(&after).ms;
    after = span_trim_left(after);
    if (rest.at > text->at + 1 ||
        (ms > 0 && (!take_letters(&after).size || (ms < MS_PER_SECOND && *name.at >= 'a'))))
        *text = rest;
}

static bool take_number(struct span *text, char mark, struct duration *duration)
{
    struct numeral numeral;
    if (!numeral_take(text, &numeral))
        return false;
    take_last_point(text, &numeral);
    *duration = (struct duration){.mark = numeral.mark, .doubtful = numeral.doubtful};
    duration->amount =
        numeral_to_double(&numeral, (char)(mark ? mark : numeral.doubtful), &duration->step);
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
static bool take_smaller_part(struct span *text, struct time_unit *above, struct duration *duration)
{
    struct span rest = *text;
    if (above->ms > MS_PER_SECOND)
        span_take(&rest, ". ");
    bool is_listed = span_take(&rest, ", ") || span_take(&rest, ":");
    struct span after = rest;
    if (words_is_listed(span_take_word(&after), "and|e|y|und|a|и")) {
        is_listed = true;
        rest = after;
    }
    rest = span_trim_left(rest);
    bool is_apart = rest.at != text->at;
    struct duration part;
    if (duration->step != above->ms || !take_number(&rest, 0, &part))
        return false;
    struct time_unit unit = take_unit(&rest);
    duration_give_unit(&part, unit.ms);
    /* "5m 3s" is a time, but "size 10m 5 ms" and "conv 3d: 5 s" have the letter in their labels. */
    bool is_letter_alone = above->is_doubtful && !is_letter(text->at[-2]);
    if (unit.ms == 0 || unit.ms >= above->ms ||
        (is_apart && is_letter_alone && (is_listed || above->ms > SIXTY * unit.ms)) ||
        (is_listed ? part.amount >= above->ms : part.amount > above->ms))
        return false;
    duration->amount += part.amount;
    duration->step = part.step;
    *text = rest;
    *above = unit;
    return true;
}

/* The rest of "1.5 +/- 0.2 ms", "(1.5 ± 0.2) ms" or "1.50(20) ms", which alone has the unit. */
static struct time_unit take_spread_and_unit(struct span *text)
{
    struct span rest = skip_spaces(*text);
    bool is_bracketed = span_take(&rest, "(");
    bool has_sign = span_take(&rest, "±") || span_take(&rest, "+/-") || span_take(&rest, "+-");
    rest = skip_spaces(rest);
    struct duration spread;
    if (!(has_sign || span_starts(*text, "(")) || !take_number(&rest, 0, &spread) ||
        (!span_take(&rest, ")") && is_bracketed))
        return (struct time_unit){0};
    *text = rest;
    return take_unit(text);
}

bool duration_take(struct span *text, char mark, struct duration *duration)
{
    const char *start = text->at;
    if (!take_number(text, mark, duration))
        return false;
    struct span rest = *text;
    struct time_unit unit = take_unit(&rest);
    if (unit.ms == 0)
        unit = take_spread_and_unit(&rest);
    struct duration whole = *duration;
    duration_give_unit(&whole, unit.ms);
    bool is_time = unit.ms > 0 && !unit.is_doubtful;
    while (unit.ms > 0 && take_smaller_part(&rest, &unit, &whole))
        is_time = true;
    if (is_time && !(rest.size && is_digit(*rest.at))) {
        *duration = whole;
        *text = rest;
    }
    duration->text = span_between(start, text->at);
    return true;
}

bool duration_take_clock(struct span *text, struct duration *duration)
{
    if (!text->size || !is_digit(*text->at))
        return false;
    struct span rest = *text;
    double minutes = 0;
    int fields = 0;
    for (uint64_t field; fields < 2; fields++) {
        struct span after = rest, digits = words_take(&after);
        if (digits.at != rest.at || !span_to_unsigned(digits, &field) || !span_take(&after, ":"))
            break;
        minutes = minutes * SIXTY + (double)field;
        rest = after;
    }
    struct duration seconds;
    if (!fields || words_take(&(struct span){rest.at, rest.size}).size != 2 ||
        !take_number(&rest, 0, &seconds))
        return false;
    *duration = (struct duration){.text = span_between(text->at, rest.at),
                                  .amount = minutes * SIXTY + seconds.amount,
                                  .step = seconds.step};
    duration_give_unit(duration, MS_PER_SECOND);
    *text = rest;
    return true;
}
