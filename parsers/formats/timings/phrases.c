#include "parsers/formats/timings/phrases.h"

bool phrase_names_nothing(struct span text)
{
    return words_are_all(
        text, ENGLISH_TIME_WORDS
        "|total|real|clock|cpu|user|execution|exec|running|run|"
        "spent|used|measured|the|it|done|finished|execute|complete|finish|to|completed");
}

enum timing_clock phrase_clock(struct span text, bool beside_gpu)
{
    bool is_bare = text.size && phrase_names_nothing(text);
    if (words_include(text, "wall|walltime|wallclock|monotonic|gettimeofday") ||
        words_hold(text, "real time|real-time") || (is_bare && words_include(text, "real")))
        return TIMING_CLOCK_WALL;
    if (words_hold(text, "clock()|cputime|user time|process time") ||
        (is_bare && words_include(text, "user")))
        return TIMING_CLOCK_CPU;
    if (words_include(text, "cpu"))
        return beside_gpu ? TIMING_CLOCK_UNKNOWN : TIMING_CLOCK_CPU;
    return words_include(text, "elapsed") ? TIMING_CLOCK_WALL : TIMING_CLOCK_UNKNOWN;
}

static bool is_among(char c, const char *characters)
{
    return is_blank(c) || (c && strchr(characters, c));
}

struct span phrase_trim(struct span text)
{
    while (text.size && is_among(*text.at, ":=,;|*#>-)]\""))
        text = span_from(text, 1);
    span_take_suffix(&text, "->");
    span_take_suffix(&text, "=>");
    while (text.size && is_among(span_end(text)[-1], ":=,;|*.-_~(["))
        text.size--;
    if (span_find_last(text, '"') != SPAN_NOT_FOUND && span_find(text, "\"") == text.size - 1)
        text.size--;
    return text;
}

double phrase_take_unit(struct span *label)
{
    struct span rest = *label;
    bool bracketed = span_take_suffix(&rest, ")") || span_take_suffix(&rest, "]");
    size_t start = rest.size;
    while (start && (is_letter(rest.at[start - 1]) || (unsigned char)rest.at[start - 1] >= 0x80))
        start--;
    struct span name = span_from(rest, start), before = span_head(rest, start);
    struct time_unit unit = unit_find(name);
    double ms = unit.is_doubtful ? 0 : unit.ms;
    bool is_divided = span_ends(before, "/") && !phrase_names_nothing(before);
    bool is_set_off = bracketed || span_ends(before, "_") || span_ends(before, "/");
    /* "min" is a minimum, "s" a variable, "item(s)" a plural, and "ops/s" a rate. */
    bool is_plural = name.size == 1 && start > 1 && span_ends(before, "(") &&
                     is_letter(before.at[start - 2]) && !words_include(before, TIME_WORDS);
    if (ms == 0 || (ms > MS_PER_SECOND && !bracketed) || is_divided || is_plural ||
        (start && is_digit(before.at[start - 1])) || (start && name.size == 1 && !is_set_off))
        return 0;
    span_take_suffix(&before, "/");
    before = phrase_trim(before);
    if (span_ends(before, "_per") || words_take_last(&before, "per|por|pro|je|za") ||
        words_is_listed(name, "секунду|segundo|sekunde|sekundu"))
        return 0;
    if (unit.is_translated)
        return ms;
    if (!span_take_suffix(&before, "(in"))
        words_take_last(&before, "in");
    *label = phrase_trim(before);
    return ms;
}

bool phrase_has_digit(struct span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (is_digit(text.at[i]))
            return true;
    return false;
}

bool phrase_starts_with_word(struct span text)
{
    text = span_trim_left(text);
    return text.size && is_word_character(*text.at) && !is_digit(*text.at) &&
           !span_starts(text, "±");
}

bool phrase_ends_in_separator(struct span before)
{
    before = span_trim_right(before);
    return span_ends(before, ":") || span_ends(before, "=") || span_ends(before, ">");
}
