#include "annotate/view/data/grid.h"

#include "parsers/base/utf8.h"

enum {
    GAP = 2,
};

struct grid_cell {
    struct value *value;
    struct span text;
    struct grid_cell *above;
};

struct grid_column {
    const char *group;
    enum alignment alignment;
    size_t width;
    struct grid_cell *last_cell; /* The title is the first cell. */
    struct grid_column *next;
};

struct grid {
    struct arena *arena;
    struct value *data, *groups, *columns, *rows, *cells;
    struct grid_column *first, *last, *current;
};

struct grid *grid_new(struct value *into)
{
    struct grid *grid = arena_alloc(value_arena(into), 1, sizeof *grid);
    grid->arena = value_arena(into);
    grid->data = into;
    grid->groups = value_add_list(into, "groups");
    grid->columns = value_add_list(into, "columns");
    grid->rows = value_add_list(into, "rows");
    return grid;
}

static struct value *add_cell(struct grid *grid, struct grid_column *column, struct value *list,
                              const char *key, const char *text)
{
    struct grid_cell *cell = arena_alloc(grid->arena, 1, sizeof *cell);
    *cell = (struct grid_cell){value_add_object(list, NULL), span_of(text), column->last_cell};
    column->last_cell = cell;
    column->width = MAX(column->width, utf8_width(cell->text));
    value_add_span(cell->value, key, cell->text);
    value_add_bool(cell->value, "numeric", column->alignment == ALIGN_RIGHT);
    return cell->value;
}

struct value *grid_column(struct grid *grid, const char *group, const char *title,
                          enum alignment alignment)
{
    struct grid_column *column = arena_alloc(grid->arena, 1, sizeof *column);
    column->group = group;
    column->alignment = alignment;
    *(grid->last ? &grid->last->next : &grid->first) = column;
    grid->last = column;
    struct value *head = add_cell(grid, column, grid->columns, "title", title);
    value_add_text(head, "group", group);
    return head;
}

void grid_adopt_row(struct grid *grid, struct value *row)
{
    grid->cells = value_add_list(row, "cells");
    grid->current = grid->first;
}

struct value *grid_row(struct grid *grid)
{
    struct value *row = value_add_object(grid->rows, NULL);
    grid_adopt_row(grid, row);
    return row;
}

struct value *grid_cell(struct grid *grid, const char *text)
{
    struct grid_column *column = grid->current;
    grid->current = column->next;
    return add_cell(grid, column, grid->cells, "text", text);
}

/* The gap comes before a column, and the last one is not filled out, so no line ends in blanks. */
static void add_padded(struct grid *grid, struct value *to, struct span text,
                       const struct grid_column *first, const struct grid_column *last,
                       size_t width)
{
    size_t spare = width - utf8_width(text);
    bool right = last->alignment == ALIGN_RIGHT;
    size_t before = (first == grid->first ? 0 : GAP) + (right ? spare : 0);
    size_t after = right || !last->next ? 0 : spare;
    if (!last->next && !right && !text.size)
        before = 0;
    char *padded = arena_alloc(grid->arena, before + text.size + after + 1, 1);
    memset(padded, ' ', before + text.size + after);
    memcpy(padded + before, text.at, text.size);
    value_add_text(to, "padded", padded);
}

static void add_groups(struct grid *grid)
{
    const struct grid_column *last_named = NULL;
    for (const struct grid_column *column = grid->first; column; column = column->next)
        if (*column->group)
            last_named = column;
    bool past_names = false;
    for (struct grid_column *first = grid->first, *last; last_named && first; first = last->next) {
        size_t width = first->width;
        int64_t span = 1;
        for (last = first; last->next && strcmp(last->next->group, first->group) == 0; span++) {
            last = last->next;
            width += GAP + last->width;
        }
        struct span title = span_of(first->group);
        size_t needed = MAX(width, utf8_width(title));
        first->width += needed - width;
        struct value *group = value_add_object(grid->groups, NULL);
        value_add_span(group, "title", title);
        value_add_int(group, "span", span);
        if (past_names)
            value_add_text(group, "padded", "");
        else
            add_padded(grid, group, title, first, last, needed);
        past_names = past_names || last == last_named;
    }
}

size_t grid_finish(struct grid *grid)
{
    add_groups(grid);
    value_add_bool(grid->data, "has_groups", value_is_true(grid->groups));
    size_t width = 0;
    for (const struct grid_column *column = grid->first; column; column = column->next) {
        for (const struct grid_cell *cell = column->last_cell; cell; cell = cell->above)
            add_padded(grid, cell->value, cell->text, column, column, column->width);
        width += column->width + (column == grid->first ? 0 : GAP);
    }
    return width;
}
