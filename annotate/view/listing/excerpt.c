#include "annotate/view/listing/excerpt.h"

#include "annotate/analysis/growth/rows.h"
#include "annotate/analysis/query/ranking.h"
#include "annotate/view/annotated/weights.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/phrases.h"
#include "parsers/base/utf8.h"

#include <inttypes.h>
#include <math.h>

enum {
    LEAST_TEXT_WIDTH = 24,
    MOST_CALLS_ON_A_LINE = 12,
    MOST_CALLS_FOLDED = 4,
    MOST_OVERFLOW = 8,
    OVERFLOW_INDENT = 4,
};

enum row_kind {
    ROW_LINE,
    ROW_CALL,
    ROW_INSTRUCTION,
    ROW_ANNOTATION,
    ROW_REMARK,
    ROW_HEADING,
};

/* A row's text is made to fit once the width of the figures is known. */
struct pending_text {
    struct value *row;
    const char *text;
    bool wraps;
    struct pending_text *next;
};

struct excerpt {
    const struct excerpt_style *style;
    const struct tally *tally;
    struct arena *arena;
    struct value *block;
    struct grid *grid;
    struct pending_text *texts; /* From the last row to the first. */
};

void excerpt_add_columns(struct grid *grid, struct arena *arena, const struct measure_list *columns,
                         const struct tally *tally)
{
    ARRAY_EACH (measure, *columns)
        grid_column(grid, tally->parts.count > 1 ? (*measure)->tool : "",
                    wording_printable(arena, span_of((*measure)->name)), ALIGN_RIGHT);
}

double excerpt_weight(const struct excerpt_style *style, const int64_t *costs)
{
    const double other_columns = 0.1;
    const struct annotator *annotator = &style->annotator;
    return fmax(fabs(measure_share(annotator->heat, annotator->tally, costs)),
                other_columns * weights_of_costs(annotator->selection, costs));
}

/* Wraps the phrases into lines that fit. */
static void add_totals(struct value *block, struct string_list phrases, size_t width)
{
    struct value *lines = value_add_list(block, "totals");
    AUTO(buffer) line = {0};
    for (uint32_t i = 0; i < phrases.count; i++) {
        buffer_printf(&line, "%s%s%s", line.size ? " " : "", phrases.at[i],
                      i + 1 < phrases.count ? "," : "");
        if (i + 1 == phrases.count ||
            (width && line.size + strlen(phrases.at[i + 1]) + 4 > width)) {
            value_add_copy(lines, NULL, buffer_span(&line));
            line.size = 0;
        }
    }
}

struct excerpt *excerpt_start(struct value *blocks, const struct excerpt_style *style,
                              struct excerpt_heading heading)
{
    struct arena *arena = value_arena(blocks);
    struct excerpt *excerpt = arena_alloc(arena, 1, sizeof *excerpt);
    struct value *block = value_add_object(blocks, NULL);
    *excerpt = (struct excerpt){style, style->annotator.tally, arena, block, grid_new(block), NULL};
    value_add_text(block, "name", heading.name);
    value_add_text(block, "place", heading.place);
    value_add_text(block, "problem", heading.problem);
    value_add_text(block, "url", heading.url);
    add_totals(block, heading.phrases, style->look.width);
    wording_add_heat(block, heading.share);
    annotation_add_note(block, "function_note", style->annotator.annotations, heading.notes);
    grid_column(excerpt->grid, "", "   ", ALIGN_LEFT);
    grid_column(excerpt->grid, "", "share", ALIGN_RIGHT);
    excerpt_add_columns(excerpt->grid, arena, &style->columns, excerpt->tally);
    if (growth_measure(style->annotator.selection))
        grid_column(excerpt->grid, "", "growth", ALIGN_LEFT);
    grid_column(excerpt->grid, "", "line", ALIGN_RIGHT);
    return excerpt;
}

struct row {
    enum row_kind kind;
    const char *text;
    const int64_t *costs; /* Or NULL. */
    double share;
    bool share_is_estimate;
    const struct part_set *estimated_by;
    const char *number, *growth; /* Or NULL. */
};

static const char *share_of(const struct excerpt *excerpt, const struct row *row)
{
    const double least = 0.001;
    if (fabs(row->share) < least)
        return NULL;
    const char *share = number_percent(excerpt->arena, row->share);
    return row->share_is_estimate ? arena_printf(excerpt->arena, "~%s", share)
                                  : phrase_estimate(excerpt->arena, share, row->estimated_by,
                                                    excerpt->tally, excerpt->style->annotator.heat);
}

static double heat_share(const struct excerpt *excerpt, const int64_t *costs)
{
    return costs ? measure_share(excerpt->style->annotator.heat, excerpt->tally, costs) : 0;
}

/* Without stacks, library code is shared out among its callers. */
static bool is_shared_out(const struct excerpt *excerpt, const int64_t *self, double share)
{
    const double notable = 0.0005;
    return tally_part_of(excerpt->tally, excerpt->style->annotator.heat->column)
               ->own_is_estimated &&
           fabs(share - heat_share(excerpt, self)) >= notable;
}

static void add_row(struct excerpt *excerpt, struct row content)
{
    enum row_kind kind = content.kind;
    const int64_t *costs = content.costs;
    const struct excerpt_style *style = excerpt->style;
    struct value *row = grid_row(excerpt->grid);
    wording_add_heat(row, kind == ROW_LINE || kind == ROW_INSTRUCTION ? content.share : 0);
    value_add_bool(row, "is_source", kind == ROW_LINE);
    value_add_bool(row, "is_heading", kind == ROW_HEADING);
    grid_cell(excerpt->grid,
              kind == ROW_LINE ? number_heat_marker(number_heat(content.share)) : NULL);
    grid_cell(excerpt->grid, share_of(excerpt, &content));
    ARRAY_EACH (measure, style->columns) {
        bool applies = costs && (kind != ROW_CALL || measure_adds_up(*measure));
        const char *figure =
            applies ? number_of_measure(excerpt->arena, *measure, costs, style->look.exact) : NULL;
        figure =
            phrase_estimate(excerpt->arena, figure, content.estimated_by, excerpt->tally, *measure);
        grid_cell(excerpt->grid, figure || kind != ROW_LINE ? figure : ".");
    }
    if (growth_measure(style->annotator.selection))
        grid_cell(excerpt->grid, content.growth);
    grid_cell(excerpt->grid, content.number);
    bool is_context = style->folds && fabs(content.share) < EXCERPT_COLD;
    struct pending_text *pending = arena_alloc(excerpt->arena, 1, sizeof *pending);
    *pending = (struct pending_text){row, wording_printable(excerpt->arena, span_of(content.text)),
                                     (kind == ROW_LINE && !is_context) || kind == ROW_HEADING ||
                                         kind == ROW_ANNOTATION,
                                     excerpt->texts};
    excerpt->texts = pending;
}

/* Where no width is to be kept to, nothing is cut. */
static struct annotated_calls calls_to_show(const struct excerpt_style *style,
                                            struct neighbours callees, uint32_t most)
{
    uint32_t kept = 0;
    ARRAY_EACH (callee, callees)
        if (!style->folds || excerpt_weight(style, callee->costs) >= EXCERPT_COLD)
            callees.at[kept++] = *callee;
    callees.count = kept;
    most = style->folds ? MOST_CALLS_FOLDED : style->look.width ? most : UINT32_MAX;
    return annotated_calls_among(style->annotator.tally, callees, most);
}

static struct annotated_calls calls_on(struct arena *arena, const struct excerpt_style *style,
                                       uint32_t line)
{
    const struct annotator *annotator = &style->annotator;
    return calls_to_show(
        style, graph_callees_at(arena, annotator->tally, annotator->selection->rank, line),
        MOST_CALLS_ON_A_LINE);
}

uint32_t excerpt_call_rows(struct arena *arena, const struct excerpt_style *style, uint32_t line)
{
    struct annotated_calls calls = calls_on(arena, style, line);
    return calls.count + (calls.left_out > 0) + (calls.count > 1);
}

static void add_calls(struct excerpt *excerpt, struct annotated_calls calls, int indent)
{
    struct arena *arena = excerpt->arena;
    ARRAY_EACH (call, calls) {
        const char *phrase = phrase_of_call(arena, call);
        const char *name = excerpt->style->look.width
                               ? wording_function_briefly(arena, excerpt->tally, call->function)
                               : wording_function(arena, excerpt->tally, call->function, 0);
        const char *text = arena_printf(arena, "%*s-> %s%s%s%s", indent, "", name,
                                        *phrase ? " (" : "", phrase, *phrase ? ")" : "");
        add_row(excerpt,
                (struct row){.kind = ROW_CALL,
                             .text = text,
                             .costs = call->costs,
                             .share = heat_share(excerpt, call->costs),
                             .estimated_by = neighbour_estimated_by(excerpt->tally, call)});
    }
    if (calls.left_out) {
        const char *more = arena_printf(arena, "%*s-> %s", indent, "",
                                        number_counted(arena, calls.left_out, "more callee"));
        add_row(excerpt, (struct row){.kind = ROW_CALL, .text = more});
    }
}

/* The line's inclusive cost, in which calls that lie within each other count once. */
static void add_subtotal(struct excerpt *excerpt, uint32_t line, int indent)
{
    const struct tally *tally = excerpt->tally;
    const struct tally_line *record = &tally->lines.at[line];
    int64_t *costs = arena_alloc(excerpt->arena, tally->columns.count, sizeof *costs);
    for (uint32_t i = 0; i < tally->columns.count; i++)
        if (part_set_has(record->inclusive_known, tally->columns.at[i].part))
            costs[i] = costs_read(&tally->line_inclusive, line)[i];
    if (costs_any(costs, tally->columns.count))
        add_row(excerpt,
                (struct row){.kind = ROW_CALL,
                             .text = arena_printf(excerpt->arena, "%*s= the line with its calls",
                                                  indent, ""),
                             .costs = costs,
                             .share = heat_share(excerpt, costs),
                             .estimated_by = record->estimated_by});
}

static void add_code(struct excerpt *excerpt, struct code_range range, int indent)
{
    struct arena *arena = excerpt->arena;
    struct annotated_code code =
        annotated_code_among(arena, &excerpt->style->annotator, range, UINT32_MAX);
    ARRAY_EACH (each, code) {
        const struct code_row *row = each->row;
        if (each->object && (each == code.at || each[-1].row->binary != row->binary))
            excerpt_remark(excerpt, arena_printf(arena, "%*sin %s:", indent, "", each->object),
                           NULL);
        const char *jump = phrase_of_jump(arena, row);
        const char *text = arena_printf(arena, "%*s0x%" PRIx64 "  %s%s%s", indent, "", row->address,
                                        row->text ? row->text : "", *jump ? "  ; " : "", jump);
        double share = heat_share(excerpt, each->costs);
        add_row(excerpt,
                (struct row){
                    .kind = ROW_INSTRUCTION, .text = text, .costs = each->costs, .share = share});
    }
}

void excerpt_line(struct excerpt *excerpt, const struct annotated_line *line, bool file_has_text)
{
    enum {
        DEEPEST_INDENT = 12
    };
    const struct annotator *annotator = &excerpt->style->annotator;
    struct arena *arena = excerpt->arena;
    const char *source = line->in_text || !file_has_text ? wording_printable(arena, line->text)
                                                         : "(not in the source file)";
    int indent = (int)MIN(strspn(source, " "), DEEPEST_INDENT) + 2;
    add_row(excerpt,
            (struct row){.kind = ROW_LINE,
                         .text = source,
                         .costs = line->costs,
                         .share = line->share,
                         .share_is_estimate = is_shared_out(excerpt, line->costs, line->share),
                         .growth = growth_row_words(arena, annotator->selection, BY_LINE, line->id),
                         .number = arena_printf(arena, "%u", line->number)});
    struct annotated_calls calls =
        line->id == NO_ID ? (struct annotated_calls){0} : calls_on(arena, excerpt->style, line->id);
    add_calls(excerpt, calls, indent);
    if (calls.count > 1)
        add_subtotal(excerpt, line->id, indent);
    add_code(excerpt, line->code, indent);
    ARRAY_EACH (annotation, line->annotations)
        if (!annotation->is_note)
            add_row(excerpt,
                    (struct row){.kind = ROW_ANNOTATION,
                                 .text = arena_printf(arena, "%*s%s", indent, "",
                                                      annotation_as_row(arena, annotation))});
    annotation_add_note(excerpt->texts->row, "note", annotator->annotations, line->annotations);
}

void excerpt_remark(struct excerpt *excerpt, const char *text, const int64_t *costs)
{
    excerpt_fold(excerpt, text, costs, heat_share(excerpt, costs));
}

void excerpt_fold(struct excerpt *excerpt, const char *text, const int64_t *costs, double share)
{
    add_row(excerpt, (struct row){.kind = ROW_REMARK,
                                  .text = text,
                                  .costs = costs,
                                  .share = share,
                                  .share_is_estimate = is_shared_out(excerpt, costs, share)});
}

void excerpt_calls(struct excerpt *excerpt, struct neighbours calls)
{
    add_calls(excerpt, calls_to_show(excerpt->style, calls, MOST_CALLS_FOLDED), 2);
}

void excerpt_subheading(struct excerpt *excerpt, struct excerpt_heading heading)
{
    AUTO(buffer) text = {0};
    buffer_printf(&text, "== %s", heading.name);
    ARRAY_EACH (phrase, heading.phrases)
        buffer_printf(&text, "%s %s", phrase == heading.phrases.at ? ":" : ",", *phrase);
    add_row(excerpt, (struct row){.kind = ROW_HEADING, .text = buffer_string(&text)});
    annotation_add_note(excerpt->texts->row, "note", excerpt->style->annotator.annotations,
                        heading.notes);
}

void excerpt_lineless_code(struct excerpt *excerpt, uint32_t function)
{
    add_code(excerpt, instructions_at(&excerpt->style->annotator.code, UNKNOWN, function), 2);
}

/* Takes what fits from `text`: whole words, unless that would waste half of the room. */
static struct span take_row(struct span *text, size_t room)
{
    struct span head = utf8_head(*text, room);
    size_t space = span_find_last(head, ' ');
    if (head.size < text->size && space != SPAN_NOT_FOUND && space > head.size / 2)
        head.size = space;
    *text = span_trim(span_from(*text, head.size));
    return span_trim_right(head);
}

/* Adds `text`, and `overflow`: the rows on which a long line goes on, each indented past `used`. */
static void fit_text(struct arena *arena, const struct pending_text *pending, size_t used,
                     size_t room)
{
    struct span rest = span_of(pending->text);
    struct value *overflow = value_add_list(pending->row, "overflow");
    if (!room || !pending->wraps) {
        value_add_text(pending->row, "text", wording_clipped(arena, rest, room));
        return;
    }
    value_add_span(pending->row, "text", take_row(&rest, room));
    size_t indent = MIN(strspn(pending->text, " ") + OVERFLOW_INDENT, room / 2);
    room -= indent;
    for (int count = 1; rest.size && count <= MOST_OVERFLOW; count++) {
        struct span part = count < MOST_OVERFLOW ? take_row(&rest, room) : rest;
        value_add_printf(overflow, NULL, "%*s%s", (int)(used + indent), "",
                         wording_clipped(arena, part, room));
    }
}

void excerpt_finish(struct excerpt *excerpt)
{
    size_t used = grid_finish(excerpt->grid) + 2, width = excerpt->style->look.width;
    size_t room = width ? MAX(width, used + LEAST_TEXT_WIDTH) - used : 0;
    value_add_bool(excerpt->block, "has_rows", excerpt->texts != NULL);
    for (const struct pending_text *pending = excerpt->texts; pending; pending = pending->next) {
        fit_text(excerpt->arena, pending, used, room);
        value_add_bool(pending->row, "is_last", pending == excerpt->texts);
        if (!value_get(pending->row, "note"))
            value_add_null(pending->row, "note");
    }
}
