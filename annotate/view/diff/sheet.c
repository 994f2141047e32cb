#include "annotate/view/diff/sheet.h"

#include "parsers/base/path.h"

#include <assert.h>
#include <math.h>

static bool has_text(const struct compared_file *file, enum side side)
{
    return file->text[side].lines.count && !file->refuted[side];
}

const struct text_lines *sheet_text(const struct sheet *sheet, enum side side)
{
    static const struct text_lines none;
    const struct compared_file *file = sheet->file;
    side = file->map || has_text(file, side) ? side : !side;
    return file->refuted[side] ? &none : &file->text[side];
}

static bool has_calls(const struct comparison *comparison, enum side side)
{
    const struct profile *profile = comparison->metric->side[side].profile;
    return profile->stacks.count || profile->arc_costs.rows;
}

struct sheets sheet_gather(const struct run_diff *diff, enum sheet_scope scope)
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
        if ((all[id].edited || (differs[id] && scope == SHEETS_CHANGED)) &&
            (has_text(file, SIDE_OLD) || has_text(file, SIDE_NEW)))
            ARRAY_PUSH(sheets, all[id]);
        else
            free(all[id].lines.at);
    }
    free(all);
    free(differs);
    sheets.has_calls = has_calls(comparison, SIDE_OLD) && has_calls(comparison, SIDE_NEW) &&
                       !metric_is_quotient(comparison->metric);
    for (enum side side = 0; sheets.count && side < SIDES; side++) {
        if (!sheets.has_calls && !diff->studies[side]->annotations.count)
            continue;
        sheets.tallies[side] = tally_new(diff->studies[side], TALLY_LINES);
        sheets.annotations[side] = annotation_index_of(sheets.tallies[side], NULL, NULL, NULL);
    }
    return sheets;
}

void sheet_release(struct sheets *sheets)
{
    ARRAY_EACH (sheet, *sheets) {
        free(sheet->lines.at);
        free(sheet->edits.at);
    }
    free(sheets->at);
    for (enum side side = 0; side < SIDES; side++) {
        annotation_index_free(&sheets->annotations[side]);
        tally_free(sheets->tallies[side]);
    }
    *sheets = (struct sheets){0};
}

/* Fills in one side of rows that have their numbers and their own changes. */
static void annotate_side(struct sheet_rows *rows, const struct comparison *comparison,
                          const struct sheets *sheets, const struct sheet *sheet, enum side side)
{
    const struct metric *metric = comparison->metric;
    const struct source_file *source = sheet->file->source[side];
    const struct tally *tally = source ? sheets->tallies[side] : NULL;
    struct annotator annotator = {.tally = tally, .annotations = &sheets->annotations[side]};
    uint32_t file = UNKNOWN, column = 0;
    if (tally) {
        const struct part *part = tally->parts.at;
        while (part->profile != metric->side[side].profile)
            part++;
        for (uint32_t id = part->profile->files.count; id-- > 0;)
            file = comparison->ids[side].file[id] == sheet->id ? part->files[id] : file;
        column = part->first_column;
        annotator.line_costs = &tally->line_self;
        annotator.tally = file == UNKNOWN ? NULL : tally;
    }
    ARRAY_EACH (row, *rows) {
        struct annotated_line *line = &row->line[side];
        *line = annotated_line_at(&annotator, sheet_text(sheet, side), file, line->number);
        if (!sheets->has_calls || !line->inclusive || line->id >= tally->line_inclusive.rows)
            continue;
        struct change own = {0};
        metric_add(metric, side, costs_read(&tally->line_self, line->id) + column, &own);
        metric_add(metric, side, line->inclusive + column, &row->calls);
        row->calls.cost[side] -= own.cost[side];
        row->calls.samples[side] -= own.samples[side];
    }
}

struct sheet_rows sheet_rows(const struct run_diff *diff, const struct sheets *sheets,
                             const struct sheet *sheet)
{
    const struct compared_file *file = sheet->file;
    const struct text_lines *text = sheet_text(sheet, SIDE_NEW);
    struct sheet_rows rows = {0};
    for (uint32_t i = 0; i < (file->map ? file->map->pairs.count : text->lines.count); i++) {
        uint32_t numbers[SIDES] = {text->first + i, text->first + i};
        struct line_pair pair = file->map ? file->map->pairs.at[i] : (struct line_pair){0};
        if (file->map)
            comparison_numbers(file, &pair, numbers);
        ARRAY_PUSH(rows, (struct sheet_row){
                             .line = {{.number = numbers[SIDE_OLD]}, {.number = numbers[SIDE_NEW]}},
                             .status = pair.status,
                             .moved = pair.moved,
                             .rank = NO_ID});
    }
    ARRAY_EACH (edit, sheet->edits) {
        assert(edit->index < rows.count);
        rows.at[edit->index].rank = edit->row.rank;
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
        annotate_side(&rows, diff->comparison, sheets, sheet, side);
    ARRAY_EACH (row, rows)
        verdicts_judge(diff->comparison->metric, &row->calls);
    return rows;
}

struct span sheet_edited_part(struct span text, struct span other)
{
    text = span_trim(text);
    other = span_trim(other);
    while (text.size && other.size && *text.at == *other.at) {
        text = span_from(text, 1);
        other = span_from(other, 1);
    }
    while (text.size && other.size && span_end(text)[-1] == span_end(other)[-1]) {
        text.size--;
        other.size--;
    }
    return text;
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
