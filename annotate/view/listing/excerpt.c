#include "annotate/view/listing/excerpt.h"

#include "annotate/source/text_lines.h"
#include "annotate/view/data/grid.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/phrases.h"
#include "parsers/base/utf8.h"

#include <inttypes.h>

enum {
    LEAST_TEXT_WIDTH = 32,
    MOST_CALLS_ON_A_LINE = 12,
    MOST_CALLS_WITHOUT_A_LINE = 4,
    MOST_OVERFLOW = 8,
    OVERFLOW_INDENT = 4,
    NAME_WIDTH = 56,
};

enum row_kind {
    ROW_LINE,
    ROW_CALL,
    ROW_INSTRUCTION,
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
    struct pending_text *texts;
};

/* These texts also go inside Markdown's code blocks, where nothing is escaped. */
static const char *printable(struct arena *arena, struct span text)
{
    struct buffer spaced = {0}, clean = {0};
    text_expand_tabs(span_trim_right(text), 0, &spaced);
    utf8_add_printable(&clean, buffer_span(&spaced));
    const char *result = arena_copy(arena, buffer_span(&clean));
    buffer_free(&spaced);
    buffer_free(&clean);
    return result;
}

void excerpt_add_columns(struct grid *grid, struct arena *arena, const struct measure_list *columns,
                         const struct tally *tally)
{
    ARRAY_EACH (measure, *columns)
        grid_column(grid, tally->parts.count > 1 ? (*measure)->tool : "",
                    printable(arena, span_of((*measure)->name)), ALIGN_RIGHT);
}

/* Wraps the phrases into lines that fit. */
static void add_totals(struct value *block, struct string_list phrases, size_t width)
{
    struct value *lines = value_add_list(block, "totals");
    struct buffer line = {0};
    for (uint32_t i = 0; i < phrases.count; i++) {
        buffer_printf(&line, "%s%s%s", line.size ? " " : "", phrases.at[i],
                      i + 1 < phrases.count ? "," : "");
        if (i + 1 == phrases.count ||
            (width && line.size + strlen(phrases.at[i + 1]) + 4 > width)) {
            value_add_copy(lines, NULL, buffer_span(&line));
            line.size = 0;
        }
    }
    buffer_free(&line);
}

struct excerpt *excerpt_start(struct value *blocks, const struct excerpt_style *style,
                              struct excerpt_heading heading)
{
    struct arena *arena = value_arena(blocks);
    struct excerpt *excerpt = arena_alloc(arena, 1, sizeof *excerpt);
    struct value *block = value_add_object(blocks, NULL);
    *excerpt =
        (struct excerpt){style, style->selection->tally, arena, block, grid_new(block), NULL};
    value_add_text(block, "name", heading.name);
    value_add_text(block, "place", heading.place);
    value_add_text(block, "problem", heading.problem);
    value_add_text(block, "url", heading.url);
    add_totals(block, heading.phrases, style->look.width);
    wording_add_heat(block, heading.share);
    pins_add(block, "function_note", style->pins, heading.notes);
    grid_column(excerpt->grid, "", "   ", ALIGN_LEFT);
    excerpt_add_columns(excerpt->grid, arena, &style->columns, excerpt->tally);
    grid_column(excerpt->grid, "", "line", ALIGN_RIGHT);
    return excerpt;
}

struct row {
    enum row_kind kind;
    const char *text;
    const int64_t *costs; /* Or NULL. */
    const struct part_set *estimated_by;
    const char *number; /* Or NULL. */
};

static struct value *add_row(struct excerpt *excerpt, struct row content)
{
    enum row_kind kind = content.kind;
    const int64_t *costs = content.costs;
    const struct excerpt_style *style = excerpt->style;
    struct value *row = grid_row(excerpt->grid);
    bool has_heat = costs && (kind == ROW_LINE || kind == ROW_INSTRUCTION);
    double share = has_heat ? measure_share(style->heat, excerpt->tally, costs) : 0;
    wording_add_heat(row, share);
    value_add_bool(row, "is_source", kind == ROW_LINE);
    value_add_bool(row, "is_heading", kind == ROW_HEADING);
    grid_cell(excerpt->grid, kind == ROW_LINE ? number_heat_marker(number_heat(share)) : NULL);
    ARRAY_EACH (measure, style->columns) {
        bool applies = costs && (kind != ROW_CALL || measure_adds_up(*measure));
        const char *figure =
            applies ? number_of_measure(excerpt->arena, *measure, costs, style->look.exact) : NULL;
        figure =
            phrase_estimate(excerpt->arena, figure, content.estimated_by, excerpt->tally, *measure);
        grid_cell(excerpt->grid, figure || kind != ROW_LINE ? figure : ".");
    }
    grid_cell(excerpt->grid, content.number);
    struct pending_text *pending = arena_alloc(excerpt->arena, 1, sizeof *pending);
    *pending = (struct pending_text){row, printable(excerpt->arena, span_of(content.text)),
                                     kind == ROW_LINE || kind == ROW_HEADING, excerpt->texts};
    excerpt->texts = pending;
    return row;
}

static struct value *add_calls(struct excerpt *excerpt, struct neighbours calls, uint32_t most,
                               int indent, struct value *last)
{
    struct arena *arena = excerpt->arena;
    for (uint32_t i = 0; i < calls.count; i++) {
        const struct neighbour *call = &calls.at[i];
        if (i == most && excerpt->style->look.width) {
            const char *more = arena_printf(arena, "%*s-> %s", indent, "",
                                            number_counted(arena, calls.count - i, "more callee"));
            return add_row(excerpt, (struct row){.kind = ROW_CALL, .text = more});
        }
        if (neighbour_is_incidental(excerpt->tally, call))
            continue;
        const char *phrase = phrase_of_call(arena, call);
        const char *name = wording_function(arena, excerpt->tally, call->function,
                                            excerpt->style->look.width ? NAME_WIDTH - 16 : 0);
        const char *text = arena_printf(arena, "%*s-> %s%s%s%s", indent, "", name,
                                        *phrase ? " (" : "", phrase, *phrase ? ")" : "");
        last = add_row(excerpt,
                       (struct row){.kind = ROW_CALL,
                                    .text = text,
                                    .costs = call->costs,
                                    .estimated_by = neighbour_estimated_by(excerpt->tally, call)});
    }
    return last;
}

static struct value *add_code(struct excerpt *excerpt, struct code_range range, int indent,
                              struct value *last)
{
    struct arena *arena = excerpt->arena;
    bool several_binaries = range.count && range.at[0].binary != range.at[range.count - 1].binary;
    ARRAY_EACH (row, range) {
        if (several_binaries && (row == range.at || row[-1].binary != row->binary))
            excerpt_remark(excerpt,
                           arena_printf(arena, "%*sin %s:", indent, "",
                                        wording_object(excerpt->tally, row->object)),
                           NULL);
        const char *jump = phrase_of_jump(arena, row);
        const char *text = arena_printf(arena, "%*s0x%" PRIx64 "  %s%s%s", indent, "", row->address,
                                        row->text ? row->text : "", *jump ? "  ; " : "", jump);
        const int64_t *costs = costs_read(&excerpt->style->code->costs, row->costs);
        last =
            add_row(excerpt, (struct row){.kind = ROW_INSTRUCTION, .text = text, .costs = costs});
    }
    return last;
}

void excerpt_line(struct excerpt *excerpt, uint32_t file, uint32_t number, struct span text,
                  const int64_t *costs)
{
    enum {
        DEEPEST_INDENT = 12
    };
    const struct excerpt_style *style = excerpt->style;
    const char *source = printable(excerpt->arena, text);
    struct value *last =
        add_row(excerpt, (struct row){.kind = ROW_LINE,
                                      .text = source,
                                      .costs = costs,
                                      .number = arena_printf(excerpt->arena, "%u", number)});
    uint32_t line = costs ? tally_find_line(excerpt->tally, file, number) : NO_ID;
    if (line != NO_ID) {
        int indent = (int)MIN(strspn(source, " "), DEEPEST_INDENT) + 2;
        struct neighbours calls =
            graph_callees_at(excerpt->arena, excerpt->tally, style->selection->rank, line);
        last = add_calls(excerpt, calls, MOST_CALLS_ON_A_LINE, indent, last);
        if (style->code)
            last = add_code(excerpt, instructions_at(style->code, line, UNKNOWN), indent, last);
    }
    pins_add(last, "note", style->pins, pins_on_lines(style->pins, file, number, number));
}

void excerpt_remark(struct excerpt *excerpt, const char *text, const int64_t *costs)
{
    add_row(excerpt, (struct row){.kind = ROW_REMARK, .text = text, .costs = costs});
}

void excerpt_calls(struct excerpt *excerpt, struct neighbours calls)
{
    add_calls(excerpt, calls, MOST_CALLS_WITHOUT_A_LINE, 2, NULL);
}

void excerpt_subheading(struct excerpt *excerpt, struct excerpt_heading heading)
{
    struct buffer text = {0};
    buffer_printf(&text, "== %s", heading.name);
    ARRAY_EACH (phrase, heading.phrases)
        buffer_printf(&text, "%s %s", phrase == heading.phrases.at ? ":" : ",", *phrase);
    struct value *row =
        add_row(excerpt, (struct row){.kind = ROW_HEADING, .text = buffer_string(&text)});
    pins_add(row, "note", excerpt->style->pins, heading.notes);
    buffer_free(&text);
}

void excerpt_lineless_code(struct excerpt *excerpt, uint32_t function)
{
    if (excerpt->style->code)
        add_code(excerpt, instructions_at(excerpt->style->code, UNKNOWN, function), 2, NULL);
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
    /* The list runs from the last row to the first. */
    for (const struct pending_text *pending = excerpt->texts; pending; pending = pending->next) {
        fit_text(excerpt->arena, pending, used, room);
        value_add_bool(pending->row, "is_last", pending == excerpt->texts);
        if (!value_get(pending->row, "note"))
            value_add_null(pending->row, "note");
    }
}
