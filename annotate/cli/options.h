/* options.h: the options that mean the same in every command that has them. */
#pragma once

#include "annotate/cli/command.h"

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define OPTIONS(...) ((const struct option *const[]){__VA_ARGS__, NULL})

extern const struct option option_event, option_raw_names, option_exact;
extern const struct option option_format, option_output, option_color, option_width;
extern const struct option option_format_of_lines; /* In place of option_format: it has quickfix. */
extern const struct option option_templates, option_strict;
extern const struct option option_input_format, option_source_dir, option_map_path, option_binary;
extern const struct option option_jobs, option_old_source_dir, option_old_binary;
extern const struct option option_notes, option_title, option_source_url;
extern const struct option option_own, option_library, option_focus, option_ignore, option_hide;
extern const struct option option_thread, option_time, option_sizes;

/* For a command that calls input_load. */
#define INPUT_OPTIONS                                                                              \
    &option_source_dir, &option_map_path, &option_binary, &option_input_format, &option_raw_names, \
        &option_jobs, &option_strict
/* For one that calls it to show costs, and not to save them. */
#define FILTER_OPTIONS                                                                             \
    &option_own, &option_library, &option_focus, &option_ignore, &option_hide, &option_thread,     \
        &option_time
/* For one that writes to a terminal through output_template. */
#define TEXT_OPTIONS &option_exact, &option_color, &option_width, &option_templates
/* For one that calls reporting_render. */
#define REPORT_OPTIONS                                                                             \
    &option_title, &option_notes, &option_source_url, &option_event, &option_exact,                \
        &option_templates
