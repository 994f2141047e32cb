/* filter_labels.h: what --thread and --time mean for a profile. */
#pragma once

#include "parsers/model/study.h"

/* Reads "1.5-3", "250ms-", "-2s". False if the text is anything else, or the window is empty. */
bool filter_parse_window(const char *text, struct time_window *window);

/* The nearest window that the profile's labels can tell exactly. They must have times. */
struct time_window filter_window_in(const struct profile *profile, struct time_window asked);
/* "0.5 to 1.2 s" */
const char *filter_window_text(struct arena *arena, struct time_window window);

/* By set of labels: whether it is in the window, and of one of the threads unless none is named.
 * The caller frees the array. */
bool *filter_label_sets(const struct profile *profile, struct string_list threads,
                        struct time_window window);

/* False, with a message, if the study has threads and one of these names none of them. */
bool filter_threads_exist(const struct study *study, struct string_list threads, struct diag *diag);
