#include "parsers/formats/line_table/spaces.h"

#include "parsers/base/utf8.h"
#include "parsers/formats/line_table/figures.h"

enum {
    MOST_COLUMNS = 32,
    MOST_WORDS_IN_ROLE = 3,
    LEAST_BARE_ADDRESS = 6, /* Digits. A shorter number is taken for a line. */
};

static size_t screen_column(struct span line, const char *at)
{
    return utf8_width(span_between(line.at, at));
}

static bool follows_one_space(struct span rest)
{
    return rest.size > 1 && rest.at[0] == ' ' && !is_blank(rest.at[1]);
}

/* The longest run of words that names a role, or nothing. */
static struct span role_at(struct span text)
{
    struct span first = span_take_word(&text), name = first, best = span_head(first, 0);
    for (int words = 0; words < MOST_WORDS_IN_ROLE; words++) {
        if (terms_column_role(name) != ROLE_COST)
            best = name;
        if (!follows_one_space(text))
            break;
        name = span_between(first.at, span_end(span_take_word(&text)));
    }
    return best;
}

static struct span take_name(struct span *text, bool aligned)
{
    struct span name = role_at(*text);
    if (name.size) {
        *text = span_between(span_end(name), span_end(*text));
        return name;
    }
    struct span last = name = span_take_word(text);
    while (follows_one_space(*text) && !role_at(*text).size) {
        struct span rest = *text, word = span_take_word(&rest);
        if (!aligned && !terms_name_one_cost(last, word))
            break;
        name = span_between(name.at, span_end(word));
        last = word;
        *text = rest;
    }
    return name;
}

/* Address Line Clockticks Source
 * Line #      Hits         Time  Per Hit   % Time  Line Contents */
bool spaces_split_header(struct span line, struct arena *arena, struct table_header *header)
{
    struct span rest = span_trim(line);
    if (!rest.size || strchr(".,:!?", rest.at[rest.size - 1]))
        return false;
    header->aligned = span_contains(rest, "  ");
    header->columns = arena_alloc(arena, MOST_COLUMNS, sizeof *header->columns);
    while (rest.size) {
        if (header->count == MOST_COLUMNS)
            return false;
        struct span name = take_name(&rest, header->aligned);
        header->columns[header->count++] =
            (struct table_column){name, terms_column_role(name), screen_column(line, name.at),
                                  screen_column(line, span_end(name))};
    }
    /* A sentence that mentions a line seldom starts with one of the roles or ends with one. */
    return header->aligned || header->columns[0].role != ROLE_COST ||
           header->columns[header->count - 1].role == ROLE_SOURCE;
}

struct splitting {
    const struct table_header *header;
    struct table_row *row;
    struct span line, rest;
    uint32_t text; /* The column that takes what the others leave, or the count of columns. */
};

static struct span next_word(struct span text)
{
    return span_take_word(&text);
}

static bool is_whole(struct span word)
{
    uint64_t value;
    return span_to_unsigned(word, &value);
}

/* 01:003A, 0x401a2c, 00401A2C */
static bool starts_with_address(struct span text)
{
    struct span word = span_take_word(&text), offset = word;
    uint64_t value;
    if (span_contains(word, ":"))
        return span_to_hex(span_take_field(&offset, ':'), &value) && span_to_hex(offset, &value);
    if (!span_to_hex(word, &value))
        return false;
    return span_starts(word, "0x") ||
           (is_whole(next_word(text)) && (word.size >= LEAST_BARE_ADDRESS || !is_whole(word)));
}

static bool is_figure(struct span word)
{
    struct figure figure;
    return figure_parse(word, &figure);
}

static size_t distance(const struct splitting *splitting, struct span word, uint32_t column)
{
    const struct table_column *name = &splitting->header->columns[column];
    size_t start = screen_column(splitting->line, word.at), end = start + word.size;
    if (end <= name->start)
        return name->start - end + 1;
    return start >= name->end ? start - name->end + 1 : 0;
}

/* Whether a word of an aligned table stands nearer to the next column than to this one. */
static bool stands_later(const struct splitting *splitting, struct span word, uint32_t column)
{
    const struct table_header *header = splitting->header;
    if (!header->aligned || column + 1 == header->count)
        return false;
    if (column + 1 == splitting->text)
        return screen_column(splitting->line, word.at) >= header->columns[column + 1].start;
    return distance(splitting, word, column + 1) < distance(splitting, word, column) ||
           screen_column(splitting->line, word.at) >= header->columns[column + 1].end;
}

static bool fits(const struct splitting *splitting, uint32_t column)
{
    const struct table_header *header = splitting->header;
    struct span word = next_word(splitting->rest);
    switch (header->columns[column].role) {
    case ROLE_ADDRESS:
        return starts_with_address(splitting->rest) ||
               (header->aligned && !stands_later(splitting, word, column) && is_whole(word) &&
                !distance(splitting, word, column));
    case ROLE_LINE:
        return is_whole(word) || terms_name_the_total(word) || terms_name_a_statistic(word);
    case ROLE_COST:
        return (is_figure(word) || span_is(word, "-")) && !stands_later(splitting, word, column);
    case ROLE_IGNORED:
        return true;
    default:
        return !is_figure(word);
    }
}

/* A function's name goes on while a bracket is open, and a number takes a unit that follows it,
 * unless that could be the start of the source. */
static struct span take_cell(struct splitting *splitting, enum role role)
{
    struct span cell = span_take_word(&splitting->rest);
    int64_t depth = 0;
    bool is_operator = span_contains(cell, "operator");
    for (const char *at = cell.at; role == ROLE_FUNCTION && at < span_end(cell); at++) {
        depth += (*at == '(' || *at == '<') - (*at == ')' || *at == '>');
        if (at + 1 == span_end(cell) && depth > 0 && !is_operator)
            cell = span_between(cell.at, span_end(span_take_word(&splitting->rest)));
    }
    if (role == ROLE_COST && splitting->text == splitting->header->count &&
        figure_is_unit(next_word(splitting->rest)))
        cell = span_between(cell.at, span_end(span_take_word(&splitting->rest)));
    return cell;
}

static void take_leading(struct splitting *splitting)
{
    for (uint32_t i = 0; i < splitting->text && next_word(splitting->rest).size; i++)
        if (fits(splitting, i))
            splitting->row->cells[i] = take_cell(splitting, splitting->header->columns[i].role);
}

static void take_trailing(struct splitting *splitting)
{
    const struct table_header *header = splitting->header;
    for (uint32_t i = header->count - 1; i > splitting->text; i--) {
        struct span rest = span_trim_right(splitting->rest);
        size_t space = span_find_last(rest, ' ');
        if (space == SPAN_NOT_FOUND)
            return;
        struct span word = span_from(rest, space + 1);
        bool is_text = header->columns[i].role != ROLE_COST && header->columns[i].role != ROLE_LINE;
        if (!is_text && !is_figure(word))
            continue;
        if (header->aligned && distance(splitting, word, i) > 1)
            continue;
        splitting->row->cells[i] = word;
        splitting->rest = span_head(rest, space);
    }
}

/* An aligned table keeps the indentation that lies beyond the start of the column. */
static struct span remaining_text(const struct splitting *splitting)
{
    struct span text = span_trim(splitting->rest);
    if (!splitting->header->aligned)
        return span_trim_right(span_from(splitting->rest, span_starts(splitting->rest, " ")));
    size_t start = splitting->header->columns[splitting->text].start;
    size_t column = screen_column(splitting->line, text.at);
    size_t indent =
        MIN(column > start ? column - start : 0, (size_t)(text.at - splitting->rest.at));
    return text.size ? span_between(text.at - indent, span_end(text)) : text;
}

/* A line without an address has no code, and so no cost: its number is a label or data. */
static bool return_costs_to_source(struct splitting *splitting)
{
    const struct table_header *header = splitting->header;
    struct table_row *row = splitting->row;
    struct span text = span_trim(splitting->rest);
    if (row->cells[header->column_of[ROLE_ADDRESS]].size || !text.size || span_starts(text, "\"") ||
        header->column_of[ROLE_COST] < header->column_of[ROLE_LINE])
        return false;
    for (uint32_t i = splitting->text; i-- && header->columns[i].role == ROLE_COST;) {
        if (!row->cells[i].size)
            continue;
        splitting->rest = span_between(row->cells[i].at, span_end(splitting->rest));
        row->cells[i].size = 0;
    }
    return true;
}

/* What a statement cannot start with, so that the number before it may be its first operand. */
static bool continues_an_expression(struct span word)
{
    return word.size && word.size <= 2 && strchr("+-*/%<>=|&,:?", *word.at) &&
           !span_is(word, "//") && !span_is(word, "/*") && !span_is(word, "++") &&
           !span_is(word, "--");
}

static void weigh_costs(struct splitting *splitting, bool addressed)
{
    const struct table_header *header = splitting->header;
    struct table_row *row = splitting->row;
    uint32_t costs = 0, filled = 0;
    bool bare_at_end = false;
    for (uint32_t i = 0; i < header->count; i++) {
        if (header->columns[i].role != ROLE_COST)
            continue;
        costs++;
        filled += row->cells[i].size > 0;
        bare_at_end |= i > splitting->text && is_whole(row->cells[i]);
    }
    if (!filled || header->aligned)
        return;
    struct span next = next_word(splitting->rest);
    bool has_source = splitting->text == header->column_of[ROLE_SOURCE];
    struct span text = span_trim(splitting->rest);
    if (has_source && addressed && !bare_at_end && return_costs_to_source(splitting))
        row->doubt = "it has no address, so the number after its line number was read as source "
                     "text and not as a cost";
    else if (filled < costs)
        row->doubt = "it has fewer numbers than the table has costs, and nothing shows which "
                     "cells were empty; they were read into the nearest columns";
    else if (has_source && bare_at_end && text.size && strchr("+-*/%<>=,", text.at[text.size - 1]))
        row->doubt = "its last number was read as a cost, but may be the end of the source text";
    else if (has_source && (continues_an_expression(next) || (next.size == 3 && is_whole(next))))
        row->doubt = "it does not show where its cost ends and its source text starts; the "
                     "first number was read as the cost";
}

/* 01:003A 6 130 v[i] = v[i] * k;
 * 4 int i; */
void spaces_split_row(const struct table_header *header, struct span line, bool addressed,
                      struct table_row *row)
{
    struct splitting splitting = {header, row, line, line, header->column_of[ROLE_SOURCE]};
    if (splitting.text == NO_ID)
        splitting.text = header->columns[header->count - 1].role == ROLE_FUNCTION
                             ? header->count - 1
                             : header->count;
    take_leading(&splitting);
    take_trailing(&splitting);
    weigh_costs(&splitting, addressed);
    if (splitting.text < header->count)
        row->cells[splitting.text] = remaining_text(&splitting);
    else if (span_trim(splitting.rest).size)
        row->fault = "the row has more cells than the header has names";
}
