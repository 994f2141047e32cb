#include "annotate/view/diff/words.h"

#include "annotate/view/words/numbers.h"
#include "parsers/base/path.h"

#include <math.h>

enum {
    LEAST_NAME_WIDTH = 6,
};

const char *diff_cost_words(const struct wording *wording, int64_t cost)
{
    return number_text(wording->arena, (struct decimal){cost, wording->metric->scale},
                       wording->metric->unit, wording->look.exact);
}

const char *diff_delta_words(const struct wording *wording, int64_t delta)
{
    if (!delta)
        return "0";
    return arena_printf(wording->arena, "%s%s", delta > 0 ? "+" : "",
                        diff_cost_words(wording, delta));
}

const char *diff_ratio_words(struct arena *arena, const struct change *change)
{
    if (change->cost[SIDE_OLD] <= 0 || !diff_delta(change))
        return "";
    return diff_growth_words(arena, (double)diff_delta(change) / (double)change->cost[SIDE_OLD]);
}

const char *diff_growth_words(struct arena *arena, double growth)
{
    if (growth >= 9)
        return arena_printf(arena, "x%.*f", growth < 99, growth + 1);
    if (fabs(growth) < 0.0005)
        return growth > 0 ? "+0.0%" : "-0.0%";
    if (growth > -1 && growth < -0.999)
        return "-99.9%";
    return arena_printf(arena, "%+.*f%%", fabs(growth) < 1, growth * 100);
}

const char *diff_interval_words(struct arena *arena, const struct change *change)
{
    double old = (double)change->cost[SIDE_OLD];
    if (!change->has_interval || old <= 0 || change->low == change->high)
        return "";
    return arena_printf(arena, "%s to %s", diff_growth_words(arena, fmax(change->low / old, -1)),
                        diff_growth_words(arena, change->high / old));
}

const char *diff_repeats_words(struct arena *arena, const struct metric *metric,
                               const struct change *change)
{
    return arena_printf(arena, "about %s repeats%s would show a change of %.0f%%",
                        number_count(arena, verdicts_repeats_needed(metric, change)),
                        metric->paired || !metric->is_time ? "" : " in turn ('linelight compare')",
                        verdicts_size_sought(change) * 100);
}

const char *diff_metric_words(struct arena *arena, const struct metrics *metrics,
                              const struct metric *metric)
{
    ARRAY_EACH (other, *metrics)
        if (other->producer != metric->producer && strcmp(other->name, metric->name) == 0)
            return arena_printf(arena, "%s %s", metric->producer->name, metric->name);
    return metric->name;
}

const char *diff_with_unit(const struct wording *wording, const char *title)
{
    const char *unit = wording->metric->unit;
    bool shows = !*unit || strcmp(unit, wording->metric->name) == 0 ||
                 (strcmp(unit, "bytes") == 0 && strstr(wording->metric->name, unit)) ||
                 (!wording->look.exact && strcmp(unit, "ns") == 0);
    return shows ? title : arena_printf(wording->arena, "%s (%s)", title, unit);
}

const char *diff_function_name(const struct wording *wording, uint32_t function)
{
    const struct compared_function *compared = &wording->comparison->functions.at[function];
    if (!wording->raw_names)
        return compared->name;
    return compared->function[compared->function[SIDE_NEW] ? SIDE_NEW : SIDE_OLD]->name;
}

const char *diff_function_words(const struct wording *wording, uint32_t function, size_t width)
{
    return wording_name(wording->arena, diff_function_name(wording, function),
                        wording->raw_names ? 0 : width);
}

const char *diff_file_words(const struct compared_file *file)
{
    const struct source_file *source = file->source[file->source[SIDE_NEW] ? SIDE_NEW : SIDE_OLD];
    return span_of(source->found_as).size ? source->found_as : path_basename(source->path);
}

const char *diff_place_words(const struct wording *wording, const struct mover *mover)
{
    const char *file = diff_file_words(&wording->comparison->files.at[mover->file]);
    uint32_t before = mover->line[SIDE_OLD], after = mover->line[SIDE_NEW];
    const char *place = after ? arena_printf(wording->arena, "%s:%u", file, after) : file;
    if (!before || before == after)
        return place;
    return arena_printf(wording->arena, "%s (was %u)", place, before);
}

const char *diff_place_within(struct arena *arena, const char *place, size_t width)
{
    for (const char *slash; width && strlen(place) > width && (slash = strchr(place, '/'));)
        place = slash + 1;
    const char *number = strrchr(place, ':');
    if (!width || !number || strlen(number) + LEAST_NAME_WIDTH > width)
        return wording_clipped(arena, span_of(place), width);
    return arena_printf(arena, "%s%s",
                        wording_clipped(arena, span_between(place, number), width - strlen(number)),
                        number);
}

struct span diff_source_words(const struct wording *wording, const struct mover *mover,
                              enum side side)
{
    struct span text;
    comparison_text(&wording->comparison->files.at[mover->file], side, mover->line[side], &text);
    return span_trim(text);
}

enum cost_verdict diff_shown_verdict(const struct change *change)
{
    return verdicts_is_negligible(change) ? VERDICT_SAME : change->verdict;
}

void diff_add_verdict(struct value *to, enum cost_verdict verdict)
{
    value_add_text(to, "verdict", diff_verdict_name(verdict));
    value_add_bool(to, "better", verdict == VERDICT_BETTER);
    value_add_bool(to, "worse", verdict == VERDICT_WORSE);
    value_add_bool(to, "noise", verdict == VERDICT_NOISE);
}
