/* commands.h: each is defined in the file of its name under commands/. */
#pragma once

#include "annotate/cli/command.h"

extern const struct command command_record;
extern const struct command command_summary;
extern const struct command command_top;
extern const struct command command_annotate;
extern const struct command command_calls;
extern const struct command command_report;
extern const struct command command_diff;
extern const struct command command_compare;
extern const struct command command_timings;
extern const struct command command_check;
extern const struct command command_archive;
extern const struct command command_verify;
extern const struct command command_history;
extern const struct command command_export;
extern const struct command command_templates;
