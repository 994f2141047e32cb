#include "annotate/record/resident.h"

#include "annotate/host/files.h"
#include "parsers/base/array.h"

#include <stdio.h>
#include <sys/resource.h>

enum {
    MOST_PROCESSES = 64, /* For one look, so that looking does not slow the program down. */
    LEAST_TOOL_BYTES = 16 << 20,
};

static struct span read_entry(pid_t process, const char *entry, struct buffer *text)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", process, process, entry);
    text->size = 0;
    file_read(path, SIZE_MAX, text);
    return buffer_span(text);
}

/* VmHWM:	    1912 kB */
static uint64_t peak_in(struct span status)
{
    uint64_t kib;
    for (struct span line; span_take_line(&status, &line);)
        if (span_take(&line, "VmHWM:") && span_to_unsigned(span_take_word(&line), &kib))
            return kib << 10;
    return 0;
}

void resident_watch(struct resident *resident, pid_t process, bool wraps)
{
    pid_t queue[MOST_PROCESSES] = {process};
    uint64_t before = resident->program, child;
    AUTO(buffer) text = {0};
    for (size_t done = 0, count = 1; done < count; done++) {
        struct span status = read_entry(queue[done], "status", &text);
        /* Until its exec, perf's child is a copy of perf. */
        bool is_tool = (wraps && !done) || span_starts(status, "Name:\tperf\n") ||
                       span_starts(status, "Name:\tperf-exec\n");
        uint64_t *most = is_tool ? &resident->tool : &resident->program, peak = peak_in(status);
        *most = MAX(*most, peak);
        struct span children = read_entry(queue[done], "children", &text);
        while (count < MOST_PROCESSES && span_to_unsigned(span_take_word(&children), &child))
            queue[count++] = (pid_t)child;
        if (!is_tool && peak)
            resident->is_rising = resident->program > before + before / 100;
    }
}

uint64_t resident_peak(const struct resident *resident, uint64_t reported)
{
    struct rusage own = {0};
    getrusage(RUSAGE_SELF, &own);
    uint64_t others = MAX(MAX(resident->tool, (uint64_t)own.ru_maxrss << 10), LEAST_TOOL_BYTES);
    if (reported > others + others / 2)
        return reported;
    return resident->is_rising ? 0 : resident->program;
}
