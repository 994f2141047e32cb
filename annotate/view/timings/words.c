#include "annotate/view/timings/words.h"

#include "annotate/view/words/numbers.h"

#include <math.h>

#define SAME_WITHIN 1.005  /* It would be written as 1.00x. */
#define WIDEST_SHOWN 100.0 /* An interval past this on both sides says nothing. */

static const struct unit {
    const char *name;
    double ms;
} units[] = {{"s", 1e3}, {"ms", 1}, {"us", 1e-3}, {"ns", 1e-6}};

static const struct unit *unit_for(double ms)
{
    size_t i = 0;
    while (i + 1 < COUNT_OF(units) && ms < units[i].ms * 0.9995)
        i++;
    return &units[i];
}

const char *timing_text(struct arena *arena, double ms, bool exact)
{
    if (isnan(ms))
        return NULL;
    if (ms == 0)
        return "0";
    if (exact)
        return arena_printf(arena, "%.*f ms", ms < 1e-3 ? 9 : 6, ms);
    const struct unit *unit = unit_for(ms);
    double amount = ms / unit->ms;
    int decimals = amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : amount >= 0.9995 ? 2 : 3;
    return arena_printf(arena, "%.*f %s", decimals, amount, unit->name);
}

const char *timing_round_text(struct arena *arena, double ms)
{
    const struct unit *unit = unit_for(ms);
    return ms == 0 ? "0" : arena_printf(arena, "%g %s", ms / unit->ms, unit->name);
}

/* "1.04x", "1.5x", "3.0x", "12.5x", "600x", whichever way the ratio goes. */
static const char *factor_text(struct arena *arena, double ratio)
{
    double factor = MAX(ratio, 1 / ratio);
    if (factor >= 1e15)
        return arena_printf(arena, "%.1ex", factor);
    bool is_whole = lround(factor * 10) % 10 == 0;
    if (factor >= 99.95 || (factor >= 9.95 && is_whole))
        return arena_printf(arena, "%sx", number_count(arena, llround(factor)));
    bool needs_hundredths = factor < 2 && lround(factor * 100) % 10 != 0;
    return arena_printf(arena, "%.*fx", needs_hundredths ? 2 : 1, factor);
}

static const char *ratio_text(struct arena *arena, double ratio)
{
    return arena_printf(arena, "%s %s", factor_text(arena, ratio),
                        ratio >= 1 ? "faster" : "slower");
}

static bool is_even(const struct timing_row *row)
{
    return row->likeliest < SAME_WITHIN && row->likeliest > 1 / SAME_WITHIN;
}

static bool is_same(const struct timing_row *row)
{
    return row->is_noise ? timing_is_steady(row) : is_even(row);
}

const char *timing_speedup_text(struct arena *arena, const struct timing_row *row)
{
    if (!row->against)
        return row->is_baseline ? "baseline" : NULL;
    if (isnan(row->speedup))
        return "too short to compare";
    if (is_same(row))
        return "same";
    if (is_even(row))
        return isnan(row->interval.low) ? "same (noise)" : "cannot tell";
    return arena_printf(arena, "%s%s", ratio_text(arena, row->likeliest),
                        row->is_noise ? " (noise)" : "");
}

const char *timing_interval_text(struct arena *arena, const struct timing_row *row)
{
    double low = row->interval.low, high = row->interval.high;
    if (!(low > 0 && isfinite(high)))
        return NULL;
    if (low < 1 / WIDEST_SHOWN && high > WIDEST_SHOWN)
        return "too few runs";
    if (low < 1 && high >= 1)
        return arena_printf(arena, "%s to %s", ratio_text(arena, low), ratio_text(arena, high));
    return arena_printf(arena, "%s to %s", factor_text(arena, low >= 1 ? low : high),
                        ratio_text(arena, low >= 1 ? high : low));
}

const char *timing_verdict_text(struct arena *arena, const struct timing_row *row)
{
    const char *other = row->against->label;
    if (is_same(row))
        return arena_printf(arena, "%s takes the same time as %s", row->label, other);
    if (row->is_noise)
        return arena_printf(arena, "%s is not clearly faster or slower than %s", row->label, other);
    return arena_printf(arena, "%s is %s than %s", row->label, ratio_text(arena, row->likeliest),
                        other);
}
