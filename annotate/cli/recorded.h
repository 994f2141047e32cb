/* recorded.h: what the commands that record have in common: options for the tools, and the way from
 * a plan to its folders. Each function that returns false has reported why. */
#pragma once

#include "annotate/cli/options.h"
#include "annotate/record/recording.h"

extern const struct option option_with, option_tool_flag, option_flags[7];

#define TOOL_OPTIONS                                                                               \
    &option_with, &option_tool_flag, &option_flags[0], &option_flags[1], &option_flags[2],         \
        &option_flags[3], &option_flags[4], &option_flags[5], &option_flags[6]

/* Fills in the tools and their flags from TOOL_OPTIONS, and the repeats if that option is given. */
bool recorded_plan(struct invocation *invocation, const struct option *repeat,
                   struct recording_plan *plan);
void recorded_free_plan(struct recording_plan *plan);

/* Records, and writes a folder for each of the plan's commands. The label may be NULL. */
bool recorded_save(struct invocation *invocation, const struct recording_plan *plan,
                   const char *const *folders, const char *label);
