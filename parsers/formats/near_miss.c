#include "parsers/formats/near_miss.h"

#include "parsers/base/memory.h"

#define ANNOTATE_ADVICE                                                                            \
    "this is the output of callgrind_annotate or cg_annotate; bring the file that it read "        \
    "(callgrind.out.PID or cachegrind.out.PID)"
#define PERF_ADVICE "; bring perf.data, or the output of 'perf script'"

/* A file matches if a line starts with `opening`, after any blanks, and `elsewhere` occurs. */
static const struct near_miss {
    const char *opening, *elsewhere, *advice;
} near_misses[] = {
    {"Profile data file '", "", ANNOTATE_ADVICE},
    {"Events recorded:", "Events shown:", ANNOTATE_ADVICE},
    {"# Overhead", "", "this is the output of 'perf report'" PERF_ADVICE},
    {"# Children", "Self", "this is the output of 'perf report'" PERF_ADVICE},
    {"# Samples:", "# Event count", "this is the output of 'perf report'" PERF_ADVICE},
    {"Percent", "Source code & Disassembly", "this is the output of 'perf annotate'" PERF_ADVICE},
    {"[ perf record:", "", "these are the messages of 'perf record'" PERF_ADVICE},
    {"==", "Callgrind, a call-graph",
     "these are Valgrind's messages; bring the callgrind.out.PID file that it wrote"},
    {"==", "Cachegrind, a ",
     "these are Valgrind's messages; bring the cachegrind.out.PID file that it wrote"},
    {"time_unit:", "mem_heap_B=",
     "this is a heap profile from Massif; record with --tool=callgrind or --tool=cachegrind"},
    {"-:", ":Source:", "this is gcov's coverage listing; bring the output of a profiler"},
    {"<svg", "", "this is a picture; bring the folded stacks or profile that it was drawn from"},
    {"\x7f"
     "ELF",
     "", "this is a program, not a profile; give it with --binary, or run 'linelight record'"},
};

static bool has_line_starting(struct span text, const char *opening)
{
    enum {
        LINES_SEARCHED = 40
    };
    struct span line;
    for (int i = 0; i < LINES_SEARCHED && span_take_line(&text, &line); i++)
        if (span_starts(span_trim_left(line), opening))
            return true;
    return false;
}

const char *near_miss_advice(struct span start)
{
    for (size_t i = 0; i < COUNT_OF(near_misses); i++)
        if (has_line_starting(start, near_misses[i].opening) &&
            span_contains(start, near_misses[i].elsewhere))
            return near_misses[i].advice;
    return NULL;
}
