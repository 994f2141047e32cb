#include "parsers/model/producers.h"

#include "parsers/base/memory.h"

static const struct producer producers[] = {
    {
        .name = "callgrind",
        .traits = TRAIT_EVERY_CALL | TRAIT_EVERY_INSTRUCTION,
        .start = START_ENTRY,
        .line_advice = "callgrind recorded no source lines: build with -g, and profile again.",
        .inline_advice = "with --dump-instr=yes, inlined code finds the line that calls it",
    },
    {
        .name = "cachegrind",
        .traits = TRAIT_SPLITS_FUNCTIONS,
        .start = START_LOWEST,
        .line_advice = "cachegrind recorded no source lines: build with -g, and profile again.",
    },
    {
        .name = "gprof",
        .traits = TRAIT_SEES_PROGRAM | TRAIT_NEEDS_NAMES,
        .start = START_DECLARED,
        .line_advice = "gprof's tables have no source lines: build with -g -pg, and give gmon.out "
                       "with --binary PROGRAM.",
    },
    {
        .name = "perf",
        .traits = TRAIT_SEES_SYSTEM | TRAIT_NEEDS_LINES | TRAIT_OMITS_PARAMETERS,
        .start = START_DECLARED,
        .line_advice = "perf's samples have no source lines: build with -g, and give the program "
                       "with --binary PROGRAM.",
        .stack_advice = "record with 'perf record -g'",
    },
    {
        .name = "pprof",
        .traits = TRAIT_NEEDS_LINES | TRAIT_BASE_NAMES,
        .start = START_DECLARED,
        .line_advice = "The pprof file has no source lines: build with -g, and give the program "
                       "with --binary PROGRAM.",
    },
    {
        .name = "dhat",
        .traits = TRAIT_BASE_NAMES,
        .start = START_LOWEST,
        .line_advice = "DHAT recorded no source lines: build with -g, and profile again.",
    },
    {
        .name = "massif",
        .traits = TRAIT_BASE_NAMES,
        .start = START_LOWEST,
        .line_advice = "Massif recorded no source lines: build with -g, and profile again.",
    },
    {
        .name = "strace",
        .traits = TRAIT_NEEDS_LINES | TRAIT_NEAREST_NAMES | TRAIT_TIMES_CALLS,
        .start = START_DECLARED,
        .line_advice =
            "strace's calls have no source lines: trace with -k, build with -g, and give "
            "the program with --binary PROGRAM.",
        .stack_advice = "trace with 'strace -k'",
    },
    {
        .name = "perf-stat",
        .traits = TRAIT_WHOLE_RUNS,
        .line_advice = "perf stat counts whole runs. For source lines, use 'linelight record'.",
    },
    {
        .name = "folded",
        .start = START_ENTRY,
        .line_advice =
            "Folded stacks have no source lines: give the output of 'perf script' instead.",
        .assumption = "each folded count is a number of samples, not a period",
    },
    {
        .name = "line-table",
        .traits = TRAIT_QUOTES_SOURCE,
        .start = START_ENTRY,
    },
};

const struct producer *producer_at(size_t position)
{
    return position < COUNT_OF(producers) ? &producers[position] : NULL;
}

const struct producer *producer_find(struct span name)
{
    for (size_t i = 0; i < COUNT_OF(producers); i++)
        if (span_is(name, producers[i].name))
            return &producers[i];
    return NULL;
}

bool producer_names_event(const char *text, bool qualified, const struct producer *producer,
                          const char *event)
{
    struct span rest = span_of(text);
    if (qualified && !(span_take(&rest, producer->name) && span_take(&rest, ":")))
        return false;
    return span_is(rest, event);
}
