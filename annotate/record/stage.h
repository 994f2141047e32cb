/* stage.h: one run of a command under one profiler, and what a profiler must supply for it.
 * A profiler is set up once, and can then run any number of stages. */
#pragma once

#include "annotate/record/program.h"
#include "annotate/record/supervisor.h"
#include "parsers/model/study.h"

struct stage;
struct setup;

enum occasion {
    OCCASION_WHOLE_RUN = 1 << 0,
    OCCASION_A_WHILE = 1 << 1, /* Only a stretch of a run is recorded. */
    OCCASION_SIZES = 1 << 2,
    OCCASION_COMPARISON = 1 << 3,
};

struct profiler {
    const char *name;                 /* That of its producer. */
    const char *executable, *package; /* Or NULL if none is needed. */
    const char *file_name;            /* With several files, each adds a suffix to it. */
    unsigned turn;                    /* The lowest runs first. */
    unsigned slowdown;                /* About how many times as long a program takes. */
    unsigned default_on;              /* The occasions on which it runs if no tool is named. */
    /* It starts the program and ends with it, and sees nothing after that. It can also attach. */
    bool wraps;
    bool needs_pg;      /* The program writes the profile, if it was built to. */
    bool hides_signals; /* Its exit status may be 0 though the program failed. */
    bool traces;        /* It times calls that block, so by default it runs only if they do. */

    bool grows;         /* Its own memory does, as it ends. */
    bool keeps_largest; /* Of its processes' profiles, so that nothing can count twice. */
    const char *ending; /* Of a whole file of Valgrind's that has no line of totals; or NULL. */

    /* Adds the words that precede the user's flags. Returns why it cannot record, or NULL. */
    const char *(*set_up)(struct setup *setup);
    /* Is called while it runs, and says whether it has begun to measure. Or NULL. */
    bool (*watch)(void *stage);
    /* Lists the stage's files, and adds its doubts. Returns why they are damaged, or NULL.
     * If this is NULL, the files are those that start with `file_name`. */
    const char *(*collect)(struct stage *stage);
};

struct setup {
    /* Set by the caller, and borrowed. */
    const struct profiler *profiler;
    const struct program *program;
    struct string_list flags; /* The user's own. */
    const char *folder;       /* Where the tool writes, and nothing else does: an absolute path. */
    uint32_t runs;            /* How many stages it is for, at most. */
    bool has_sizes;
    struct arena *arena;

    /* Set by stage_set_up. */
    struct string_list arguments; /* Up to the command. */
    struct string_list environment;
    const char *version; /* Or NULL. */

    bool times_calls; /* callgrind's: it stands in for strace. */

    /* These are perf's. */
    unsigned rate; /* Samples a second, unless the user chose them; then 0. */
    bool trims;    /* Its file goes through thinning.h. */
};

struct stage {
    /* Set by the caller, and borrowed. */
    const struct setup *setup;
    struct run_key key;
    bool hides_output, is_unasked;
    const char *const *command;  /* Ends with NULL. Unused if the program is running already. */
    double seconds;              /* When to stop, or 0. */
    const struct stage *earlier; /* The last stage of this command, or NULL. Only for stage_run. */

    /* Set by stage_run. */
    struct outcome outcome;
    struct string_list files;
    struct doubts doubts;
    const char *failure; /* Why there are no files, or NULL. */
    bool is_damaged;     /* The tool could not write them, so the recording must not be kept. */

    /* Set by the profiler's own functions. */
    struct buffer said;        /* What the tool or the program wrote as errors, if that is known. */
    const char *tool_fault;    /* Why the tool itself ended the program, or NULL. */
    const char *crash;         /* How a child crashed, which it will under any tool; or NULL. */
    uint64_t cost_before_exec; /* Instructions of forked children, where they were many. */
    double rate;               /* Samples a second in its files, unless the user chose; then 0. */
    void *state;               /* Its `collect` releases this. */
};

#define SETUP_ADD(setup, ...) stage_add_words(setup, (const char *const[]){__VA_ARGS__, NULL})
void stage_add_words(struct setup *setup, const char *const *words); /* They end with NULL. */
/* Whether one of the user's flags starts with this. */
bool stage_has_flag(const struct setup *setup, const char *start);

/* Returns why the tool cannot record this program here, with what to do about it; or NULL. */
const char *stage_set_up(struct setup *setup);
void stage_free_setup(struct setup *setup);

/* The program's output is shown unless there is an earlier stage. */
void stage_run(struct stage *stage, struct supervisor *supervisor);
/* Moves its files out of the way of the profiler's next stage, or else gives it a failure. */
void stage_keep_files(struct stage *stage);
void stage_free(struct stage *stage);

/* The one that its files gave, or NULL. */
struct profile *stage_profile(const struct stage *stage, const struct study *study);

/* Takes the tool's name and the number of processes. */
#define STAGE_FORKS_COUNT_AGAIN                                                                    \
    "%s's %u processes are added up, but a forked one starts with its parent's counts, so what "   \
    "ran "                                                                                         \
    "before a fork counts again"

/* Adds a doubt, unless one of its kind is there: the first evidence is the best. */
void stage_doubt(struct stage *stage, enum doubt_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Adds the files in the tool's folder that have its name and are not empty. */
void stage_list_files(struct stage *stage);

/* The end of what a tool said, on one line. */
const char *stage_quote(struct span text, struct arena *arena);
