#include "annotate/record/profilers.h"

#include "annotate/record/perf.h"
#include "annotate/record/strace.h"
#include "annotate/record/valgrind.h"

static const char *set_up_gprof(struct setup *setup)
{
    if (setup->program->is_elf && !setup->program->writes_gmon)
        return arena_printf(setup->arena, "%s was not built for it; compile and link with -pg",
                            setup->program->path);
    return setup->flags.count ? "it takes no flags, as the program itself writes its profile"
                              : NULL;
}

static const char *collect_gprof(struct stage *stage)
{
    stage_list_files(stage);
    if (!stage->files.count)
        stage->failure = arena_printf(
            stage->setup->arena,
            "the program wrote no gmon.out (exit status %d); it must %send by returning from main "
            "or calling exit. If it said 'call graph buffer size limit exceeded', link it with "
            "-static, as glibc's room for calls grows with the size of the code",
            stage->outcome.status,
            stage->setup->program->writes_gmon ? "" : "be compiled and linked with -pg, and ");
    return NULL;
}

/* Only the first run's output is shown, and Ctrl-C may make it the only one. So perf, which says
 * most about a run at its real speed, has the first turn. */
const struct profiler profilers[PROFILER_COUNT] = {
    {"callgrind", "valgrind", "valgrind", "callgrind.out", .turn = 5, .slowdown = 60,
     .default_on = OCCASION_WHOLE_RUN | OCCASION_SIZES | OCCASION_COMPARISON,
     .set_up = valgrind_set_up_callgrind, .watch = valgrind_watch, .collect = valgrind_collect},
    {"cachegrind", "valgrind", "valgrind", "cachegrind.out", .turn = 6, .slowdown = 50,
     .default_on = OCCASION_WHOLE_RUN, .set_up = valgrind_set_up_cachegrind,
     .watch = valgrind_watch, .collect = valgrind_collect},
    {"gprof", NULL, NULL, "gmon.out", .turn = 3, .slowdown = 1, .needs_pg = true,
     .default_on = OCCASION_WHOLE_RUN, .set_up = set_up_gprof, .collect = collect_gprof},
    {"perf", "perf", "linux-perf", "perf.data", .turn = 1, .slowdown = 1, .wraps = true,
     .default_on = OCCASION_WHOLE_RUN | OCCASION_A_WHILE | OCCASION_COMPARISON, .grows = true,
     .set_up = perf_set_up, .watch = perf_watch, .collect = perf_collect},
    {"perf-stat", "perf", "linux-perf", "perf-stat.txt", .turn = 2, .slowdown = 1, .wraps = true,
     .default_on = OCCASION_WHOLE_RUN | OCCASION_COMPARISON, .hides_signals = true,
     .set_up = perf_set_up_stat},
    {"dhat", "valgrind", "valgrind", "dhat.json", .turn = 7, .slowdown = 30, .ending = "}\n",
     .set_up = valgrind_set_up_dhat, .watch = valgrind_watch, .collect = valgrind_collect},
    {"massif", "valgrind", "valgrind", "massif.out", .turn = 8, .slowdown = 5, .ending = "\n",
     .keeps_largest = true, .set_up = valgrind_set_up_massif, .watch = valgrind_watch,
     .collect = valgrind_collect_massif},
    {"strace", "strace", "strace", "strace.txt", .turn = 4, .slowdown = 2, .wraps = true,
     .traces = true, .default_on = OCCASION_WHOLE_RUN | OCCASION_COMPARISON,
     .set_up = strace_set_up, .collect = strace_collect},
};

const struct profiler profilers_warm_up = {"warm-up", .file_name = "none", .slowdown = 1};
