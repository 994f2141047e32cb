/* recording.h: runs one command under each of several profilers, and collects their files. */
#pragma once

#include "annotate/record/profilers.h"
#include "parsers/model/study.h"

struct recording_plan {
    const char *const *command; /* Ends with NULL. Unused if there is a process. */
    pid_t process;              /* One that is running already, or 0. */
    double seconds;             /* After so long each stage is stopped; or 0. */
    /* By their place in `profilers`. With none wanted, each that works and suits the program. */
    bool wanted[PROFILER_COUNT];
    struct string_list flags[PROFILER_COUNT];
};

struct recording {
    struct program program;
    struct string_list files; /* In the order of the tools. They last until the recording ends. */

    const struct recording_plan *plan;
    struct setup setups[PROFILER_COUNT]; /* Without a profiler where that is not run. */
    struct stage stages[PROFILER_COUNT]; /* Those that gave a profile, in the order they ran. */
    uint32_t stage_count;
    const char *folder;
    struct supervisor supervisor;
    struct diag *diag;
    struct arena arena;
};

/* Sets the profilers up. False, with a message, if one that was asked for cannot record. Borrows
 * the plan and the diag. Call recording_end whatever the result: signals are held back until then.
 */
bool recording_begin(struct recording *recording, const struct recording_plan *plan,
                     struct diag *diag);

/* Runs a stage for each profiler, until Ctrl-C. False, with a message unless it was cancelled, if
 * one that was asked for gives no profile, or none does. */
bool recording_run(struct recording *recording);

/* Gives a study of the files its doubts, of which it warns, and notes the command, its exit status
 * and the tools' versions. */
void recording_describe(struct recording *recording, struct study *study);

/* Removes the files. Does not return if the recording was cancelled. */
void recording_end(struct recording *recording);
