#include "annotate/record/forecast.h"

#include <math.h>
#include <unistd.h>

static const char *rough_time(double seconds, struct arena *arena)
{
    enum {
        MINUTE = 60,
        HOUR = 60 * MINUTE,
    };
    if (seconds >= 2 * HOUR)
        return arena_printf(arena, "%.0f hours", seconds / HOUR);
    return seconds >= 2 * MINUTE ? arena_printf(arena, "%.0f minutes", seconds / MINUTE)
                                 : arena_printf(arena, "%.0f0 seconds", seconds / 10);
}

/* Valgrind slows down only what the program computes, and runs one thread at a time. */
static double seconds_of(const struct workload *workload, const struct profiler *profiler)
{
    const struct stage *earlier = subject_latest_untraced(workload);
    if (!earlier)
        return 0;
    if (profiler->slowdown == 1)
        return earlier->outcome.seconds;
    return MAX(earlier->outcome.seconds - earlier->outcome.cpu_seconds, 0) +
           earlier->outcome.cpu_seconds * profiler->slowdown / earlier->setup->profiler->slowdown;
}

void forecast_announce(const struct subject *subjects, uint32_t count,
                       const struct profiler *profiler, uint32_t repeats, double seconds,
                       struct diag *diag)
{
    enum {
        LONG_SECONDS = 10
    };
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        ARRAY_EACH (workload, subjects[i].workloads)
            total +=
                repeats * MIN(seconds_of(workload, profiler), seconds > 0 ? seconds : INFINITY);
    AUTO(arena) arena = {0};
    const char *rest = "";
    if (total >= LONG_SECONDS)
        rest = arena_printf(&arena,
                            ", which is likely to take about %s; Ctrl-C keeps what is measured by "
                            "then",
                            rough_time(total, &arena));
    else if (!isatty(STDERR_FILENO))
        return;
    else if (profiler->slowdown > 1 && total <= 0 && seconds <= 0)
        rest = arena_printf(&arena, ", under which a program takes about %u times as long",
                            profiler->slowdown);
    else if (subjects->program.id && seconds <= 0)
        rest = ", until Ctrl-C";
    uint32_t runs = repeats * count * subjects->workloads.count;
    diag_note(diag, NULL, 0, "recording%s with %s%s",
              runs > 1 ? arena_printf(&arena, " %u runs", runs) : "", profiler->name, rest);
}
