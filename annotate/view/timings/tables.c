#include "annotate/view/timings/tables.h"

#include "annotate/analysis/statistics/significance.h"
#include "annotate/analysis/timings/series.h"
#include "annotate/view/data/grid.h"
#include "annotate/view/timings/chart.h"
#include "annotate/view/timings/labels.h"
#include "annotate/view/timings/words.h"
#include "annotate/view/words/growth_fields.h"
#include "annotate/view/words/numbers.h"
#include "parsers/base/buffer.h"
#include "parsers/formats/timings/reader.h"
#include "parsers/model/vocabulary.h"

#include <math.h>

enum {
    MOST_NAMED = 3,
    NAME_COLUMNS = 60,
    FIGURE_COLUMNS = 80,
    LEAST_LABEL_COLUMNS = 32,
};

/* What some row has, so that the table needs a column or a footnote for it. */
struct contents {
    bool clocks, repeats, comparisons, intervals, means, noise, sizes;
};

static struct contents survey(const struct timings *timings)
{
    struct contents has = {0};
    ARRAY_EACH (row, timings->rows) {
        has.clocks = has.clocks || row->clock != TIMING_CLOCK_UNKNOWN;
        has.repeats = has.repeats || row->runs != 1;
        has.comparisons = has.comparisons || row->against;
        has.intervals = has.intervals || !isnan(row->interval.low);
        has.means = has.means || row->median_is_mean;
        has.noise = has.noise || row->is_noise;
    }
    return has;
}

static void add_columns(struct grid *grid, struct contents has)
{
    grid_column(grid, "", "label", ALIGN_LEFT);
    if (has.clocks)
        grid_column(grid, "", "clock", ALIGN_LEFT);
    grid_column(grid, "", "runs", ALIGN_RIGHT);
    grid_column(grid, "", "median", ALIGN_RIGHT);
    if (has.repeats) {
        grid_column(grid, "", "mean", ALIGN_RIGHT);
        grid_column(grid, "", "stddev", ALIGN_RIGHT);
    }
    if (has.sizes)
        grid_column(grid, "", "growth", ALIGN_LEFT);
    if (has.comparisons)
        grid_column(grid, "", "speed-up", ALIGN_LEFT);
    if (has.intervals)
        grid_column(grid, "", "99% interval", ALIGN_LEFT);
}

static void add_row(struct grid *grid, const struct timing_row *row,
                    const struct timing_series *series, struct contents has, struct look look)
{
    struct arena *arena = value_arena(grid_row(grid));
    grid_cell(grid, wording_clipped(arena, span_of(row->label), look.width));
    if (has.clocks)
        grid_cell(grid, clock_words[row->clock]);
    grid_cell(grid, row->runs ? number_count(arena, (int64_t)row->runs) : "?");
    grid_cell(grid, arena_printf(arena, "%s%s", row->median_is_mean ? "~" : "",
                                 timing_text(arena, row->median_ms, look.exact)));
    if (has.repeats) {
        grid_cell(grid, timing_text(arena, row->mean_ms, look.exact));
        grid_cell(grid, timing_text(arena, row->stddev_ms, look.exact));
    }
    if (has.sizes)
        grid_cell(grid, series ? growth_words(arena, &series->growth) : NULL);
    if (has.comparisons)
        grid_cell(grid, timing_speedup_text(arena, row));
    if (has.intervals)
        grid_cell(grid, timing_interval_text(arena, row));
}

/* Labels are cut short only where that leaves them all different. */
static size_t label_width(const struct timings *timings, size_t page_width, struct arena *arena)
{
    if (!page_width)
        return 0;
    size_t width = MAX(page_width, FIGURE_COLUMNS + LEAST_LABEL_COLUMNS) - FIGURE_COLUMNS;
    struct strings whole = {0}, cut = {0};
    ARRAY_EACH (row, timings->rows) {
        strings_id(&whole, span_of(row->label));
        strings_id(&cut, span_of(wording_clipped(arena, span_of(row->label), width)));
    }
    bool stay_apart = whole.texts.count == cut.texts.count;
    strings_free(&whole);
    strings_free(&cut);
    return stay_apart ? width : 0;
}

/* A copy or a total is no other way of doing what a kernel does. */
static bool is_rival(const struct timing_row *row)
{
    struct span label = span_of(row->label);
    return !span_contains(label, TIMING_GPU_OPERATION) && !span_ends(label, TIMING_ALL_KERNELS) &&
           !span_ends(label, TIMING_ALL_COPIES);
}

/* With --by-file, the labels of each input have a prefix. */
static void add_copies_against_kernels(struct value *notes, const struct timings *timings,
                                       bool exact)
{
    struct arena *arena = value_arena(notes);
    ARRAY_EACH (copies, timings->rows) {
        struct span prefix = span_of(copies->label);
        if (!span_take_suffix(&prefix, TIMING_ALL_COPIES))
            continue;
        const char *label = arena_printf(arena, "%.*s" TIMING_ALL_KERNELS, SPAN_ARG(prefix));
        ARRAY_EACH (kernels, timings->rows)
            if (strcmp(kernels->label, label) == 0 && kernels->median_ms > 0)
                value_add_printf(notes, NULL,
                                 "%.*sThe GPU spent %s on copies and %s on kernels: copies are "
                                 "%.0f%% of its time.",
                                 SPAN_ARG(prefix), timing_text(arena, copies->median_ms, exact),
                                 timing_text(arena, kernels->median_ms, exact),
                                 100 * copies->median_ms /
                                     (copies->median_ms + kernels->median_ms));
    }
}

static const char *advice_on(struct arena *arena, const struct timing_row *row)
{
    if (!row->runs_needed || timing_is_steady(row))
        return "";
    return arena_printf(arena, "; about %s runs of each, in turn, would show a change of %.0f%%",
                        number_count(arena, row->runs_needed), row->size_sought * 100);
}

static const struct timing_row *faster_of(const struct timing_row *best,
                                          const struct timing_row *row)
{
    return row->likeliest > (best ? best->likeliest : 0) ? row : best;
}

/* Of the label that is fastest beyond doubt, on the first clock on which it is compared. */
static const char *verdict(struct arena *arena, const struct timings *timings)
{
    const struct timing_row *clear = NULL, *unclear = NULL;
    const char *label = NULL;
    uint32_t labels = 0;
    bool has_copies = false;
    ARRAY_EACH (row, timings->rows) {
        has_copies |= span_ends(span_of(row->label), TIMING_ALL_COPIES);
        if (!row->against || !is_rival(row) || !is_rival(row->against) ||
            (label && strcmp(label, row->label) == 0))
            continue;
        label = row->label;
        labels++;
        const struct timing_row **best = timing_is_clear(row) ? &clear : &unclear;
        *best = faster_of(*best, row);
    }
    bool has_winner = clear && clear->likeliest > 1;
    const struct timing_row *best = has_winner || !unclear ? clear : unclear;
    if (!best)
        return NULL;
    const char *rank = labels == 1  ? ""
                       : has_winner ? "Fastest: "
                       : unclear    ? "No clear winner: "
                                    : "Nearest to the baseline: ";
    const char *more = advice_on(arena, best);
    if (has_winner && unclear && unclear->likeliest > clear->likeliest)
        more = arena_printf(arena, "; %s varies too much to tell", unclear->label);
    bool is_cpu = best->clock == TIMING_CLOCK_CPU && !timing_mixes_clocks(best);
    return arena_printf(arena, "%s%s%s%s%s", rank, timing_verdict_text(arena, best),
                        is_cpu ? " in CPU time" : "", has_copies ? ", not counting copies" : "",
                        more);
}

/* Where every row is one of several sizes, it is no news that the smallest is the fastest. */
static const char *growth_verdict(struct arena *arena, const struct timings *timings,
                                  struct series_list list)
{
    for (uint32_t i = 0; i < timings->rows.count; i++)
        if (!list.of_row[i])
            return NULL;
    AUTO(buffer) text = {0};
    uint32_t named = 0;
    ARRAY_EACH (series, list) {
        if ((series != list.at && strcmp(series[-1].name, series->name) == 0) ||
            named++ >= MOST_NAMED)
            continue;
        const char *words = growth_words(arena, &series->growth);
        buffer_printf(&text, "%s%s ", text.size ? "; " : "",
                      *series->name ? wording_clipped(arena, span_of(series->name), NAME_COLUMNS)
                                    : "The time");
        if (!words)
            buffer_add_string(&text, "needs more sizes or repeats to tell how it grows");
        else if (series->growth.named == GROWTH_CONSTANT)
            buffer_add_string(&text, "does not grow with the size");
        else
            buffer_printf(&text, "grows as %s", words);
    }
    if (named > MOST_NAMED)
        buffer_printf(&text, "; the table has %u more", named - MOST_NAMED);
    return arena_copy(arena, buffer_span(&text));
}

void timings_view(struct value *to, const struct timings *timings, struct look look)
{
    struct contents has = survey(timings);
    value_add_text(to, "baseline", timings->baseline);
    struct series_list series = series_find(value_arena(to), timings);
    const char *growth = growth_verdict(value_arena(to), timings, series);
    has.sizes = series.count > 0;
    value_add_text(to, "verdict", growth ? growth : verdict(value_arena(to), timings));
    value_add_bool(to, "has_clocks", has.clocks);
    value_add_bool(to, "has_repeats", has.repeats);
    struct value *footnotes = value_add_list(to, "footnotes");
    add_copies_against_kernels(footnotes, timings, look.exact);
    if (has.means)
        value_add_text(footnotes, NULL, "~ marks a mean, where the input gives no median.");
    if (has.noise)
        value_add_printf(
            footnotes, NULL,
            "A difference is noise where its interval includes 1x; without one, up to %.1fx.",
            1 + SIGNIFICANCE_MOST_DRIFT);
    struct grid *grid = grid_new(to);
    add_columns(grid, has);
    look.width = label_width(timings, look.width, value_arena(to));
    ARRAY_EACH (row, timings->rows)
        add_row(grid, row, series.of_row[row - timings->rows.at], has, look);
    grid_finish(grid);
    timings_chart(value_add_object(to, "chart"), timings);
}

static bool is_single(const struct timing_row *row)
{
    return row->runs == 1 && is_rival(row);
}

static const char *name_of(struct arena *arena, struct string_list labels,
                           const struct timing_row *row)
{
    return arena_printf(arena, "'%s'", label_shortened(arena, labels, row->label, NAME_COLUMNS));
}

static const char *name_with_clocks(struct arena *arena, struct string_list labels,
                                    const struct timing_row *row)
{
    return arena_printf(arena, "%s (%s) against %s (%s)", name_of(arena, labels, row),
                        clock_words[row->clock], name_of(arena, labels, row->against),
                        clock_words[row->against->clock]);
}

static const char *name_with_step(struct arena *arena, struct string_list labels,
                                  const struct timing_row *row)
{
    return arena_printf(arena, "%s (%s%s%s)", name_of(arena, labels, row),
                        row->clock == TIMING_CLOCK_CPU ? "CPU time " : "",
                        timing_round_text(arena, row->median_ms),
                        row->step_ms > 0 ? arena_printf(arena, ", in steps of %s",
                                                        timing_round_text(arena, row->step_ms))
                                         : "");
}

static const struct caution {
    bool (*applies)(const struct timing_row *row);
    const char *(*name)(struct arena *arena, struct string_list labels,
                        const struct timing_row *row);
    const char *cause, *advice;
} cautions[] = {
    {timing_mixes_clocks, name_with_clocks, "CPU time is compared with another clock: ",
     "CPU time adds up threads and leaves out waiting, so time both by the wall clock"},
    {is_single, name_of, "a single run of ",
     "repeat it, as one run cannot tell a difference from chance"},
    {timing_is_coarse, name_with_step,
     "near the timer's resolution: ", "time more work, or use a finer timer and print more digits"},
};

static void add_caution(struct value *list, const struct timings *timings,
                        struct string_list labels, const struct caution *caution)
{
    struct buffer names = {0};
    uint32_t count = 0;
    const char *previous = NULL;
    ARRAY_EACH (row, timings->rows) {
        if (!caution->applies(row) || !timing_is_compared(timings, row) ||
            (previous && strcmp(previous, row->label) == 0))
            continue;
        previous = row->label;
        if (count < MOST_NAMED)
            buffer_printf(&names, "%s%s", count ? ", " : "",
                          caution->name(value_arena(list), labels, row));
        count++;
    }
    if (count > MOST_NAMED)
        buffer_printf(&names, " and %u more", count - MOST_NAMED);
    if (count)
        value_add_printf(list, NULL, "%s%s; %s", caution->cause, buffer_string(&names),
                         caution->advice);
    buffer_free(&names);
}

void timings_cautions(struct value *list, const struct timings *timings)
{
    AUTO_FREE struct string_list labels = {0};
    ARRAY_EACH (row, timings->rows)
        ARRAY_PUSH(labels, row->label);
    labels_sort(&labels);
    for (size_t i = 0; i < COUNT_OF(cautions); i++)
        add_caution(list, timings, labels, &cautions[i]);
}

void timings_section(struct value *to, const char *key, const struct study *study)
{
    if (!study->timings.count) {
        value_add_null(to, key);
        return;
    }
    struct timings timings;
    timings_compare(study, NULL, &timings);
    struct value *section = value_add_object(to, key);
    timings_view(section, &timings, (struct look){0});
    timings_cautions(value_add_list(section, "cautions"), &timings);
    timings_free(&timings);
}

/* Nine decimals, or as many as 64 bits and a double's precision leave room for. */
static void add_figure(struct value *to, const char *key, double figure)
{
    value_add_double(to, key, figure, figure < 1e6 ? DECIMAL_MAX_SCALE : 3);
}

static void add_record(struct value *record, const struct timing_row *row)
{
    value_add_text(record, "label", row->label);
    value_add_text(record, "clock", clock_words[row->clock]);
    value_add_double(record, "runs", row->runs ? (double)row->runs : NAN, 0);
    add_figure(record, "median_ms", row->median_ms);
    add_figure(record, "mean_ms", row->mean_ms);
    add_figure(record, "stddev_ms", row->stddev_ms);
    add_figure(record, "speedup", row->speedup);
    add_figure(record, "speedup_low", row->speedup_low);
    add_figure(record, "speedup_high", row->speedup_high);
    value_add_bool(record, "median_is_mean", row->median_is_mean);
    const char *sure = row->likeliest > 1 ? "better" : "worse";
    value_add_text(record, "verdict",
                   isnan(row->likeliest) ? NULL
                   : !row->is_noise      ? sure
                   : row->speedup == 1   ? "same"
                                         : "noise");
    value_add_text(record, "words", timing_speedup_text(value_arena(record), row));
}

void timings_records(struct value *to, const struct timings *timings)
{
    static const char *const names[] = {"label",        "clock",          "runs",    "median_ms",
                                        "mean_ms",      "stddev_ms",      "speedup", "speedup_low",
                                        "speedup_high", "median_is_mean", "verdict"};
    value_add_text(to, "baseline", timings->baseline);
    struct value *columns = value_add_list(to, "columns"), *rows = value_add_list(to, "rows");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        value_add_text(columns, NULL, names[i]);
    struct series_list list = series_find(value_arena(to), timings);
    if (list.count)
        growth_add_columns(columns);
    for (uint32_t i = 0; i < timings->rows.count; i++) {
        struct value *record = value_add_object(rows, NULL);
        add_record(record, &timings->rows.at[i]);
        if (list.count)
            growth_add_fields(record, list.of_row[i] ? list.of_row[i]->growth : (struct growth){0});
    }
}
