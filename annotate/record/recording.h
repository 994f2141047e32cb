/* recording.h: runs a command, or two in turn, under each of several profilers, as often and at as
 * many sizes as a plan says. */
#pragma once

#include "annotate/record/subject.h"

#define SIZE_MARK "{size}"

struct planned_size {
    struct decimal value;
    const char *text; /* What takes the place of SIZE_MARK. */
};

struct planned_command {
    const char *const *words; /* End with NULL. */
    const char *folder;       /* Where it runs, or NULL for here. */
};

struct recording_plan {
    struct planned_command commands[SIDES];
    uint32_t command_count;
    pid_t process;  /* One that is running already, in place of a command; or 0. */
    double seconds; /* After so long each stage is stopped; or 0. */
    ARRAY(struct planned_size) sizes; /* Rising; or none. */
    /* Runs to keep, after a warm-up; or 0 for a single run. Valgrind's tools run only once where
     * another tool is repeated, or if the number is a mere default. */
    uint32_t repeats;
    bool repeats_by_default;
    /* By their place in `profilers`. With none wanted, each that works and suits the plan. */
    bool wanted[PROFILER_COUNT];
    struct string_list flags[PROFILER_COUNT];
    struct string_list binaries; /* From --binary: they may hold the debug information. */
};

struct recording {
    ARRAY(struct subject) subjects; /* One for each command. Their files last until the end. */
    const char *folder;             /* It holds those files. */

    const struct recording_plan *plan;
    bool is_run[PROFILER_COUNT];
    struct supervisor supervisor;
    struct diag *diag;
    struct arena arena;
};

/* Sets the profilers up. False, with a message, if one that was asked for cannot record. Borrows
 * the plan and the diag. Call recording_end whatever the result: signals are held back until then.
 */
bool recording_begin(struct recording *recording, const struct recording_plan *plan,
                     struct diag *diag);

/* Runs the stages, until Ctrl-C. False, with a message unless it was cancelled, if a profiler that
 * was asked for gives no profile, or none does. */
bool recording_run(struct recording *recording);

/* Removes the files. Does not return if the recording was cancelled. */
void recording_end(struct recording *recording);
