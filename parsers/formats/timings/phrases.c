#include "parsers/formats/timings/phrases.h"

#include <strings.h>

static bool is_word_letter(char c)
{
    return is_letter(c) || (unsigned char)c >= 0x80;
}

static struct span take_word(struct span *text)
{
    while (text->size && !is_word_letter(*text->at) && !is_digit(*text->at))
        *text = span_from(*text, 1);
    bool (*belongs)(char) = text->size && is_digit(*text->at) ? is_digit : is_word_letter;
    const char *start = text->at;
    while (text->size && belongs(*text->at))
        *text = span_from(*text, 1);
    return span_between(start, text->at);
}

static bool take_phrase(struct span *text, struct span phrase)
{
    struct span rest = *text;
    while (phrase.size) {
        struct span wanted = span_take_word(&phrase), word = take_word(&rest);
        if (word.size != wanted.size || strncasecmp(word.at, wanted.at, word.size) != 0)
            return false;
    }
    *text = rest;
    return true;
}

static bool take_entry(struct span *text, const char *vocabulary)
{
    for (struct span entries = span_of(vocabulary); entries.size;)
        if (take_phrase(text, span_take_field(&entries, '|')))
            return true;
    return false;
}

bool words_include(struct span text, const char *vocabulary)
{
    while (!take_entry(&text, vocabulary))
        if (!take_word(&text).size)
            return false;
    return true;
}

bool words_are_all(struct span text, const char *vocabulary)
{
    while (take_entry(&text, vocabulary))
        continue;
    return !take_word(&text).size;
}

bool words_name_nothing(struct span text)
{
    return words_are_all(
        text,
        TIME_WORDS "|total|real|clock|cpu|user|execution|exec|running|run|"
                   "spent|used|measured|the|it|done|finished|execute|complete|finish|to|completed");
}

enum timing_clock words_clock(struct span text, bool beside_gpu)
{
    bool is_bare = text.size && words_name_nothing(text);
    if (words_include(text, "wall|walltime|wallclock|real time|monotonic|gettimeofday") ||
        (is_bare && words_include(text, "real")))
        return TIMING_CLOCK_WALL;
    if (span_contains(text, "clock()") || words_include(text, "cputime|user time|process time") ||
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

struct span words_trim(struct span text)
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

bool words_take_last(struct span *text, const char *vocabulary)
{
    size_t start = text->size;
    while (start && is_letter(text->at[start - 1]))
        start--;
    if (start == text->size || (start && !is_blank(text->at[start - 1])) ||
        !words_are_all(span_from(*text, start), vocabulary))
        return false;
    *text = span_trim_right(span_head(*text, start));
    return true;
}
