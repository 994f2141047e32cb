#include "annotate/analysis/tally/tables.h"

#include "annotate/analysis/tally/calls.h"
#include "annotate/analysis/tally/inclusive_arcs.h"
#include "annotate/analysis/tally/inclusive_stacks.h"
#include "annotate/analysis/tally/join_functions.h"
#include "annotate/analysis/tally/join_paths.h"
#include "annotate/analysis/tally/lines.h"
#include "annotate/analysis/tally/overlaps.h"
#include "annotate/analysis/tally/own.h"
#include "annotate/analysis/tally/part.h"
#include "annotate/analysis/tally/sizes.h"
#include "annotate/symbols/names/patterns.h"

static void add_part(struct tally *tally, const struct profile *profile)
{
    struct part part = {
        .profile = profile,
        .place = tally->parts.count,
        .first_column = tally->columns.count,
        .has_inclusive =
            profile->stacks.count || profile->arc_costs.rows || profile->stated_inclusive.rows,
        .has_call_counts = profile->call_count > 0,
    };
    /* Callgrind records every call, so where it has none, self cost is all there is. */
    part.has_inclusive = part.has_inclusive || profile_has(profile, TRAIT_EVERY_CALL);
    ARRAY_EACH (location, profile->locations) {
        part.has_lines = part.has_lines || (location->line && location->file != UNKNOWN);
        part.has_inlining = part.has_inlining || location->inlined_at != UNKNOWN;
    }
    ARRAY_EACH (event, profile->events) {
        uint32_t counter = event->sample_counter;
        ARRAY_PUSH(tally->columns,
                   (struct column){profile, event, tally->parts.count,
                                   counter == NO_ID ? NO_ID : part.first_column + counter});
    }
    if (part.has_inclusive)
        part_add_to(tally, &part, &tally->with_inclusive);
    if (profile->arcs.count)
        part_add_to(tally, &part, &tally->with_arcs);
    if (!profile->stacks.count)
        part_add_to(tally, &part, &tally->without_stacks);
    bool is_bound = doubts_bound_inclusive(&profile->doubts);
    if (is_bound)
        part_add_to(tally, &part, &tally->with_lower_bounds);
    if (is_bound || !profile->stacks.count)
        part_add_to(tally, &part, &tally->inexact_recursion);
    ARRAY_PUSH(tally->parts, part);
}

static void size_table(struct costs *table, uint32_t width, uint32_t rows)
{
    table->width = width;
    costs_extend(table, rows);
}

static void size_tables(struct tally *tally)
{
    uint32_t width = tally->columns.count;
    size_table(&tally->object_self, width, tally->objects.count);
    size_table(&tally->object_inclusive, width, tally->objects.count);
    size_table(&tally->file_self, width, tally->files.count);
    size_table(&tally->file_inclusive, width, tally->files.count);
    size_table(&tally->function_self, width, tally->functions.count);
    size_table(&tally->function_inclusive, width, tally->functions.count);
    size_table(&tally->function_calls, tally->parts.count, tally->functions.count);
    size_table(&tally->line_self, width, tally->lines.count);
    size_table(&tally->line_inclusive, width, tally->lines.count);
    size_table(&tally->line_own, width, tally_has(tally, TALLY_OWN) ? tally->lines.count : 0);
    size_table(&tally->function_own, width,
               tally_has(tally, TALLY_OWN) ? tally->functions.count : 0);
    size_table(&tally->site_self, width, tally->sites.count);
    size_table(&tally->call_costs, width, 0);
    size_table(&tally->call_counts, tally->parts.count, 0);
    tally->totals = arena_alloc(&tally->arena, width, sizeof *tally->totals);
    for (uint32_t i = 0; i < width; i++)
        tally->totals[i] = tally->columns.at[i].event->total;
}

static void add_self_costs(struct tally *tally, const struct part *part)
{
    const struct profile *profile = part->profile;
    uint32_t width = profile->events.count;
    for (uint32_t id = 0; id < profile->self.rows; id++) {
        const int64_t *costs = costs_read(&profile->self, id);
        tally_add_counts(tally_part_row(part, &tally->function_self, part_real_function(part, id)),
                         costs, width);
        tally_add_counts(tally_part_row(part, &tally->file_self, part_file(tally, part, id)), costs,
                         width);
        tally_add_counts(tally_part_row(part, &tally->object_self, part_object(tally, part, id)),
                         costs, width);
        if (tally_has(tally, TALLY_LINES)) {
            tally_add_counts(tally_part_row(part, &tally->site_self, part->sites[id]), costs,
                             width);
            tally_add_counts(tally_part_row(part, &tally->line_self, part_line(tally, part, id)),
                             costs, width);
        }
    }
    ARRAY_EACH (arc, profile->arcs)
        costs_write(&tally->function_calls, part->functions[arc->callee])[part->place] +=
            arc->count;
}

/* Rounded or estimated arcs can put inclusive cost below self cost or above the total, which is
 * impossible unless some costs are negative. Row 0 is no place, and so calls nothing. */
static void keep_in_range(const struct tally *tally, struct costs *inclusive,
                          const struct costs *self)
{
    for (uint32_t row = 0; row < inclusive->rows; row++) {
        int64_t *costs = costs_write(inclusive, row);
        const int64_t *least = self ? costs_read(self, row) : NULL;
        for (uint32_t i = 0; i < inclusive->width; i++) {
            const struct event *event = tally->columns.at[i].event;
            if (least && row == UNKNOWN)
                costs[i] = least[i];
            else if (event->total >= 0 && event->magnitude == (uint64_t)event->total)
                costs[i] = MIN(least ? MAX(costs[i], least[i]) : costs[i], event->total);
        }
    }
}

static void add_inclusive_costs(struct tally *tally)
{
    struct call_index calls = {0};
    ARRAY_EACH (part, tally->parts) {
        if (part->profile->stacks.count) {
            inclusive_from_stacks(tally, &calls, part);
        } else {
            inclusive_from_arcs(tally, &calls, part);
            inclusive_from_inlining(tally, &calls, part);
            overlaps_mark(tally, part);
        }
        if (!part->profile->inclusive_is_estimated &&
            !part_set_has(tally->with_lower_bounds, part->place))
            continue;
        ARRAY_EACH (function, tally->functions)
            part_add_to(tally, part, &function->estimated_by);
        ARRAY_EACH (line, tally->lines)
            part_add_to(tally, part, &line->estimated_by);
    }
    calls_sort(tally, &calls);
    keep_in_range(tally, &tally->object_inclusive, &tally->object_self);
    keep_in_range(tally, &tally->file_inclusive, &tally->file_self);
    keep_in_range(tally, &tally->function_inclusive, &tally->function_self);
    keep_in_range(tally, &tally->line_inclusive, &tally->line_self);
    keep_in_range(tally, &tally->call_costs, NULL);
}

/* Even without call data, inlined code has a cost, and so has a line that inlines it. */
static void find_who_knows_inclusive(struct tally *tally)
{
    ARRAY_EACH (function, tally->functions) {
        function->inclusive_known = tally->with_inclusive;
        ARRAY_EACH (part, tally->parts)
            if (function->only_inlined && part_set_has(function->seen_by, part->place))
                part_add_to(tally, part, &function->inclusive_known);
    }
    for (uint32_t id = 0; id < tally->lines.count; id++) {
        struct tally_line *line = &tally->lines.at[id];
        line->inclusive_known = tally->with_inclusive;
        for (uint32_t i = 0; line->inlines && i < tally->columns.count; i++)
            if (costs_read(&tally->line_inclusive, id)[i] != costs_read(&tally->line_self, id)[i])
                part_add_to(tally, tally_part_of(tally, i), &line->inclusive_known);
    }
}

struct tally *tally_new(const struct study *study, unsigned flags)
{
    struct tally *tally = memory_zeroed(1, sizeof *tally);
    tally->study = study;
    tally->flags = flags | (flags & TALLY_SIZES && study_has_sizes(study) ? TALLY_LINES : 0U);
    ARRAY_EACH (profile, study->profiles)
        add_part(tally, *profile);
    join_paths_of_objects(tally);
    join_paths_of_files(tally);
    join_functions(tally);
    if (tally_has(tally, TALLY_LINES))
        lines_find(tally);
    size_tables(tally);
    ARRAY_EACH (part, tally->parts)
        add_self_costs(tally, part);
    add_inclusive_costs(tally);
    find_who_knows_inclusive(tally);
    if (tally_has(tally, TALLY_OWN))
        own_add_costs(tally);
    if (tally_has(tally, TALLY_SIZES))
        sizes_add(tally);
    return tally;
}

void tally_free(struct tally *tally)
{
    if (!tally)
        return;
    struct costs *tables[] = {
        &tally->object_self,    &tally->object_inclusive, &tally->file_self,
        &tally->file_inclusive, &tally->function_self,    &tally->function_inclusive,
        &tally->function_calls, &tally->line_self,        &tally->line_inclusive,
        &tally->site_self,      &tally->call_costs,       &tally->call_counts,
        &tally->line_own,       &tally->function_own,
    };
    sizes_free(tally);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        costs_free(tables[i]);
    void *arrays[] = {tally->parts.at,     tally->columns.at, tally->objects.at, tally->files.at,
                      tally->functions.at, tally->lines.at,   tally->sites.at,   tally->calls.at};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    arena_free(&tally->arena);
    free(tally);
}

int64_t tally_call_count(const struct tally *tally, const struct costs *counts, uint32_t row,
                         uint32_t column)
{
    const int64_t *by_part = costs_read(counts, row);
    if (by_part[tally->columns.at[column].part])
        return by_part[tally->columns.at[column].part];
    for (uint32_t part = 0; part < tally->parts.count; part++)
        if (by_part[part])
            return by_part[part];
    return 0;
}

bool tally_samples(const struct tally *tally, const int64_t *row, uint32_t column, double *samples)
{
    const struct column *own = &tally->columns.at[column];
    if (own->event->kind != EVENT_SAMPLED ||
        (own->sample_column == NO_ID && own->event->period <= 0))
        return false;
    uint32_t counted = own->sample_column == NO_ID ? column : own->sample_column;
    *samples =
        decimal_to_double((struct decimal){row[counted], tally->columns.at[counted].event->scale});
    if (own->sample_column == NO_ID)
        *samples /= own->event->period;
    return true;
}

uint32_t tally_find_line(const struct tally *tally, uint32_t file, uint32_t number)
{
    uint32_t low = tally->files.at[file].first_line, high = low + tally->files.at[file].line_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (tally->lines.at[middle].number == number)
            return middle;
        if (tally->lines.at[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return NO_ID;
}

uint32_t tally_first_call(const struct tally *tally, uint32_t line)
{
    uint32_t low = 0, high = tally->calls.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (tally->calls.at[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Ties go by name, so that the order of the inputs does not matter. */
static bool outweighs(const struct tally *tally, uint32_t function, uint64_t size, uint32_t other,
                      uint64_t other_size)
{
    if (size != other_size)
        return size > other_size;
    return strcmp(tally->functions.at[function].name, tally->functions.at[other].name) < 0;
}

uint32_t *tally_line_owners(const struct tally *tally, uint32_t column)
{
    uint32_t *owners = memory_zeroed(tally->lines.count, sizeof *owners);
    uint64_t *sizes = memory_zeroed(tally->lines.count, sizeof *sizes); /* Plus 1; 0 for none. */
    for (uint32_t id = 0; id < tally->sites.count;) {
        struct site site = tally->sites.at[id];
        int64_t sum = 0;
        for (; id < tally->sites.count && part_sites_are_alike(&site, &tally->sites.at[id]); id++)
            sum += costs_read(&tally->site_self, id)[column];
        uint64_t size = decimal_magnitude(sum) + 1;
        if (site.line != UNKNOWN &&
            outweighs(tally, site.function, size, owners[site.line], sizes[site.line])) {
            owners[site.line] = site.function;
            sizes[site.line] = size;
        }
    }
    free(sizes);
    return owners;
}

bool tally_function_matches(const struct tally *tally, uint32_t function, const char *glob)
{
    const struct tally_function *row = &tally->functions.at[function];
    return pattern_matches_name(row->raw_name, tally->files.at[row->file].path, glob);
}

bool tally_file_matches(const struct tally *tally, uint32_t file, const char *glob)
{
    const struct tally_file *record = &tally->files.at[file];
    return pattern_matches_source(&(struct source_file){.path = record->path}, glob) ||
           pattern_matches_source(record->source, glob);
}
