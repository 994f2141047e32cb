#include "parsers/formats/near_miss.h"

#include "parsers/base/memory.h"

#define ANNOTATE_ADVICE                                                                            \
    "this is the output of callgrind_annotate or cg_annotate; bring the file that it read "        \
    "(callgrind.out.PID or cachegrind.out.PID)"
#define GPROF_ADVICE "; bring gmon.out with --binary, or the output of 'gprof -l'"
#define PERF_ADVICE "; bring perf.data, or the output of 'perf script'"

/* A file matches if a line starts with `opening`, after any blanks, and `elsewhere` occurs. */
struct near_miss {
    const char *opening, *elsewhere, *advice;
};

/* Reports that were made from a profile. Parts of them can pass for one. */
static const struct near_miss reports[] = {
    {"Profile data file '", "", ANNOTATE_ADVICE},
    {"Events recorded:", "Events shown:", ANNOTATE_ADVICE},
    {"# Overhead", "", "this is the output of 'perf report'" PERF_ADVICE},
    {"# Children", "Self", "this is the output of 'perf report'" PERF_ADVICE},
    {"# Samples:", "# Event count", "this is the output of 'perf report'" PERF_ADVICE},
    {"Percent", "Source code & Disassembly", "this is the output of 'perf annotate'" PERF_ADVICE},
    {"*** File ", " -> ", "this is the annotated source of 'gprof -A'" GPROF_ADVICE},
    {"ms_print arguments:", "", "this is the output of ms_print; bring massif.out.PID"},
    {"heap profile:", " @ heap",
     "this is a heap profile in pprof's old text form; convert it with 'pprof -proto'"},
    {"-:", ":Source:", "this is gcov's coverage listing; bring the output of a profiler"},
    {"<svg", "", "this is a picture; bring the folded stacks or profile that it was drawn from"},
    {"\x7f"
     "ELF",
     "", "this is a program, not a profile; give it with --binary, or run 'linelight record'"},
};

/* What a profiler prints as it runs, which may well stand above a profile; and weaker signs. */
static const struct near_miss traces[] = {
    {"[ perf record:", "", "these are the messages of 'perf record'" PERF_ADVICE},
    {"==", "Callgrind, a call-graph",
     "these are Valgrind's messages; bring the callgrind.out.PID file that it wrote"},
    {"==", "Cachegrind, a ",
     "these are Valgrind's messages; bring the cachegrind.out.PID file that it wrote"},
    {"==", "I   refs:",
     "these are Valgrind's messages; bring the callgrind.out.PID or cachegrind.out.PID file"},
    {"", "  [.] ", "this is the output of 'perf report'" PERF_ADVICE},
    {"", " executions\n", "these are the execution counts of 'gprof -C'" GPROF_ADVICE},
    {"==", "DHAT, a dynamic heap",
     "these are Valgrind's messages; bring the dhat.out.PID file that it wrote"},
    {"==", "Massif, a heap",
     "these are Valgrind's messages; bring the massif.out.PID file that it wrote"},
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

static const char *find_advice(const struct near_miss *misses, size_t count, struct span start)
{
    for (size_t i = 0; i < count; i++)
        if (has_line_starting(start, misses[i].opening) &&
            span_contains(start, misses[i].elsewhere))
            return misses[i].advice;
    return NULL;
}

const char *near_miss_report(struct span start)
{
    return find_advice(reports, COUNT_OF(reports), start);
}

static const char *saving_advice(struct span start)
{
    enum {
        BYTES_SEEN = 16
    };
    size_t zeroes[2] = {0};
    for (size_t i = 0; i < BYTES_SEEN && i < start.size; i++)
        zeroes[i % 2] += !start.at[i];
    if (MAX(zeroes[0], zeroes[1]) == BYTES_SEEN / 2 && !MIN(zeroes[0], zeroes[1]))
        return "this looks like UTF-16 without a byte-order mark; save it as UTF-8";
    return NULL;
}

const char *near_miss_advice(struct span start)
{
    const char *advice = near_miss_report(start);
    if (!advice)
        advice = find_advice(traces, COUNT_OF(traces), start);
    return advice ? advice : saving_advice(start);
}
