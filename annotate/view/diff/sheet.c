#include "annotate/view/diff/sheet.h"

#include "parsers/base/path.h"

#include <math.h>

static bool has_text(const struct compared_file *file, enum side side)
{
    return file->text[side].lines.count && !file->refuted[side];
}

enum side sheet_text_side(const struct sheet *sheet, enum side side)
{
    return sheet->file->map || has_text(sheet->file, side) ? side : !side;
}

static bool has_calls(const struct comparison *comparison, enum side side)
{
    const struct profile *profile = comparison->metric->side[side].profile;
    return profile->stacks.count || profile->arc_costs.rows;
}

static int heaviest_first(const void *a, const void *b)
{
    const struct sheet *left = a, *right = b;
    int order = ORDER(right->weight, left->weight);
    return order ? order : ORDER(left->id, right->id);
}

struct sheets sheets_of(const struct run_diff *diff)
{
    const struct comparison *comparison = diff->comparison;
    struct sheets sheets = {0};
    if (!comparison)
        return sheets;
    struct sheet *all = memory_zeroed(comparison->files.count, sizeof *all);
    bool *differs = memory_zeroed(comparison->files.count, sizeof *differs);
    for (uint32_t id = 0; id < comparison->lines.count; id++) {
        const struct compared_line *line = &comparison->lines.at[id];
        const struct change *change = &diff->chosen.at[0].changes.lines[id];
        if (line->lineless_in != NO_ID)
            continue;
        ARRAY_PUSH(all[line->file].lines, id);
        differs[line->file] |= change->verdict != VERDICT_SAME;
        all[line->file].weight += diff_is_real(change) ? fabs((double)diff_delta(change)) : 0;
    }
    for (uint32_t id = 0; id < comparison->files.count; id++) {
        const struct compared_file *file = &comparison->files.at[id];
        all[id].id = id;
        all[id].file = file;
        all[id].edited = file->map && file->map->edited;
        if ((all[id].edited || differs[id]) &&
            (has_text(file, SIDE_OLD) || has_text(file, SIDE_NEW)))
            ARRAY_PUSH(sheets, all[id]);
        else
            free(all[id].lines.at);
    }
    free(all);
    free(differs);
    ARRAY_SORT(sheets, heaviest_first);
    if (sheets.count && has_calls(comparison, SIDE_OLD) && has_calls(comparison, SIDE_NEW))
        for (enum side side = 0; side < SIDES; side++)
            sheets.tallies[side] = tally_new(diff->studies[side], TALLY_LINES);
    return sheets;
}

void sheets_free(struct sheets *sheets)
{
    ARRAY_EACH (sheet, *sheets)
        free(sheet->lines.at);
    free(sheets->at);
    tally_free(sheets->tallies[SIDE_OLD]);
    tally_free(sheets->tallies[SIDE_NEW]);
    *sheets = (struct sheets){0};
}

static void add_calls(struct sheet_rows *rows, const struct metric *metric,
                      const struct tally *tally, const struct compared_file *file, enum side side)
{
    const struct part *part = tally->parts.at;
    while (part->profile != metric->side[side].profile)
        part++;
    uint32_t tally_file = part->files[file->source[side] - part->profile->files.at];
    ARRAY_EACH (row, *rows) {
        uint32_t line =
            row->line[side] ? tally_find_line(tally, tally_file, row->line[side]) : NO_ID;
        if (line >= tally->line_inclusive.rows)
            continue;
        metric_add(metric, side, costs_read(&tally->line_inclusive, line) + part->first_column,
                   &row->calls);
        row->calls.cost[side] -= row->change.cost[side];
        row->calls.samples[side] -= row->change.samples[side];
    }
}

struct sheet_rows sheet_rows(const struct run_diff *diff, const struct sheets *sheets,
                             const struct sheet *sheet)
{
    const struct compared_file *file = sheet->file;
    const struct text_lines *text = &file->text[sheet_text_side(sheet, SIDE_NEW)];
    struct sheet_rows rows = {0};
    for (uint32_t i = 0; i < (file->map ? file->map->pairs.count : text->lines.count); i++) {
        struct sheet_row row = {.line = {text->first + i, text->first + i}};
        if (file->map) {
            const struct line_pair *pair = &file->map->pairs.at[i];
            row = (struct sheet_row){.status = pair->status, .moved = pair->moved};
            comparison_numbers(file, pair, row.line);
        }
        ARRAY_PUSH(rows, row);
    }
    ARRAY_EACH (id, sheet->lines) {
        const struct compared_line *line = &diff->comparison->lines.at[*id];
        enum side side = line->line[SIDE_NEW] ? SIDE_NEW : SIDE_OLD;
        size_t row =
            file->map
                ? (size_t)(comparison_pair(file, side, line->line[side]) - file->map->pairs.at)
                : line->line[side] - text->first;
        if (row < rows.count)
            rows.at[row].change = diff->chosen.at[0].changes.lines[*id];
    }
    for (enum side side = 0; side < SIDES; side++)
        if (sheets->tallies[side] && file->source[side])
            add_calls(&rows, diff->comparison->metric, sheets->tallies[side], file, side);
    ARRAY_EACH (row, rows)
        metric_judge(diff->comparison->metric, &row->calls);
    return rows;
}

const char *sheet_title(struct arena *arena, const struct sheet *sheet)
{
    const struct source_file *const *sources = sheet->file->source;
    const char *name = diff_file_words(sheet->file);
    if (!sources[SIDE_OLD] || !sources[SIDE_NEW])
        return arena_printf(arena, "%s (only in the %s run)", name,
                            sources[SIDE_NEW] ? "new" : "old");
    const char *before = path_basename(sources[SIDE_OLD]->path);
    if (strcmp(before, path_basename(sources[SIDE_NEW]->path)) == 0)
        return name;
    return arena_printf(arena, "%s (was %s)", name, before);
}
