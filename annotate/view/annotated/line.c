#include "annotate/view/annotated/line.h"

#include "annotate/analysis/query/own_lines.h"
#include "annotate/view/annotated/weights.h"
#include "annotate/view/words/wording.h"

struct annotated_line annotated_line_at(const struct annotator *annotator,
                                        const struct text_lines *text, uint32_t file,
                                        uint32_t number)
{
    const struct tally *tally = annotator->tally;
    struct annotated_line line = {.number = number, .id = NO_ID};
    line.in_text = text_line(text, number, &line.text);
    if (!tally || !number)
        return line;
    line.annotations = annotation_on_lines(annotator->annotations, file, number, number);
    line.id = tally_find_line(tally, file, number);
    if (line.id == NO_ID)
        return line;
    line.costs = costs_read(annotator->line_costs, line.id);
    line.inclusive = costs_read(&tally->line_inclusive, line.id);
    bool is_whole = memcmp(line.costs, costs_read(&tally->line_self, line.id),
                           tally->columns.count * sizeof *line.costs) == 0;
    const int64_t *heat = is_whole ? own_lines_costs(tally, line.id) : line.costs;
    line.share = annotator->heat ? measure_share(annotator->heat, tally, heat) : 0;
    line.code = instructions_at(&annotator->code, line.id, UNKNOWN);
    return line;
}

static int by_start(const void *left, const void *right)
{
    const struct heading *a = left, *b = right;
    return a->number != b->number ? ORDER(a->number, b->number) : ORDER(a->function, b->function);
}

void annotated_sort_headings(struct headings *headings)
{
    ARRAY_SORT(*headings, by_start);
}

struct annotated_file annotated_file_of(const struct annotator *annotator,
                                        const struct text_lines *text, uint32_t file,
                                        struct headings headings)
{
    const struct tally *tally = annotator->tally;
    struct annotated_file lines = {0};
    uint32_t id = tally->files.at[file].first_line, end = id + tally->files.at[file].line_count;
    for (uint32_t next = 0; id < end || next < text->lines.count;) {
        uint64_t profiled = id < end ? tally->lines.at[id].number : UINT64_MAX;
        uint64_t written = next < text->lines.count ? (uint64_t)text->first + next : UINT64_MAX;
        ARRAY_PUSH(lines,
                   annotated_line_at(annotator, text, file, (uint32_t)MIN(profiled, written)));
        id += profiled <= written;
        next += written <= profiled;
    }
    for (uint32_t i = 0, at = 0; lines.count && i < headings.count; i++) {
        while (at + 1 < lines.count && lines.at[at].number < headings.at[i].number)
            at++;
        if (!lines.at[at].heading_count++)
            lines.at[at].first_heading = i;
    }
    return lines;
}

struct annotated_calls annotated_calls_among(const struct tally *tally, struct neighbours callees,
                                             uint32_t most)
{
    struct annotated_calls calls = {callees.at, 0, callees.count - MIN(callees.count, most)};
    callees.count -= calls.left_out;
    ARRAY_EACH (callee, callees)
        if (!neighbour_is_incidental(tally, callee))
            calls.at[calls.count++] = *callee;
    return calls;
}

struct annotated_calls annotated_calls_of(struct arena *arena, const struct annotator *annotator,
                                          const struct annotated_line *line, uint32_t most)
{
    const struct tally *tally = annotator->tally;
    if (line->id == NO_ID)
        return (struct annotated_calls){0};
    return annotated_calls_among(
        tally, graph_callees_at(arena, tally, annotator->selection->rank, line->id), most);
}

struct annotated_code annotated_code_among(struct arena *arena, const struct annotator *annotator,
                                           struct code_range range, uint32_t most)
{
    const struct costs *costs = &annotator->code.costs;
    AUTO_FREE struct weights rows = {0};
    for (uint32_t i = 0; i < range.count; i++)
        ARRAY_PUSH(rows, (struct weighed){.id = i});
    for (uint32_t i = 0; rows.count > most && i < rows.count; i++)
        rows.at[i].weight =
            weights_of_costs(annotator->selection, costs_read(costs, range.at[i].costs));
    weights_keep(&rows, most);
    struct annotated_code code = {arena_alloc(arena, rows.count, sizeof *code.at), 0,
                                  range.count - rows.count};
    ARRAY_EACH (kept, rows) {
        const struct code_row *row = &range.at[kept->id];
        bool several_binaries = range.at[0].binary != range.at[range.count - 1].binary;
        code.at[code.count++] = (struct annotated_instruction){
            row, costs_read(costs, row->costs),
            several_binaries ? wording_object(annotator->tally, row->object) : NULL};
    }
    return code;
}
