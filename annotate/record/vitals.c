#include "annotate/record/vitals.h"

#include "annotate/host/files.h"
#include "parsers/base/array.h"

#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

enum {
    MOST_PROCESSES = 64, /* For one look, so that looking does not slow the program down. */
    MOST_THREADS = 256,
    LEAST_TOOL_BYTES = 16 << 20,
};

static struct span read_entry(pid_t process, pid_t thread, const char *entry, struct buffer *text)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", process, thread, entry);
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

struct look {
    pid_t queue[MOST_PROCESSES];
    uint32_t count;
    uint32_t threads, running, blocked, blocked_helpers;
    bool is_partial;
    struct buffer text;
};

/* 4711 (a (b) c) S 4710 ... */
static void count_thread(struct look *look, pid_t process, pid_t thread)
{
    struct span stat = read_entry(process, thread, "stat", &look->text);
    struct span state = span_from(stat, span_find_last(stat, ')'));
    bool is_blocked = span_starts(state, ") S") || span_starts(state, ") D");
    look->running += span_starts(state, ") R");
    look->blocked += is_blocked;
    look->blocked_helpers += is_blocked && thread != process;
}

static void look_at_threads(struct look *look, pid_t process, bool is_tool)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", process);
    DIR *folder = opendir(path);
    uint64_t thread, child;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (!span_to_unsigned(span_of(entry->d_name), &thread))
            continue;
        if (++look->threads > MOST_THREADS) {
            look->is_partial = true;
            break;
        }
        if (!is_tool)
            count_thread(look, process, (pid_t)thread);
        struct span children = read_entry(process, (pid_t)thread, "children", &look->text);
        while (look->count < MOST_PROCESSES && span_to_unsigned(span_take_word(&children), &child))
            look->queue[look->count++] = (pid_t)child;
        look->is_partial |= span_trim(children).size > 0;
    }
    if (folder)
        closedir(folder);
}

void vitals_watch(struct vitals *vitals, pid_t process, bool wraps)
{
    struct look look = {.queue = {process}, .count = 1};
    uint64_t before = vitals->program;
    for (uint32_t done = 0; done < look.count; done++) {
        struct span status = read_entry(look.queue[done], look.queue[done], "status", &look.text);
        /* Until its exec, perf's child is a copy of perf. */
        bool is_tool = (wraps && !done) || span_starts(status, "Name:\tperf\n") ||
                       span_starts(status, "Name:\tperf-exec\n");
        uint64_t *most = is_tool ? &vitals->tool : &vitals->program, peak = peak_in(status);
        /* Only the largest process can show that its size has settled. */
        if (!is_tool && peak && peak >= vitals->program)
            vitals->is_rising = peak > before + before / 100;
        *most = MAX(*most, peak);
        look_at_threads(&look, look.queue[done], is_tool);
    }
    buffer_free(&look.text);
    if (look.running)
        vitals->idling += (double)look.blocked_helpers / (look.blocked_helpers + look.running);
    bool is_stall = !look.running && look.blocked && !look.is_partial;
    vitals->stalls += is_stall;
    vitals->looks += look.running || is_stall;
}

double vitals_blocked(const struct vitals *vitals)
{
    return vitals->looks ? (double)vitals->stalls / vitals->looks : 0;
}

bool vitals_show_waiting(const struct vitals *vitals)
{
    static const double least_share = 0.15, least_looks = 2.5;
    return vitals->stalls + vitals->idling >= MAX(least_share * vitals->looks, least_looks);
}

uint64_t vitals_peak(const struct vitals *vitals, uint64_t reported)
{
    /* A child starts with our size. getrusage would add that of whatever started us. */
    AUTO(buffer) text = {0};
    uint64_t own = peak_in(read_entry(getpid(), getpid(), "status", &text));
    uint64_t others = MAX(MAX(vitals->tool, own), LEAST_TOOL_BYTES);
    if (reported > others + others / 2)
        return reported;
    return vitals->is_rising ? 0 : vitals->program;
}
