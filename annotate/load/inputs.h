/* inputs.h: turns inputs into a study, with lines resolved and sources found. */
#pragma once

#include "annotate/host/progress.h"
#include "annotate/load/filters.h"
#include "annotate/source/finder/sources.h"
#include "annotate/symbols/resolve/binaries.h"

struct members;

/* Everything in it is borrowed. */
struct load {
    struct string_list inputs;
    const struct run_key *keys;  /* The run of each plain input; or NULL if they are of one run. */
    const struct decimal *sizes; /* In place of keys: the size of each input, plain or saved. */
    struct members *unpacked;    /* Of the one input, from saved_run_unpack; or NULL. */
    enum detail detail;          /* DETAIL_INSTRUCTIONS also disassembles, and keeps labels. */
    struct labelling labelling;
    bool wants_sources;   /* They are sought anyway where they help to join several inputs. */
    bool wants_own_files; /* The sources and headers without cost too. */
    bool takes_timings;   /* Beside profiles. */
    bool old_side;        /* Of a comparison. Messages then name the options for that side. */
    bool inputs_differ;   /* They are known to be of different processes, even if they are equal. */
    bool weighs_doubts;   /* The command tells which doubts matter, so they are no warnings here. */
    bool judges_self_cost; /* Broken stacks are then no warning, unless a filter needs them. */

    const char *format_name, *notes_path; /* Or NULL. */
    struct string_list binaries;
    struct source_roots roots;
    struct filters filters;
    unsigned jobs;
    struct progress *progress; /* Or NULL. */
    const char *next_phase;    /* What the progress line says after reading. */
};

/* False, with a message, on failure. The caller frees the study whatever the result. */
bool load_study(const struct load *load, struct study *study, struct diag *diag);
