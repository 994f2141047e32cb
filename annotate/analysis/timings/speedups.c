#include "annotate/analysis/timings/speedups.h"

#include "annotate/analysis/timings/verdict.h"
#include "parsers/formats/timings/reader.h"

#include <math.h>

/* A label's rows come in this order, and the first stands for it where clocks do not match. */
static const enum timing_clock clock_order[] = {TIMING_CLOCK_WALL, TIMING_CLOCK_UNKNOWN,
                                                TIMING_CLOCK_CPU};

/* The timings of one label on one clock, as indexes into the study's. */
struct label_timings {
    struct id_list on[COUNT_OF(clock_order)];
};

static int compare_times(const void *left, const void *right)
{
    return ORDER(*(const double *)left, *(const double *)right);
}

static double weight_of(const struct timing *timing)
{
    return timing->runs == TIMING_UNCOUNTED ? 1 : timing->runs;
}

/* Pools single runs and means of several alike. */
static void find_moments(struct timing_row *row, const struct timing *all, struct id_list ids)
{
    double weight = 0, sum = 0, squares = 0, stated_stddev = 0;
    uint32_t means = 0;
    bool counted = true, has_spread = true;
    ARRAY_EACH (id, ids) {
        const struct timing *timing = &all[*id];
        weight += weight_of(timing);
        sum += weight_of(timing) * timing->ms;
        means += timing->runs != TIMING_MEDIAN;
        counted = counted && timing->runs != TIMING_UNCOUNTED;
        has_spread = has_spread && (timing->runs <= 1 || timing->stddev_ms > 0);
        stated_stddev = MAX(stated_stddev, timing->stddev_ms);
    }
    row->runs = counted ? (uint64_t)weight : 0;
    row->mean_ms = means && (counted || means == 1) ? sum / weight : NAN;
    row->stddev_ms = means <= 1 && stated_stddev > 0 ? stated_stddev : NAN;
    row->median_ms = means ? sum / weight : NAN;
    if (row->runs < 2 || !has_spread)
        return;
    ARRAY_EACH (id, ids) {
        const struct timing *timing = &all[*id];
        if (timing->runs != TIMING_MEDIAN)
            squares += (timing->runs - 1) * pow(timing->stddev_ms, 2) +
                       timing->runs * pow(timing->ms - row->mean_ms, 2);
    }
    row->stddev_ms = sqrt(squares / (weight - 1));
}

/* The times of those timings that have this value of `runs`. */
static void gather(struct timing_row *row, const struct timing *all, struct id_list ids,
                   uint32_t runs)
{
    row->sorted_ms.count = 0;
    ARRAY_EACH (id, ids)
        if (all[*id].runs == runs)
            ARRAY_PUSH(row->sorted_ms, all[*id].ms);
    ARRAY_SORT(row->sorted_ms, compare_times);
}

static void find_median(struct timing_row *row, const struct timing *all, struct id_list ids)
{
    gather(row, all, ids, 1);
    if (row->sorted_ms.count == ids.count) {
        row->median_ms = times_median(row->sorted_ms.at, ids.count);
        /* The median of two is their mean. */
        row->uncertainty = ids.count == 2 ? times_mean_uncertainty(row->mean_ms, row->stddev_ms, 2)
                                          : times_median_uncertainty(row->sorted_ms.at, ids.count);
        row->step_ms = MAX(row->step_ms, times_tick(row->sorted_ms.at, ids.count, row->step_ms));
        return;
    }
    gather(row, all, ids, TIMING_MEDIAN);
    uint32_t medians = row->sorted_ms.count;
    row->median_is_mean = medians != ids.count && (medians != 1 || ids.count != 2);
    if (!row->median_is_mean)
        row->median_ms = times_median(row->sorted_ms.at, medians);
    row->uncertainty = times_mean_uncertainty(row->mean_ms, row->stddev_ms, (double)row->runs);
    row->sorted_ms.count = 0;
}

static struct timing_row sum_up(const struct timing *all, struct id_list ids)
{
    const struct timing *first = &all[ids.at[0]];
    struct timing_row row = {.label = first->label,
                             .clock = first->clock,
                             .step_ms = first->resolution_ms,
                             .speedup = NAN,
                             .speedup_low = NAN,
                             .speedup_high = NAN,
                             .ids = ids,
                             .interval = {NAN, NAN},
                             .likeliest = NAN};
    /* The least, as some programs drop the zeroes at the end of a number. */
    ARRAY_EACH (id, ids)
        row.step_ms = MIN(row.step_ms, all[*id].resolution_ms);
    find_moments(&row, all, ids);
    find_median(&row, all, ids);
    row.uncertainty = times_add_rounding(row.uncertainty, row.median_ms, row.step_ms);
    return row;
}

static void make_rows(const struct study *study, struct timings *timings)
{
    AUTO(strings) labels = {0};
    AUTO_FREE ARRAY(struct label_timings) groups = {0};
    for (uint32_t i = 0; i < study->timings.count; i++) {
        const struct timing *timing = &study->timings.at[i];
        uint32_t label = strings_id(&labels, span_of(timing->label));
        while (label >= groups.count)
            ARRAY_PUSH(groups, (struct label_timings){0});
        ARRAY_PUSH(groups.at[label].on[timing->clock], i);
    }
    ARRAY_EACH (group, groups) {
        for (size_t i = 0; i < COUNT_OF(clock_order); i++) {
            struct id_list ids = group->on[clock_order[i]];
            if (ids.count)
                ARRAY_PUSH(timings->rows, sum_up(study->timings.at, ids));
        }
    }
}

/* The rows of one label. */
struct rows {
    struct timing_row *at;
    uint32_t count;
};

static struct rows label_rows(const struct timings *timings, uint32_t first)
{
    struct rows rows = {&timings->rows.at[first], 1};
    while (first + rows.count < timings->rows.count &&
           strcmp(rows.at[rows.count].label, rows.at->label) == 0)
        rows.count++;
    return rows;
}

static void compare(const struct study *study, struct timing_row *row,
                    const struct timing_row *against)
{
    row->against = against;
    if (!(row->median_ms > 0 && against->median_ms > 0))
        return;
    row->speedup = against->median_ms / row->median_ms;
    double margin = times_ratio_margin(row->uncertainty, against->uncertainty);
    row->speedup_low = row->speedup / margin;
    row->speedup_high = row->speedup * margin;
    verdict_on_timing(study->timings.at, row);
}

static void compare_label(const struct study *study, struct rows rows, struct rows baseline)
{
    bool shares_clock = false;
    ARRAY_EACH (row, rows) {
        ARRAY_EACH (against, baseline) {
            if (row->clock == against->clock) {
                compare(study, row, against);
                shares_clock = true;
            }
        }
    }
    if (!shares_clock)
        compare(study, rows.at, baseline.at);
}

bool timings_compare(const struct study *study, const char *baseline, struct timings *timings)
{
    *timings = (struct timings){.baseline = baseline ? baseline : study->timings.at->label};
    make_rows(study, timings);
    uint32_t first = 0;
    while (first < timings->rows.count &&
           strcmp(timings->rows.at[first].label, timings->baseline) != 0)
        first++;
    if (first == timings->rows.count)
        return false;
    struct rows base = label_rows(timings, first);
    ARRAY_EACH (row, base) {
        row->is_baseline = true;
        row->speedup = 1;
    }
    for (uint32_t i = 0; i < timings->rows.count; i += label_rows(timings, i).count)
        if (i != first)
            compare_label(study, label_rows(timings, i), base);
    return true;
}

void timings_free(struct timings *timings)
{
    ARRAY_EACH (row, timings->rows) {
        free(row->sorted_ms.at);
        free(row->ids.at);
    }
    free(timings->rows.at);
}

bool timing_is_compared(const struct timings *timings, const struct timing_row *row)
{
    if (row->is_baseline)
        ARRAY_EACH (other, timings->rows)
            if (other->against == row)
                return true;
    return row->against != NULL;
}

bool timing_mixes_clocks(const struct timing_row *row)
{
    return row->against &&
           (row->clock == TIMING_CLOCK_CPU) != (row->against->clock == TIMING_CLOCK_CPU);
}

bool timing_is_coarse(const struct timing_row *row)
{
    /* A little under the limit, as 0.10 is not exactly ten times 0.01. */
    return row->median_ms <= 0 || row->median_ms < row->step_ms * (TIMINGS_LEAST_STEPS - 1e-6);
}

bool timing_is_steady(const struct timing_row *row)
{
    return row->is_noise && row->interval.low > 1 / (1 + REPEATS_RESOLUTION) &&
           row->interval.high < 1 + REPEATS_RESOLUTION;
}

bool timing_is_clear(const struct timing_row *row)
{
    return !row->is_noise && !isnan(row->likeliest);
}
