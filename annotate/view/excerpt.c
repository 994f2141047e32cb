#include "annotate/view/excerpt.h"

#include "annotate/source/text_lines.h"
#include "annotate/view/grid.h"
#include "annotate/view/numbers.h"
#include "annotate/view/phrases.h"
#include "parsers/base/utf8.h"

#include <inttypes.h>

enum {
    LEAST_TEXT_WIDTH = 32,
    MOST_CALLS_ON_A_LINE = 12,
    NAME_WIDTH = 56,
};

enum row_kind {
    ROW_LINE,
    ROW_CALL,
    ROW_INSTRUCTION,
    ROW_REMARK,
};

/* A row's text is cut to fit once the width of the figures is known. */
struct pending_text {
    struct value *row;
    const char *text;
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
    expand_tabs(span_trim_right(text), 0, &spaced);
    utf8_add_printable(&clean, buffer_span(&spaced));
    const char *result = arena_copy(arena, buffer_span(&clean));
    buffer_free(&spaced);
    buffer_free(&clean);
    return result;
}

void add_measure_columns(struct grid *grid, struct arena *arena, const struct measure_list *columns,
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
    add_heat(block, heading.share);
    add_pinned(block, "function_note", style->pins, heading.notes);
    grid_column(excerpt->grid, "", "   ", ALIGN_LEFT);
    add_measure_columns(excerpt->grid, arena, &style->columns, excerpt->tally);
    grid_column(excerpt->grid, "", "line", ALIGN_RIGHT);
    return excerpt;
}

static struct value *add_row(struct excerpt *excerpt, enum row_kind kind, const int64_t *costs,
                             const char *number, const char *text)
{
    const struct excerpt_style *style = excerpt->style;
    struct value *row = grid_row(excerpt->grid);
    bool has_heat = costs && (kind == ROW_LINE || kind == ROW_INSTRUCTION);
    double share = has_heat ? measure_share(style->heat, excerpt->tally, costs) : 0;
    add_heat(row, share);
    value_add_bool(row, "is_source", kind == ROW_LINE);
    grid_cell(excerpt->grid, kind == ROW_LINE ? heat_marker(heat_of(share)) : NULL);
    ARRAY_EACH (measure, style->columns) {
        bool applies = costs && (kind != ROW_CALL || measure_adds_up(*measure));
        const char *figure =
            applies ? measure_text(excerpt->arena, *measure, costs, style->look.exact) : NULL;
        grid_cell(excerpt->grid, figure || kind != ROW_LINE ? figure : ".");
    }
    grid_cell(excerpt->grid, number);
    struct pending_text *pending = arena_alloc(excerpt->arena, 1, sizeof *pending);
    *pending = (struct pending_text){row, printable(excerpt->arena, span_of(text)), excerpt->texts};
    excerpt->texts = pending;
    return row;
}

static struct value *add_calls(struct excerpt *excerpt, uint32_t line, int indent,
                               struct value *last)
{
    const struct measure *measure = excerpt->style->selection->rank;
    struct arena *arena = excerpt->arena;
    struct neighbours calls = callees_at(arena, excerpt->tally, measure, line);
    for (uint32_t i = 0; i < calls.count; i++) {
        const struct neighbour *call = &calls.at[i];
        if (i == MOST_CALLS_ON_A_LINE && excerpt->style->look.width)
            return add_row(excerpt, ROW_CALL, NULL, NULL,
                           arena_printf(arena, "%*s-> %s", indent, "",
                                        counted_text(arena, calls.count - i, "more callee")));
        if (is_loader_noise(excerpt->tally, measure, call))
            continue;
        const char *phrase = call_phrase(arena, call);
        const char *name = function_label(arena, excerpt->tally, call->function,
                                          excerpt->style->look.width ? NAME_WIDTH - 16 : 0);
        last = add_row(excerpt, ROW_CALL, call->costs, NULL,
                       arena_printf(arena, "%*s-> %s%s%s%s", indent, "", name, *phrase ? " (" : "",
                                    phrase, *phrase ? ")" : ""));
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
                                        object_label(excerpt->tally, row->object)),
                           NULL);
        const char *jump = jump_phrase(arena, row);
        last = add_row(excerpt, ROW_INSTRUCTION,
                       costs_read(&excerpt->style->code->costs, row->costs), NULL,
                       arena_printf(arena, "%*s0x%" PRIx64 "  %s%s%s", indent, "", row->address,
                                    row->text ? row->text : "", *jump ? "  ; " : "", jump));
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
        add_row(excerpt, ROW_LINE, costs, arena_printf(excerpt->arena, "%u", number), source);
    uint32_t line = costs ? tally_find_line(excerpt->tally, file, number) : NO_ID;
    if (line != NO_ID) {
        int indent = (int)MIN(strspn(source, " "), DEEPEST_INDENT) + 2;
        last = add_calls(excerpt, line, indent, last);
        if (style->code)
            last = add_code(excerpt, code_at(style->code, line, UNKNOWN), indent, last);
    }
    add_pinned(last, "note", style->pins, pins_on_lines(style->pins, file, number, number));
}

void excerpt_remark(struct excerpt *excerpt, const char *text, const int64_t *costs)
{
    add_row(excerpt, ROW_REMARK, costs, NULL, text);
}

void excerpt_lineless_code(struct excerpt *excerpt, uint32_t function)
{
    if (excerpt->style->code)
        add_code(excerpt, code_at(excerpt->style->code, UNKNOWN, function), 2, NULL);
}

void excerpt_finish(struct excerpt *excerpt)
{
    size_t used = grid_finish(excerpt->grid) + 2, width = excerpt->style->look.width;
    size_t room = width ? MAX(width, used + LEAST_TEXT_WIDTH) - used : 0;
    value_add_bool(excerpt->block, "has_rows", excerpt->texts != NULL);
    /* The list runs from the last row to the first. */
    for (const struct pending_text *pending = excerpt->texts; pending; pending = pending->next) {
        value_add_text(pending->row, "text", clipped(excerpt->arena, span_of(pending->text), room));
        value_add_bool(pending->row, "is_last", pending == excerpt->texts);
        if (!value_get(pending->row, "note"))
            value_add_null(pending->row, "note");
    }
}
