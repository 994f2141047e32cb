/* feed.h: the lines of perf script, with each frame line that repeats reduced to a number.
 *
 * Reading and recognising lines is half of the work on a large file, so a second thread does it
 * one batch ahead. What comes out does not depend on whether that thread may or can start. */
#pragma once

#include "parsers/input/lines.h"

struct feed_line {
    /* For a whole line that starts with a tab: the same for the same text, and counting up from 0
     * as texts first appear. Otherwise NO_ID. */
    uint32_t number;
    struct span text; /* Empty if the number has come before. It lasts until the next call. */
};

/* The input must be left alone until the feed is closed. */
struct perf_feed *perf_feed_open(struct input *input);
/* Stands in for the input in messages: its `line` and flags follow the lines handed out. */
struct input *perf_feed_position(struct perf_feed *feed);

bool perf_feed_line(struct perf_feed *feed, struct feed_line *line);
/* Consumes some of the lines that come next, as long as their numbers have come before. Returns
 * how many, and their numbers. */
uint32_t perf_feed_repeats(struct perf_feed *feed, const uint32_t **numbers);
/* Puts back the last lines that perf_feed_repeats gave. */
void perf_feed_put_back(struct perf_feed *feed, uint32_t count);

/* Whether the next line is a numbered one. */
bool perf_feed_is_before_tab(const struct perf_feed *feed);

/* Reports any failure of the input. */
void perf_feed_close(struct perf_feed *feed);
