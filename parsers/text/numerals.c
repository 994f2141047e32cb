#include "parsers/text/numerals.h"

#include "parsers/base/memory.h"

enum {
    LONGEST_NUMBER = 64,
    GROUP_DIGITS = 3,
    MYRIAD_DIGITS = 4, /* Some Chinese locales group by four. */
};

static size_t digits_at_front(struct span text)
{
    size_t count = 0;
    while (count < text.size && is_digit(text.at[count]))
        count++;
    return count;
}

static bool take_grouping(struct span *text)
{
    static const char *const separators[] = {
        " ",
        "'",
        "\xe2\x80\xaf", /* Narrow no-break space. */
        "\xe2\x80\x89", /* Thin space. */
        "\xe2\x80\x99", /* Apostrophe. */
        "\xc2\xa0",     /* No-break space. */
        "\xa0",         /* The same in Latin-1. */
        "\xd9\xac",     /* Arabic. */
    };
    for (size_t i = 0; i < COUNT_OF(separators); i++)
        if (span_take(text, separators[i]))
            return true;
    return false;
}

struct span local_number_take(struct span *text)
{
    const char *start = text->at;
    for (size_t digits = digits_at_front(*text); digits;) {
        *text = span_from(*text, digits);
        struct span rest = *text;
        bool punctuated = span_take(&rest, ".") || span_take(&rest, ",");
        bool grouped = !punctuated && digits <= GROUP_DIGITS && take_grouping(&rest);
        digits = digits_at_front(rest);
        if (punctuated ? !digits : !grouped || digits != GROUP_DIGITS)
            break;
        *text = rest;
    }
    return span_between(start, text->at);
}

/* The digits of the text, with a point in place of the byte at `mark`. */
static bool parse_with_mark(struct span text, size_t mark, struct decimal *value)
{
    char plain[LONGEST_NUMBER];
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (size == sizeof plain)
            return false;
        if (i == mark || is_digit(text.at[i]))
            plain[size++] = (char)(i == mark ? '.' : text.at[i]);
    }
    return decimal_parse((struct span){plain, size}, value);
}

static size_t find_last_punctuation(struct span text)
{
    for (size_t at = text.size; at-- > 0;)
        if (text.at[at] == '.' || text.at[at] == ',')
            return at;
    return SPAN_NOT_FOUND;
}

static bool is_whole_number_text(struct span text)
{
    return local_number_take(&text).size && !text.size;
}

static char other_mark(char punctuation)
{
    return punctuation == ',' ? '.' : ',';
}

/* 1,11,91,88,959    1.204,50    842 574 350    0.940596 */
bool local_number_parse(struct span text, struct local_number *number)
{
    *number = (struct local_number){0};
    if (!is_whole_number_text(text))
        return false;
    size_t last = find_last_punctuation(text), mark = last;
    if (last != SPAN_NOT_FOUND) {
        char punctuation = text.at[last];
        struct span before = span_head(text, last);
        size_t after = text.size - last - 1;
        bool fits_group = after == GROUP_DIGITS || (after == MYRIAD_DIGITS && punctuation == ',');
        if (span_find_last(before, punctuation) != SPAN_NOT_FOUND) {
            if (!fits_group)
                return false;
            number->mark = other_mark(punctuation);
            mark = SPAN_NOT_FOUND;
        } else if (fits_group && digits_at_front(before) == last && last <= after &&
                   *text.at != '0') {
            number->doubtful = punctuation;
            mark = SPAN_NOT_FOUND;
        } else {
            number->mark = punctuation;
        }
    }
    return parse_with_mark(text, mark, &number->value) &&
           parse_with_mark(text, number->doubtful ? last : mark, &number->as_mark);
}

bool local_fraction_parse(struct span text, struct decimal *value, char *mark)
{
    size_t last = find_last_punctuation(text);
    if (!is_whole_number_text(text) || !parse_with_mark(text, last, value))
        return false;
    if (mark && last != SPAN_NOT_FOUND)
        *mark = text.at[last];
    return true;
}
