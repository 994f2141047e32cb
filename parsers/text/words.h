/* words.h: looks for known words in people's text, in any letter case.
 * A list is in lower case, with bars between its entries: "total|grand total|итого". */
#pragma once

#include "parsers/base/span.h"

/* What the rows under a table are called. */
#define WORDS_FOR_TOTALS                                                                           \
    "total|totals|grand total|subtotal|sum|all|overall|soma|suma|totales|summe|gesamt|insgesamt|"  \
    "celkem|součet|итого|итог|всего|сумма|somme|totale"
#define WORDS_FOR_STATISTICS                                                                         \
    "average|avg|mean|median|min|minimum|max|maximum|stddev|stdev|std dev|standard deviation|"       \
    "média|media|promedio|mediana|mínimo|máximo|mittelwert|mittel|durchschnitt|průměr|medián|" \
    "среднее|медиана|минимум|максимум|moyenne"

/* For the Latin and Cyrillic letters that lists hold. An underscore gives a space. */
uint32_t words_lower_case(uint32_t character);

/* Whether the whole text is an entry. */
bool words_is_listed(struct span text, const char *list);
/* Whether an entry occurs anywhere in the text, if only as a part of a word. */
bool words_hold(struct span text, const char *list);

/* Removes all up to the end of the next word, a run of letters or of digits, and returns that. */
struct span words_take(struct span *text);
/* Whether any word of the text is an entry, and whether none is not. */
bool words_include(struct span text, const char *list);
bool words_are_all(struct span text, const char *list);
/* Removes the last word, if it is an entry and a blank or nothing precedes it. */
bool words_take_last(struct span *text, const char *list);
