#include "annotate/load/filter_labels.h"

#include "parsers/model/labels.h"
#include "parsers/model/threads.h"
#include "parsers/text/units.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>

#define NS_PER_MS 1e6
#define LONGEST_NS 1e18

/* `unit_ms` is the unit to assume, and becomes the one that was given. */
static bool parse_moment(struct span text, double *unit_ms, uint64_t *ns)
{
    size_t end = 0;
    while (end < text.size && (is_digit(text.at[end]) || text.at[end] == '.'))
        end++;
    if (end < text.size)
        *unit_ms = unit_length(span_trim(span_from(text, end)));
    struct decimal number = {0};
    if (text.size && !decimal_parse(span_head(text, end), &number))
        return false;
    double value = decimal_to_double(number) * *unit_ms * NS_PER_MS;
    *ns = (uint64_t)llround(MIN(value, LONGEST_NS));
    return *unit_ms > 0;
}

/* In "100-250ms", the unit holds for both. */
bool filter_parse_window(const char *text, struct time_window *window)
{
    struct span to = span_of(text), from = span_trim(span_take_field(&to, '-'));
    to = span_trim(to);
    double unit_ms = MS_PER_SECOND;
    return strchr(text, '-') && parse_moment(to, &unit_ms, &window->to) &&
           parse_moment(from, &unit_ms, &window->from) &&
           (to.size ? window->from < window->to : from.size > 0);
}

struct time_window filter_window_in(const struct profile *profile, struct time_window asked)
{
    struct time_window read_for = profile->labelling.window;
    if (read_for.from == asked.from && read_for.to == asked.to)
        return asked;
    uint64_t step = profile->time_step;
    struct time_window window = {(asked.from + step / 2) / step * step,
                                 (asked.to + step / 2) / step * step};
    if (asked.to && window.from == window.to) {
        window.from = (asked.from + asked.to) / 2 / step * step;
        window.to = window.from + step;
    }
    return window;
}

const char *filter_window_text(struct arena *arena, struct time_window window)
{
    char digits[2][DECIMAL_TEXT_SIZE];
    struct span from = decimal_format((struct decimal){(int64_t)window.from, 9}, digits[0]);
    struct span to = decimal_format((struct decimal){(int64_t)window.to, 9}, digits[1]);
    return window.to ? arena_printf(arena, "%.*s to %.*s s", SPAN_ARG(from), SPAN_ARG(to))
                     : arena_printf(arena, "%.*s s to the end", SPAN_ARG(from));
}

static bool is_named(const struct thread *thread, const char *name)
{
    char tid[sizeof "4294967295"];
    snprintf(tid, sizeof tid, "%u", thread->tid);
    return (thread->tid && strcmp(name, tid) == 0) ||
           (*thread->name &&
            (strcmp(name, thread->name) == 0 || fnmatch(name, thread->name, 0) == 0));
}

bool *filter_label_sets(const struct profile *profile, struct string_list threads,
                        struct time_window window)
{
    AUTO(threads) known = threads_of(profile);
    bool *kept = memory_zeroed(profile->label_sets.count, sizeof *kept);
    for (uint32_t id = 0; id < profile->label_sets.count; id++) {
        bool named = !threads.count;
        ARRAY_EACH (name, threads)
            named = named || is_named(&known.all.at[known.of_labels[id]], *name);
        kept[id] = named && labels_in_window(window, profile->label_sets.at[id].time);
    }
    return kept;
}

static bool is_missing(const struct study *study, const char *name)
{
    bool has_threads = false;
    ARRAY_EACH (profile, study->profiles) {
        AUTO(threads) known = threads_of(*profile);
        ARRAY_EACH (thread, known.all)
            if (is_named(thread, name))
                return false;
        has_threads = has_threads || threads_are_known(*profile);
    }
    return has_threads;
}

bool filter_threads_exist(const struct study *study, struct string_list threads, struct diag *diag)
{
    ARRAY_EACH (name, threads)
        if (is_missing(study, *name))
            return diag_error(
                diag, NULL, 0,
                "--thread '%s' matches no thread; 'linelight top --by thread' lists them", *name);
    return true;
}
