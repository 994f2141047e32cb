#include "parsers/formats/gprof/headings.h"

#include "parsers/base/memory.h"
#include "parsers/formats/gprof/rows.h"

/*   %   cumulative   self              self     total
 *  time   seconds   seconds    calls  ms/call  ms/call  name
 * The unit comes from gmon.out, so it stands there twice in every language. */
bool gprof_flat_heading(struct span line, bool percent_above, struct span *unit)
{
    enum {
        LEAST_WORDS_AFTER = 4
    };
    struct span previous = span_take_word(&line);
    if (!percent_above && !span_is(previous, "%") &&
        !(span_is(previous, "time") && span_contains(line, "/call")))
        return false;
    for (int i = 0; i < 3; i++, previous = *unit) {
        *unit = span_take_word(&line);
        if (!unit->size || !is_letter(*unit->at) || !span_equal(*unit, previous))
            continue;
        int words = 0;
        while (span_take_word(&line).size)
            words++;
        return words >= LEAST_WORDS_AFTER;
    }
    return false;
}

/* Index  % CPU Time:Total  CPU Time:Self  CPU Time:Children  Name        Index */
bool gprof_vtune_heading(struct span line)
{
    return span_is(span_take_word(&line), "Index") && span_contains(line, ":Self") &&
           span_contains(line, ":Children");
}

/*            (K)        (K)                (K)        (K) */
struct span gprof_multiple(struct span line)
{
    struct span word = span_take_word(&line);
    bool repeated = span_equal(word, span_take_word(&line));
    return repeated && span_starts(word, "(") && span_ends(word, ")") ? word : SPAN("");
}

/* Each sample counts as 0.01 seconds.
 * Jedes Muster zählt als 0.01 seconds. */
double gprof_period(struct span line)
{
    bool is_english = span_starts(line, "Each sample counts as");
    if (!is_english && !span_ends(line, "."))
        return 0;
    struct decimal number;
    for (struct span word; (word = span_take_word(&line)).size;)
        if (decimal_parse(word, &number) && number.units > 0 &&
            (is_english || span_starts(line, " seconds")))
            return decimal_to_double(number);
    return 0;
}

/* Both figures are rounded, so they can only confirm one of the usual clock rates. */
static double period_from(double percent, double total)
{
    static const double rates[] = {100, 1000, 1024, 512, 250, 128, 60};
    const double rounding = 0.005;
    for (size_t i = 0; i < COUNT_OF(rates) && percent > 0; i++) {
        double product = 100 / rates[i];
        if (product >= (percent - rounding) * (total - rounding) &&
            product <= (percent + rounding) * (total + rounding))
            return 1 / rates[i];
    }
    return 0;
}

/* granularity: each sample hit covers 4 byte(s) for 0.50% of 2.00 seconds
 * ngranularity: Each sample hit covers 4 bytes. Time: 1.17 seconds */
bool gprof_granularity(struct span line, struct gprof_granularity *granularity)
{
    if (!span_ends(span_take_word(&line), "granularity:"))
        return false;
    *granularity = (struct gprof_granularity){.unit = SPAN("")};
    double percent = 0;
    for (struct span word; (word = span_take_word(&line)).size;) {
        bool is_percent = span_take_suffix(&word, "%");
        struct decimal number;
        if (!gprof_parse_time(word, &number))
            continue;
        if (is_percent) {
            percent = decimal_to_double(number);
        } else {
            granularity->total = decimal_to_double(number);
            granularity->unit = span_trim(line);
        }
    }
    granularity->period = period_from(percent, granularity->total);
    return true;
}
