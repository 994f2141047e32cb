/* subject.h: one command that is recorded, the stages that it has been through, and what they add
 * to a study of their files. */
#pragma once

#include "annotate/record/profilers.h"

/* The command at one size. */
struct workload {
    struct decimal size;
    const char *const *command;
    struct stage warm_up;       /* Without a setup if there was none. */
    ARRAY(struct stage) stages; /* Those that gave a profile, in the order they ran. */
};

struct subject {
    const char *name; /* For messages. */
    struct program program;
    struct setup setups[PROFILER_COUNT], warm_up;
    ARRAY(struct workload) workloads; /* By rising size. */
    struct arena *arena;              /* Borrowed. */
};

/* Or NULL. It lasts until the workload gets another. */
const struct stage *subject_latest_stage(const struct workload *workload);
const struct stage *subject_latest_untraced(const struct workload *workload);

/* Whether the latest stage ran at full speed, and waited enough for a trace to be worth a run. */
bool subject_waits(const struct subject *subject);

/* Under that profiler, or under any for NULL. */
uint32_t subject_count_stages(const struct subject *subject, const struct profiler *profiler);
/* Drops the stages of the profiler that ran last. */
void subject_forget(struct subject *subject, const struct profiler *profiler);

/* In the order of the tools, and with the key of each one's run. The caller frees both lists. */
struct subject_files {
    struct string_list paths;
    ARRAY(struct run_key) keys;
};

/* All of them; or given a study of all, those of the runs that it shows. */
struct subject_files subject_files(const struct subject *subject, const struct study *shown);

/* Gives a study of the files its doubts, of which it warns, and notes the command, its exit status
 * and the tools' versions. */
void subject_describe(struct subject *subject, struct study *study, struct diag *diag);

void subject_free(struct subject *subject);
