#include "parsers/text/units.h"

#include "parsers/base/memory.h"
#include "parsers/text/words.h"

static const struct {
    const char *names, *translations;
    double ms;
    bool is_doubtful;
} units[] = {
    {"s|sec|secs|second|seconds|с|сек",
     "seg|segs|segundo|segundos|sek|sekunde|sekunden|sekunda|sekundy|sekund|sekundu|sekundách|"
     "sekundach|vteřina|vteřiny|vteřin|vteřinu|vteřinách|vterina|vteriny|vterin|секунда|секунды|"
     "секунд|секунду|секундах",
     MS_PER_SECOND, false},
    {"min|mins|minute|minutes",
     "minuto|minutos|minuten|minuta|minuty|minut|minutu|minutách|мин|минута|минуты|минут|минуту|"
     "минутах",
     60e3, false},
    {"hr|hrs|hour|hours", "hora|horas|stunde|stunden|hodina|hodiny|hodin|hodinu|час|часа|часов",
     3600e3, false},
    {"m", "м", 60e3, true},
    {"h", "std|hod|ч", 3600e3, true},
    {"d|day|days", "", 86400e3, true},
};

/* These go before any name of the second. Portuguese doubles the s, as in "milissegundos". */
static const struct {
    const char *names;
    double ms;
} fractions[] = {
    {"m|м|milli|mili|milis|милли|мили", 1},
    {"u|µ|μ|мк|micro|micros|mikro|микро", 1e-3},
    {"n|н|nano|nanos|нано", 1e-6},
};

static struct time_unit find_among(struct span name, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bool is_translated = !words_is_listed(name, units[i].names);
        if (!is_translated || words_is_listed(name, units[i].translations))
            return (struct time_unit){units[i].ms, units[i].is_doubtful, is_translated};
    }
    return (struct time_unit){0};
}

struct time_unit unit_find(struct span name)
{
    enum {
        LONGEST_PREFIX = sizeof "микро" - 1
    };
    /* "1M" is a million, and "3D" a shape. */
    if (span_is(name, "M") || span_is(name, "D"))
        return (struct time_unit){0};
    for (size_t size = 1; size < name.size && size <= LONGEST_PREFIX; size++) {
        struct span rest = span_from(name, size);
        if (size > 2 && !span_take(&rest, " "))
            span_take(&rest, "-");
        struct time_unit second = find_among(rest, 1);
        for (size_t i = 0; second.ms > 0 && i < COUNT_OF(fractions); i++)
            if (words_is_listed(span_head(name, size), fractions[i].names))
                return (struct time_unit){fractions[i].ms, false, second.is_translated};
    }
    return find_among(name, COUNT_OF(units));
}

double unit_length(struct span name)
{
    struct time_unit unit = unit_find(name);
    return unit.is_doubtful ? 0 : unit.ms;
}
