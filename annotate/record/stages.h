/* stages.h: runs one command under each of several profilers, and collects their files. */
#pragma once

#include "annotate/record/profilers.h"
#include "annotate/record/supervisor.h"
#include "parsers/model/study.h"

struct recording_plan {
    const char *const *command;  /* Ends with NULL. */
    bool wanted[PROFILER_COUNT]; /* With none, each tool that works here and suits the program. */
    struct string_list flags[PROFILER_COUNT];
};

struct recording {
    struct program program;
    struct string_list files; /* In the order of the tools. They last until the recording ends. */

    const struct recording_plan *plan;
    struct profiler_run runs[PROFILER_COUNT];
    bool chosen[PROFILER_COUNT];
    int statuses[PROFILER_COUNT];
    const struct profiler_run *first; /* The run whose output was shown. */
    const char *folder;
    struct supervisor supervisor;
    struct diag *diag;
    struct arena arena;
};

/* False, with a message, if a tool that was asked for cannot record, or none can. Borrows the plan
 * and the diag. Call record_end whatever the result: signals are held back until then. */
bool record_stages(struct recording *recording, const struct recording_plan *plan,
                   struct diag *diag);

/* Notes the command, its exit status and the tools' versions in a study of the files. */
void record_describe(const struct recording *recording, struct study *study);

/* Removes the files. Does not return if the recording was interrupted. */
void record_end(struct recording *recording);
