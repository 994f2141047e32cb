#include "annotate/view/words/numbers.h"

#include <math.h>

const char *number_of_measure(struct arena *arena, const struct measure *measure,
                              const int64_t *row, bool exact)
{
    if (measure_adds_up(measure)) {
        struct decimal count = {measure_count(measure, row), measure->scale};
        return count.units ? number_text(arena, count, measure->unit, exact) : NULL;
    }
    double quotient;
    if (!measure_quotient(measure, row, &quotient) || quotient == 0)
        return NULL;
    return measure->kind == MEASURE_PERCENT ? number_percent(arena, quotient)
                                            : arena_printf(arena, "%.2f", quotient);
}

const char *number_per_call(struct arena *arena, const struct measure *measure, const int64_t *row,
                            int64_t calls)
{
    struct decimal cost = {measure_count(measure, row), measure->scale};
    if (!cost.units || !calls)
        return NULL;
    bool seconds = strcmp(measure->unit, "seconds") == 0;
    double each = decimal_to_double(cost) / (double)calls * (seconds ? 1e9 : 1);
    const char *unit = seconds ? "ns" : measure->unit;
    if (fabs(each) >= 100 && fabs(each) < 9e18)
        return number_text(arena, (struct decimal){llround(each), 0}, unit, false);
    return arena_printf(arena, "%.3g%s", each, strcmp(unit, "ns") == 0 ? " ns" : "");
}

const char *number_title(struct arena *arena, const struct measure *measure,
                         const struct tally *tally)
{
    const struct part *part = tally_part_of(tally, measure->column);
    ARRAY_EACH (other, tally->parts)
        if (other != part && other->profile->events.count)
            return arena_printf(arena, "%s %s", measure->tool, measure->name);
    return measure->name;
}

int number_heat(double share)
{
    static const double thresholds[HEAT_LEVELS - 1] = {0.005, 0.02, 0.10, 0.30};
    int heat = share != 0;
    for (size_t i = 0; i < COUNT_OF(thresholds); i++)
        heat += fabs(share) >= thresholds[i];
    return heat;
}

const char *number_heat_marker(int heat)
{
    static const char *const markers[HEAT_LEVELS + 1] = {"", "", "", "#", "##", "###"};
    return markers[heat];
}

void number_add_figure(struct value *to, const char *key, const struct measure *measure,
                       const int64_t *row)
{
    double quotient;
    if (row && measure_adds_up(measure))
        value_add_decimal(to, key, (struct decimal){measure_count(measure, row), measure->scale});
    else if (row && measure_quotient(measure, row, &quotient))
        value_add_double(to, key, quotient * (measure->kind == MEASURE_PERCENT ? 100 : 1), 6);
    else
        value_add_null(to, key);
}

double number_round_step(double least)
{
    double power = pow(10, floor(log10(least))), size = least / power;
    return power * (size <= 1 ? 1 : size <= 2 ? 2 : size <= 5 ? 5 : 10);
}
