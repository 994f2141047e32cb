#include "annotate/view/words/spread.h"

#include "annotate/view/words/numbers.h"

struct metrics spread_of(const struct study *study)
{
    struct metrics metrics = {0};
    AUTO(diag) overflows = {0};
    if (study->runs.count > 1)
        metrics_pair(&metrics, (const struct study *[]){study, study}, &overflows);
    return metrics;
}

static const char *range_words(struct arena *arena, const struct metric *metric)
{
    const struct metric_side *side = &metric->side[SIDE_NEW];
    const char *ends[2];
    /* With every digit, where the two would look the same. */
    for (int exact = 0; exact < 2 && (!exact || strcmp(ends[0], ends[1]) == 0); exact++)
        for (int i = 0; i < 2; i++)
            ends[i] = number_text(arena,
                                  (struct decimal){i ? side->highest : side->lowest, metric->scale},
                                  metric->unit, exact);
    return arena_printf(arena, "%s to %s", ends[0], ends[1]);
}

const char *spread_words(struct arena *arena, const struct metrics *spread,
                         const struct profile *profile, const char *name)
{
    ARRAY_EACH (metric, *spread)
        if (metric->side[SIDE_NEW].profile == profile && strcmp(metric->name, name) == 0 &&
            metric->varies)
            return arena_printf(arena, "%s in %u runs", range_words(arena, metric),
                                metric->side[SIDE_NEW].runs);
    return NULL;
}

static void add_tool(struct value *to, const struct metric *metric)
{
    const struct metric_side *side = &metric->side[SIDE_NEW];
    struct arena *arena = value_arena(to);
    bool shows_unit = !*metric->unit || strcmp(metric->unit, "ns") == 0;
    value_add_text(to, "tool", metric->producer->name);
    value_add_text(to, "event", metric->name);
    value_add_int(to, "runs", side->runs);
    value_add_decimal(to, "lowest", (struct decimal){side->lowest, metric->scale});
    value_add_decimal(to, "highest", (struct decimal){side->highest, metric->scale});
    value_add_printf(to, "sentence", "Shown is the median of %s's %u runs, whose %s %s%s%s%s.",
                     metric->producer->name, side->runs, metric->name,
                     metric->varies ? "ranged from " : "never varied",
                     metric->varies ? range_words(arena, metric) : "",
                     metric->varies && !shows_unit ? " " : "",
                     metric->varies && !shows_unit ? metric->unit : "");
}

void spread_add(struct value *to, const struct study *study)
{
    struct value *list = value_add_list(to, "repeats");
    AUTO_FREE struct metrics spread = spread_of(study);
    ARRAY_EACH (profile, study->profiles)
        ARRAY_EACH (metric, spread) {
            const struct metric_side *side = &metric->side[SIDE_NEW];
            if (side->profile != *profile || !side->counted)
                continue;
            if (side->runs > 1)
                add_tool(value_add_object(list, NULL), metric);
            break;
        }
}
