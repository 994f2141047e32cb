/* words.h: how `diff` and `check` word a change and its place. Each result is a constant or
 * lives in the arena. */
#pragma once

#include "annotate/analysis/diff/run_diff.h"
#include "annotate/analysis/diff/verdicts.h"
#include "annotate/view/words/wording.h"

struct wording {
    struct arena *arena;
    const struct comparison *comparison; /* NULL if there are only totals. */
    const struct metric *metric;
    struct look look;
    bool raw_names;
};

const char *diff_cost_words(const struct wording *wording, int64_t cost);
/* "+1.25M", "-310" or "0". */
const char *diff_delta_words(const struct wording *wording, int64_t delta);
/* "+2.1%" or "x14.2"; "" where nothing changed or there was nothing before. */
const char *diff_ratio_words(struct arena *arena, const struct change *change);
/* The same for a share of the old cost. */
const char *diff_growth_words(struct arena *arena, double growth);
/* "-1.2% to +3.4%"; "" without repeats, or where there was nothing before. */
const char *diff_interval_words(struct arena *arena, const struct change *change);
/* "about 40 repeats would show a change of 3%", for a change with an interval. */
const char *diff_repeats_words(struct arena *arena, const struct metric *metric,
                               const struct change *change);
/* "Ir"; or "cachegrind Ir", where another tool has an event of that name. */
const char *diff_metric_words(struct arena *arena, const struct metrics *metrics,
                              const struct metric *metric);
/* The title, and the metric's unit unless its figures or its name show that. */
const char *diff_with_unit(const struct wording *wording, const char *title);

/* In full, or "" for the unknown function. */
const char *diff_function_name(const struct wording *wording, uint32_t function);
/* In about `width` columns, unless that is 0. */
const char *diff_function_words(const struct wording *wording, uint32_t function, size_t width);
/* From its source root if it was found, and otherwise its base name. */
const char *diff_file_words(const struct compared_file *file);
/* "sort.c:31", "sort.c:31 (was 22)", "sort.c (was 22)", or "sort.c" for no line. */
const char *diff_place_words(const struct wording *wording, const struct mover *mover);
/* In about `width` columns, unless that is 0. The folders go first, so that the line stays. */
const char *diff_place_within(struct arena *arena, const char *place, size_t width);
/* The line on one side without its indentation, or empty. */
struct span diff_source_words(const struct wording *wording, const struct mover *mover,
                              enum side side);

/* For people, a change that is too small to matter is none. */
enum cost_verdict diff_shown_verdict(const struct change *change);
/* verdict, and a flag for each of better, worse and noise. */
void diff_add_verdict(struct value *to, enum cost_verdict verdict);
