/* tracks.h: follows functions through a history, one comparison at a time, in the
 * ranking event. Keeps only the costliest functions of each run. Does no I/O. */
#pragma once

#include "annotate/analysis/diff/run_diff.h"
#include "annotate/analysis/history/trends.h"

enum {
    HISTORY_KEPT_FUNCTIONS = 1000,
};

/* One function, under whatever names it had. */
struct track {
    const char *name, *file, *former_name; /* The last is NULL unless it was renamed. */
    double peak;                           /* Its largest share of any run. */
    uint32_t claimed_by;                   /* The last run to have it. */
};

struct track_change {
    uint32_t track;
    struct change change;
};

/* A run's functions, by the size of their change; real changes come first. */
struct run_functions {
    struct track_change *at;
    uint32_t count;
    int scale;
    bool followed, cut_short;
};

struct history_functions {
    const struct history *history;
    struct run_functions *runs;
    ARRAY(struct track) tracks;
    struct strings names;        /* Each name and file that a function has had, */
    struct id_list named_tracks; /* and its track. */
    struct id_list last_tracks;  /* By function of the last run's profile, or NO_ID. */
    struct arena arena;
};

/* Borrows the history, which is to have so many runs, until history_functions_free. */
struct history_functions history_functions_new(const struct history *history, uint32_t runs);
void history_functions_free(struct history_functions *functions);

/* Takes each run that counted the ranking event in turn, compared with the one before it. The first
 * is compared with itself. */
void history_functions_add(struct history_functions *functions, uint32_t run,
                           const struct run_diff *diff);

/* The functions that took the largest share of any run of the finished history, at most `limit`
 * unless that is 0. The caller frees `at`; the rest lasts as long as `functions`. */
struct trends history_hot_functions(struct history_functions *functions, uint32_t limit);
