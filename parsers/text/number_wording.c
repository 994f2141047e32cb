#include "parsers/text/number_wording.h"

#include <math.h>

static const char *grouped(struct arena *arena, struct decimal number)
{
    char digits[DECIMAL_TEXT_SIZE];
    struct span text = decimal_format(number, digits);
    char *result = arena_alloc(arena, text.size + text.size / 3 + 1, 1), *end = result;
    if (span_take(&text, "-"))
        *end++ = '-';
    size_t whole = strcspn(text.at, ".");
    for (size_t i = 0; i < text.size; i++) {
        if (i && i < whole && (whole - i) % 3 == 0)
            *end++ = ',';
        *end++ = text.at[i];
    }
    return result;
}

/* Three significant digits, and the suffix for that many powers of a thousand. */
static const char *scaled(struct arena *arena, double number, const char *const *suffixes,
                          size_t suffix_count)
{
    size_t step = 0;
    for (; fabs(number) >= 999.5 && step + 1 < suffix_count; step++)
        number /= 1000;
    int decimals = !step || fabs(number) >= 99.95 ? 0 : fabs(number) >= 9.995 ? 1 : 2;
    return arena_printf(arena, "%.*f%s", decimals, number, suffixes[step]);
}

/* Two decimals, or as many as it takes to show two digits. */
static const char *fraction_text(struct arena *arena, struct decimal number)
{
    double value = decimal_to_double(number), size = fabs(value);
    if (size >= 1000)
        return grouped(arena, (struct decimal){llround(value), 0});
    int decimals = MIN(number.scale, 2);
    while (size > 0 && size * pow(10, decimals) < 0.95 && decimals < number.scale)
        decimals++;
    return arena_printf(arena, "%.*f", decimals, value);
}

const char *number_text(struct arena *arena, struct decimal number, const char *unit, bool exact)
{
    static const char *const sizes[] = {"", "k", "M", "G", "T", "P", "E"};
    static const char *const times[] = {" ns", " us", " ms", " s"};
    if (exact)
        return grouped(arena, number);
    double value = decimal_to_double(number);
    if (strcmp(unit, "ns") == 0 && number.units)
        return scaled(arena, value, times, COUNT_OF(times));
    if (fabs(value) >= 1e6)
        return scaled(arena, value, sizes, COUNT_OF(sizes));
    return number.scale ? fraction_text(arena, number) : grouped(arena, number);
}

const char *number_count(struct arena *arena, int64_t count)
{
    return grouped(arena, (struct decimal){count, 0});
}

const char *number_bytes(struct arena *arena, double bytes)
{
    static const char *const units[] = {" B", " kB", " MB", " GB", " TB", " PB", " EB"};
    return scaled(arena, bytes, units, COUNT_OF(units));
}

const char *number_counted(struct arena *arena, int64_t count, const char *noun)
{
    return arena_printf(arena, "%s %s%s", number_count(arena, count), noun, count == 1 ? "" : "s");
}

const char *number_percent(struct arena *arena, double share)
{
    if (share == 0)
        return "0%";
    if (share == 1)
        return "100%";
    if (share > 0 && share < 0.0005)
        return "<0.1%";
    if (share >= 0.9995 && share < 1)
        return ">99.9%";
    return arena_printf(arena, "%.1f%%", share * 100);
}
