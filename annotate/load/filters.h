/* filters.h: the filter step: applies the options that ask a narrower question to a loaded study.
 */
#pragma once

#include "parsers/model/study.h"

/* Globs are those of budget rules. Everything is borrowed, and all zeroes changes nothing. */
struct filters {
    struct string_list focus, ignore, hide, library;
    bool own;
    struct string_list threads; /* Ids, or globs for names. */
    const char *time;           /* As it was typed, or NULL. */
    struct time_window window;  /* What that means. */
};

/* Whether they need the lines and calls of every profile, and its sources. */
bool filters_are_on(const struct filters *filters);

/* What they need readers to keep. */
struct labelling filters_labelling(const struct filters *filters);

/* Replaces each profile with its filtered self, leaves out those that cannot answer, and says both
 * in `study->filtered`. False, with a message, if none can answer, a sum overflows, or, with
 * `must_match`, a glob names nothing. */
bool filters_apply(const struct filters *filters, struct study *study, bool must_match,
                   struct diag *diag);
