/* Each size is joined with the profile that is shown, whose ids then lead to the rows. */
#include "annotate/analysis/tally/sizes.h"

struct join {
    const struct tally *tally, *pair;
    const struct part *part;  /* Of the tally. */
    const struct part *shown; /* The same profile in the pair, */
    const struct part *other; /* and that of the size. */
};

static void copy_row(const struct join *join, struct costs *to, uint32_t row,
                     const struct costs *from, uint32_t pair_row)
{
    to->width = join->tally->columns.count;
    memcpy(tally_part_row(join->part, to, row),
           costs_read(from, pair_row) + join->other->first_column,
           join->part->profile->events.count * sizeof *to->at);
}

static void copy_lines(const struct join *join, struct sized *sized, uint32_t file,
                       uint32_t pair_file)
{
    const struct tally_file *record = &join->tally->files.at[file];
    for (uint32_t id = record->first_line; id < record->first_line + record->line_count; id++) {
        uint32_t line = tally_find_line(join->pair, pair_file, join->tally->lines.at[id].number);
        if (line != NO_ID)
            copy_row(join, &sized->lines, id,
                     join->pair->lines.at[line].is_own ? &join->pair->line_own
                                                       : &join->pair->line_self,
                     line);
        if (line == NO_ID || !join->pair->lines.at[line].is_own)
            continue;
        const int64_t *own = costs_read(&join->pair->line_own, line) + join->other->first_column;
        const int64_t *self = costs_read(&join->pair->line_self, line) + join->other->first_column;
        for (uint32_t i = 0; i < join->part->profile->events.count; i++)
            tally_part_row(join->part, &sized->files, file)[i] += own[i] - self[i];
    }
}

static void copy_rows(const struct join *join, struct sized *sized)
{
    const struct tally *pair = join->pair;
    const struct part *part = join->part, *shown = join->shown;
    for (uint32_t id = 0; id < part->profile->objects.count; id++)
        copy_row(join, &sized->objects, part->objects[id], &pair->object_self, shown->objects[id]);
    for (uint32_t id = 0; id < part->profile->files.count; id++) {
        copy_row(join, &sized->files, part->files[id], &pair->file_self, shown->files[id]);
        copy_lines(join, sized, part->files[id], shown->files[id]);
    }
    for (uint32_t id = 0; id < part->profile->functions.count; id++) {
        uint32_t function = shown->functions[id];
        copy_row(join, &sized->functions, part->functions[id],
                 pair->functions.at[function].is_own ? &pair->function_own : &pair->function_self,
                 function);
    }
}

static struct sized sized_of(struct tally *tally, const struct part *part, struct study_size size)
{
    struct profile *both[] = {(struct profile *)part->profile, (struct profile *)size.profile};
    struct study study = {.profiles = {both, size.profile == part->profile ? 1 : 2, 0}};
    struct tally *pair = tally_new(&study, TALLY_OWN);
    struct sized sized = {size.size, size.profile,
                          .totals =
                              arena_alloc(&tally->arena, tally->columns.count, sizeof(int64_t))};
    for (uint32_t i = 0; i < size.profile->events.count; i++)
        sized.totals[part->first_column + i] = size.profile->events.at[i].total;
    copy_rows(
        &(struct join){tally, pair, part, pair->parts.at, &pair->parts.at[pair->parts.count - 1]},
        &sized);
    tally_free(pair);
    return sized;
}

void sizes_add(struct tally *tally)
{
    ARRAY_EACH (part, tally->parts) {
        AUTO_FREE struct study_sizes sizes = study_sizes(tally->study, part->profile);
        if (!part->profile->events.count)
            continue;
        part->sizes = arena_alloc(&tally->arena, sizes.count, sizeof *part->sizes);
        ARRAY_EACH (size, sizes)
            part->sizes[part->size_count++] = sized_of(tally, part, *size);
    }
}

void sizes_free(struct tally *tally)
{
    ARRAY_EACH (part, tally->parts) {
        for (uint32_t i = 0; i < part->size_count; i++) {
            costs_free(&part->sizes[i].objects);
            costs_free(&part->sizes[i].files);
            costs_free(&part->sizes[i].functions);
            costs_free(&part->sizes[i].lines);
        }
    }
}
