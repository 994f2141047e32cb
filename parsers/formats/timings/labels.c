#include "parsers/formats/timings/labels.h"

#include "parsers/formats/timings/phrases.h"

#include <math.h>

#define CLOCK_WORDS "wall|walltime|wallclock|clock|real|elapsed|cpu|cputime|user|time"

/* Times of one label that differ in their details, such as a size, are not repeats. */
static void add_telling_details(struct timings_reader *reader)
{
    AUTO_FREE struct detail {
        const char *first;
        bool varies;
    } *details = memory_zeroed(reader->entries.count, sizeof *details);
    AUTO(strings) labels = {0};
    ARRAY_EACH (entry, reader->entries) {
        struct detail *detail = &details[strings_id(&labels, span_of(entry->timing.label))];
        if (!detail->first)
            detail->first = entry->detail;
        else if (entry->detail && strcmp(entry->detail, detail->first) != 0)
            detail->varies = true;
    }
    ARRAY_EACH (entry, reader->entries) {
        const char *label = entry->timing.label;
        if (!details[strings_find(&labels, span_of(label))].varies || !span_of(entry->detail).size)
            continue;
        entry->timing.label = label == reader->options.name
                                  ? entry->detail
                                  : arena_printf(&reader->arena, "%s %s", label, entry->detail);
    }
}

/* "Time: 12 ms" under "Serial" and "Time: 3 ms" under "Parallel" are not repeats either. But other
 * output looks like headings. A line of words is that if it comes twice running, and one with a
 * number unless it gives a parameter or stands over several runs. */
static void add_telling_headings(struct timings_reader *reader, bool with_numbers)
{
    AUTO_FREE struct headings {
        const struct timing_entry *last;
        bool vary, repeat, head_runs;
    } *all = memory_zeroed(reader->entries.count, sizeof *all);
    AUTO(strings) labels = {0};
    ARRAY_EACH (entry, reader->entries) {
        struct headings *its = &all[strings_id(&labels, span_of(entry->timing.label))];
        if (its->last && its->last->timing.clock != entry->timing.clock)
            continue;
        const char *text = entry->headings[with_numbers].text;
        const char *last = its->last ? its->last->headings[with_numbers].text : NULL;
        bool is_same = text && last && strcmp(text, last) == 0;
        its->vary |= its->last && text && !is_same;
        its->repeat |= !text || (is_same && text != last);
        its->head_runs |= entry->headings[with_numbers].is_parameter || (text && text == last);
        its->last = entry;
    }
    ARRAY_EACH (entry, reader->entries) {
        const struct headings *its = &all[strings_find(&labels, span_of(entry->timing.label))];
        const char *text = entry->headings[with_numbers].text, **label = &entry->timing.label;
        if (text && its->vary && (with_numbers ? its->head_runs : !its->repeat))
            *label = *label == reader->options.name
                         ? text
                         : arena_printf(&reader->arena, "%s: %s", text, *label);
    }
}

/* --unit is not meant for numbers that go 1, 2, 3 between others, whatever they are called. */
static void drop_counters(struct timings_reader *reader)
{
    AUTO_FREE struct counter_so_far {
        double first, last;
        bool rises, is_broken, is_reported;
    } *all = memory_zeroed(reader->entries.count, sizeof *all);
    AUTO(strings) labels = {0};
    uint32_t previous = NO_ID;
    ARRAY_EACH (entry, reader->entries) {
        uint32_t known = labels.texts.count, id = strings_id(&labels, span_of(entry->timing.label));
        double number = round(entry->timing.ms / reader->unit_ms);
        if (id == known)
            all[id].first = all[id].last = number;
        all[id].rises |= number == all[id].last + 1;
        all[id].is_broken |= !entry->had_no_unit ||
                             entry->timing.resolution_ms != reader->unit_ms || all[id].first > 1 ||
                             id == previous ||
                             words_include(span_of(entry->timing.label), TIME_WORDS) ||
                             (number != all[id].first && number != all[id].last + 1);
        all[id].last = number;
        previous = id;
    }
    uint32_t kept = 0;
    reader->line = 0;
    ARRAY_EACH (entry, reader->entries) {
        struct counter_so_far *its = &all[strings_find(&labels, span_of(entry->timing.label))];
        if (!its->rises || its->is_broken)
            reader->entries.at[kept++] = *entry;
        else if (!its->is_reported)
            timings_warn(reader, "left out '%s', whose numbers count the runs",
                         entry->timing.label);
        its->is_reported = true;
    }
    reader->entries.count = kept;
}

/* "Elapsed time" labels nothing. If the input has no other label, its name serves better. */
static void name_after_input(struct timings_reader *reader)
{
    ARRAY_EACH (entry, reader->entries)
        if (strcmp(entry->timing.label, reader->entries.at->timing.label) != 0)
            return;
    if (reader->entries.count && phrase_names_nothing(span_of(reader->entries.at->timing.label)))
        ARRAY_EACH (entry, reader->entries)
            entry->timing.label = reader->options.name;
}

/* "sort" of "sort CPU time" and of "sort (wall)". */
static struct span without_clock(struct span label)
{
    size_t open = span_find_last(label, '(');
    if (open != SPAN_NOT_FOUND && words_are_all(span_from(label, open), CLOCK_WORDS))
        label = span_head(label, open);
    do
        label = phrase_trim(label);
    while (words_take_last(&label, CLOCK_WORDS));
    return label;
}

/* One thing that is timed on both clocks is one label. */
static void join_clocks(struct timings_reader *reader)
{
    const unsigned both = 1U << TIMING_CLOCK_WALL | 1U << TIMING_CLOCK_CPU;
    AUTO_FREE unsigned *clocks = memory_zeroed(reader->entries.count, sizeof *clocks);
    AUTO(strings) stems = {0};
    ARRAY_EACH (entry, reader->entries)
        clocks[strings_id(&stems, without_clock(span_of(entry->timing.label)))] |=
            1U << entry->timing.clock;
    ARRAY_EACH (entry, reader->entries) {
        struct span stem = without_clock(span_of(entry->timing.label));
        if (stem.size && entry->timing.label != reader->options.name &&
            clocks[strings_find(&stems, stem)] == both)
            entry->timing.label = arena_copy(&reader->arena, stem);
    }
}

void labels_finish(struct timings_reader *reader)
{
    if (reader->unit_ms > 0 && !reader->options.pattern)
        drop_counters(reader);
    if (reader->is_log) {
        add_telling_headings(reader, false);
        add_telling_headings(reader, true);
        name_after_input(reader);
        join_clocks(reader);
    }
    add_telling_details(reader);
}
