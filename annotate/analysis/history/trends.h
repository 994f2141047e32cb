/* trends.h: the totals of many runs in the order of their dates, and where they jumped.
 * Keeps no run's places or sources, so it stays small. Does no I/O. */
#pragma once

#include "annotate/analysis/diff/metrics.h"
#include "annotate/analysis/growth/fit.h"

/* How a total grows with the size of the input. */
struct history_growth {
    const struct producer *producer;
    const char *event;
    struct growth fit;
};

struct history_run {
    const char *path;
    const char *label;    /* Its own, or else its file's name. */
    struct study outline; /* Its date, commit, events and counters, and nothing else. */
    bool saved;           /* Its lines and sources are those that ran. */
    ARRAY(struct history_growth) growths; /* None without sizes. */
};

struct trend_point {
    uint32_t metric; /* Its place among those of its run. */
    bool listed;     /* The run names the event, even if it did not count it. */
    bool counted;    /* Otherwise nothing below means anything. */
    struct decimal cost;
    bool has_samples;
    double samples;
    int64_t lowest, highest; /* Of its repeats, at the scale of `cost`. */
    uint32_t before;         /* The last earlier run that counted it, or NO_ID. */
    struct change change;    /* Since that run. */
    int change_scale;
    bool jump;
    struct growth growth;
};

/* One event's total, or one function's self cost, in every run. */
struct trend {
    const char *name, *unit;
    const struct producer *producer;
    const char *file, *former_name; /* Of a function. Otherwise NULL, as they may be for one. */
    bool has_sizes;                 /* In some run. */
    struct trend_point *points;     /* By run. */
};

ARRAY_TYPE(trends, struct trend);

/* All zeroes, with a threshold, is an empty history. */
struct history {
    double threshold; /* The least change that is a jump, as a share of the earlier total. */
    bool raw_names;   /* Of functions. */
    ARRAY(struct history_run) runs;
    struct trends events;
    struct id_list chosen; /* In `events`. The first ranks. */
    bool events_named;     /* They were asked for, rather than chosen by default. */
    struct arena arena;
};

/* Borrows the path, and copies what it needs of the study. */
void history_add_run(struct history *history, const char *path, const struct study *study);

/* Puts the runs in order, follows every event through them, and chooses those that are named. With
 * no names it chooses one event of each tool. False, with a message, if no run counted a named
 * event, or any event at all, or if a figure overflows. */
bool history_finish(struct history *history, const struct string_list *names, struct diag *diag);

void history_free(struct history *history);

static inline const struct trend *history_rank(const struct history *history)
{
    return &history->events.at[history->chosen.at[0]];
}

bool history_has_chosen(const struct history *history, const struct trend *trend);

/* Whether the change is no noise, and at least the threshold's share of `whole`. */
bool history_is_jump(const struct history *history, const struct change *change, int64_t whole);

/* The size of a change as a share of the larger side, for ranking steps. Noise has none. */
double history_weight(const struct change *change);
