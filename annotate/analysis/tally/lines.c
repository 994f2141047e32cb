#include "annotate/analysis/tally/lines.h"

#include "annotate/analysis/tally/part.h"

/* A location, with what decides its line and its site. */
struct place {
    uint32_t file, number, function, inner;
    uint32_t *site; /* Where its site's id goes. */
};

static int by_file_and_line(const void *left, const void *right)
{
    const struct place *a = left, *b = right;
    if (a->file != b->file)
        return ORDER(a->file, b->file);
    if (a->number != b->number)
        return ORDER(a->number, b->number);
    return a->function != b->function ? ORDER(a->function, b->function) : ORDER(a->inner, b->inner);
}

static struct place place_of(const struct part *part, uint32_t id)
{
    const struct location *location = &part->profile->locations.at[id];
    bool has_line = location->file != UNKNOWN && location->line;
    return (struct place){
        .file = has_line ? part->files[location->file] : UNKNOWN,
        .number = has_line ? location->line : 0,
        .function = part_real_function(part, id),
        .inner = part->functions[location->function],
        .site = &part->sites[id],
    };
}

static void add_line(struct tally *tally, const struct place *place)
{
    struct tally_file *file = &tally->files.at[place->file];
    if (place->number && !file->line_count++)
        file->first_line = tally->lines.count;
    ARRAY_PUSH(tally->lines, (struct tally_line){.file = place->file, .number = place->number});
}

/* The sites arrive sorted by line. Sorting by counting keeps that order within each function. */
static uint32_t *group_sites_by_function(struct tally *tally)
{
    uint32_t next = 0, count = tally->sites.count;
    ARRAY_EACH (function, tally->functions) {
        function->first_site = next;
        next += function->site_count;
        function->site_count = 0;
    }
    uint32_t *new_ids = memory_zeroed(count, sizeof *new_ids);
    struct site *grouped = memory_zeroed(count, sizeof *grouped);
    for (uint32_t id = 0; id < count; id++) {
        struct tally_function *function = &tally->functions.at[tally->sites.at[id].function];
        new_ids[id] = function->first_site + function->site_count++;
        grouped[new_ids[id]] = tally->sites.at[id];
    }
    free(tally->sites.at);
    tally->sites.at = grouped;
    tally->sites.capacity = count;
    return new_ids;
}

/* Where no tool says where a function starts, its first line with cost will do. */
static void offer_start(struct tally *tally, const struct place *place)
{
    struct tally_function *function = &tally->functions.at[place->inner];
    if (!function->line && place->file == function->file)
        function->line = place->number;
}

void lines_find(struct tally *tally)
{
    AUTO_FREE ARRAY(struct place) places = {0};
    ARRAY_EACH (part, tally->parts) {
        uint32_t count = part->profile->locations.count;
        part->sites = arena_alloc(&tally->arena, count, sizeof *part->sites);
        for (uint32_t id = 0; id < count; id++)
            ARRAY_PUSH(places, place_of(part, id));
    }
    ARRAY_SORT(places, by_file_and_line);

    const struct place *previous = NULL;
    ARRAY_EACH (place, places) {
        if (!previous || previous->file != place->file || previous->number != place->number)
            add_line(tally, place);
        if (!previous || by_file_and_line(previous, place) != 0) {
            ARRAY_PUSH(tally->sites,
                       (struct site){place->function, tally->lines.count - 1, place->inner});
            tally->functions.at[place->function].site_count++;
            offer_start(tally, place);
        }
        *place->site = tally->sites.count - 1;
        previous = place;
    }
    AUTO_FREE uint32_t *new_ids = group_sites_by_function(tally);
    ARRAY_EACH (place, places)
        *place->site = new_ids[*place->site];
}
