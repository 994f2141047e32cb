/* profilers.h: how each profiler is run, and whether it can be. */
#pragma once

#include "annotate/record/program.h"
#include "parsers/model/profile.h"

/* The producers that can be run, in the order in which a recorded folder lists them. */
enum profiler_id {
    PROFILER_CALLGRIND,
    PROFILER_CACHEGRIND,
    PROFILER_GPROF,
    PROFILER_PERF,
    PROFILER_PERF_STAT,
    PROFILER_COUNT,
};

/* That of its producer. */
const char *profiler_name(enum profiler_id tool);

struct profiler_run {
    /* Set by the caller, and borrowed. */
    enum profiler_id tool;
    const struct program *program;
    const char *const *command; /* Ends with NULL. */
    struct string_list flags;   /* The user's own. */
    const char *folder;         /* Where output goes: an absolute path. */
    struct arena *arena;

    /* Set by profiler_prepare. The caller frees both lists, which end with NULL. */
    struct string_list arguments, environment;
    const char *version; /* Or NULL. */
};

/* Returns why the tool cannot record this program here, with what to do about it; or NULL. */
const char *profiler_prepare(struct profiler_run *run);

/* The name of the tool's file. With several processes, each adds a suffix to it. */
const char *profiler_file_name(enum profiler_id tool);

/* The same for the files in which a tool explains a failure. */
#define PROFILER_LOG_NAME "log"

/* The end of what a tool said, on one line. */
const char *profiler_said(struct span text, struct arena *arena);
