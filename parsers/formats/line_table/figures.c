#include "parsers/formats/line_table/figures.h"

#include "parsers/base/memory.h"
#include "parsers/text/units.h"
#include "parsers/text/words.h"

#include <math.h>

static bool apply_suffix(struct span suffix, struct figure *figure)
{
    static const struct {
        const char *text;
        int exponent;
    } multiples[] = {{"", 0}, {"%", 0}, {"k", 3}, {"K", 3}, {"M", 6}, {"G", 9}};
    for (size_t i = 0; i < COUNT_OF(multiples); i++) {
        if (span_is(suffix, multiples[i].text)) {
            figure->unit = span_is(suffix, "%") ? FIGURE_PERCENT : FIGURE_PLAIN;
            figure->numeral.exponent += multiples[i].exponent;
            return true;
        }
    }
    double seconds = unit_length(suffix) / MS_PER_SECOND;
    if (seconds == 0 || seconds > 1)
        return false;
    figure->unit = FIGURE_SECONDS;
    figure->numeral.exponent += (int)lround(log10(seconds));
    return true;
}

bool figure_is_unit(struct span word)
{
    return word.size && apply_suffix(word, &(struct figure){0});
}

bool figure_is_absent(struct span cell)
{
    return !cell.size || words_is_listed(cell, "-|--|.|–|—|n/a|na|null");
}

bool figure_parse(struct span cell, struct figure *figure)
{
    *figure = (struct figure){.is_negative = span_take(&cell, "-")};
    return numeral_take(&cell, &figure->numeral) && apply_suffix(span_trim_left(cell), figure);
}

bool figure_value(const struct figure *figure, char decimal_mark, struct decimal *value)
{
    if (!numeral_to_decimal(&figure->numeral, decimal_mark, value))
        return false;
    value->units *= figure->is_negative ? -1 : 1;
    return true;
}
