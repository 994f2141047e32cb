/* rows.h: takes apart one count of perf stat's, in any of its three forms. Keeps no
 * state; every span points into the line, and is empty where the line lacks the field. */
#pragma once

#include "parsers/model/profile.h"

struct stat_row {
    struct span time;  /* The end of the interval, under -I. */
    struct span scope; /* The CPU, core or thread. */
    struct span value, unit, event;
    struct span qualifier; /* A cgroup or PMU, whose counts stay apart. */
    struct span running;   /* In percent. */
    struct span error;     /* Under -r: the standard error of the mean, in percent. */
    enum counter_state state;
    bool is_summary;
    bool per_thread;
    bool is_json;
    bool is_complete; /* It goes on past the event, as only perf's own lines do. */
};

/* Each is false if the line is not a count in that form. */
bool stat_row_from_text(struct span line, struct stat_row *row);
bool stat_row_from_csv(struct span line, char separator, struct stat_row *row);
bool stat_row_from_json(struct span line, struct stat_row *row);

/* The percentage that ends a line of text, as in "(66.67%)"; or empty. */
struct span stat_running_of_text(struct span line);
/* The same for the spread that -r prints. */
struct span stat_error_of_text(struct span line);
/* Whether the word is the timestamp of an interval. */
bool stat_is_time(struct span word);
bool stat_is_usual_unit(struct span word);
