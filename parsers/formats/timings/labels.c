/* What only the whole input shows about its labels. */
#include "parsers/formats/timings/entries.h"
#include "parsers/formats/timings/phrases.h"

#define CLOCK_WORDS "wall|walltime|wallclock|clock|real|elapsed|cpu|cputime|user|time"

/* Times of one label that differ in their details, such as a size, are not repeats. */
static void add_telling_details(struct timings_reader *reader)
{
    struct detail {
        const char *first;
        bool varies;
    } *details = memory_zeroed(reader->entries.count, sizeof *details);
    struct strings labels = {0};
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
    strings_free(&labels);
    free(details);
}

/* "Time: 12 ms" under "Serial" and "Time: 3 ms" under "Parallel" are not repeats either. A line
 * that comes twice running tells nothing apart, so it shows that the label's headings are only
 * other output. */
static void add_telling_headings(struct timings_reader *reader)
{
    struct headings {
        const char *last;
        bool vary, are_other_output;
    } *all = memory_zeroed(reader->entries.count, sizeof *all);
    struct strings labels = {0};
    ARRAY_EACH (entry, reader->entries) {
        struct headings *its = &all[strings_id(&labels, span_of(entry->timing.label))];
        bool is_next = its->last && entry->heading != its->last;
        its->vary |= is_next;
        its->are_other_output |=
            !entry->heading || (is_next && strcmp(entry->heading, its->last) == 0);
        its->last = entry->heading;
    }
    ARRAY_EACH (entry, reader->entries) {
        const struct headings *its = &all[strings_find(&labels, span_of(entry->timing.label))];
        if (its->vary && !its->are_other_output)
            entry->timing.label =
                entry->timing.label == reader->options.name
                    ? entry->heading
                    : arena_printf(&reader->arena, "%s: %s", entry->heading, entry->timing.label);
    }
    strings_free(&labels);
    free(all);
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
    unsigned *clocks = memory_zeroed(reader->entries.count, sizeof *clocks);
    struct strings stems = {0};
    ARRAY_EACH (entry, reader->entries)
        clocks[strings_id(&stems, without_clock(span_of(entry->timing.label)))] |=
            1U << entry->timing.clock;
    ARRAY_EACH (entry, reader->entries) {
        struct span stem = without_clock(span_of(entry->timing.label));
        if (stem.size && entry->timing.label != reader->options.name &&
            clocks[strings_find(&stems, stem)] == both)
            entry->timing.label = arena_copy(&reader->arena, stem);
    }
    strings_free(&stems);
    free(clocks);
}

void timings_finish_labels(struct timings_reader *reader)
{
    if (reader->is_log) {
        add_telling_headings(reader);
        name_after_input(reader);
        join_clocks(reader);
    }
    add_telling_details(reader);
}
