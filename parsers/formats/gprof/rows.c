#include "parsers/formats/gprof/rows.h"

static bool parse_count(struct span word, int64_t *count)
{
    uint64_t value;
    if (!span_to_unsigned(word, &value) || value > INT64_MAX)
        return false;
    *count = (int64_t)value;
    return true;
}

bool gprof_parse_time(struct span word, struct decimal *time)
{
    return span_contains(word, ".") && is_digit(word.at[word.size - 1]) &&
           decimal_parse(word, time);
}

static bool take_time(struct span *text, struct decimal *time)
{
    return gprof_parse_time(span_take_word(text), time);
}

/* A quotient, which is not a number where its divisor was zero. */
static bool take_ratio(struct span *text, struct decimal *ratio)
{
    struct span word = span_take_word(text);
    if (gprof_parse_time(word, ratio))
        return true;
    span_take(&word, "-");
    return span_is_ignoring_case(word, "nan") || span_is_ignoring_case(word, "inf");
}

bool gprof_parse_index(struct span word, uint64_t *index)
{
    bool enclosed = (span_take(&word, "[") && span_take_suffix(&word, "]")) ||
                    (span_take(&word, "(") && span_take_suffix(&word, ")"));
    return enclosed && span_to_unsigned(word, index);
}

bool gprof_is_pseudonym(struct span text)
{
    return span_take(&text, "<") && span_take_suffix(&text, ">") && !span_contains(text, "<") &&
           !span_contains(text, ">");
}

static bool is_ordinal(struct span word)
{
    uint64_t number;
    span_take_suffix(&word, ".");
    return span_to_unsigned(word, &number);
}

/* ask <cycle 1>
 * ask <1. ciklus> */
static struct span without_cycle(struct span text)
{
    size_t opening = span_find_last(text, '<');
    if (opening == SPAN_NOT_FOUND)
        return text;
    struct span name = span_head(text, opening), tag = span_from(text, opening + 1);
    if (!span_ends(name, " ") || !span_take_suffix(&tag, ">") || span_contains(tag, ",") ||
        !span_contains(tag, " "))
        return text;
    struct span last = span_from(tag, span_find_last(tag, ' ') + 1);
    return is_ordinal(last) || is_ordinal(span_take_word(&tag)) ? span_trim(name) : text;
}

static bool parse_label(struct span text, struct gprof_label *label)
{
    text = span_trim(text);
    size_t start = text.size;
    while (start && !is_blank(text.at[start - 1]))
        start--;
    if (start && gprof_parse_index(span_from(text, start), &label->index)) {
        label->has_index = true;
        label->has_entry = text.at[start] == '[';
        text = span_trim(span_head(text, start));
    }
    label->text = without_cycle(text);
    struct decimal number;
    return text.size && !decimal_parse(span_take_word(&text), &number);
}

/* churn (churn.c:5 @ 1157)
 * churn (C:/Program Files (x86)/churn.c:5) */
struct gprof_place gprof_place_of(struct span text)
{
    struct gprof_place plain = {.name = text, .file = SPAN("")}, place = plain;
    size_t colon = span_find_last(text, ':');
    if (colon == SPAN_NOT_FOUND || !span_take_suffix(&text, ")"))
        return plain;
    struct span rest = span_from(text, colon + 1);
    uint64_t line, address;
    if (!span_to_unsigned(span_take_word(&rest), &line) || line > UINT32_MAX)
        return plain;
    place.has_address = span_take(&rest, " @ ") && span_to_hex(rest, &address);
    if (rest.size && !place.has_address)
        return plain;
    size_t depth = 1, at = colon;
    while (depth && at--) {
        depth += text.at[at] == ')';
        depth -= text.at[at] == '(';
    }
    if (depth || at < 2 || text.at[at - 1] != ' ')
        return plain;
    place.name = span_head(text, at - 1);
    place.file = span_from(span_head(text, colon), at + 1);
    place.line = (uint32_t)line;
    return place;
}

/*  68.57      2.40     2.40       12   200.00   200.00  knead
 *  21.43      3.15     0.75                             prove */
bool gprof_parse_flat(struct span line, struct gprof_row *row)
{
    *row = (struct gprof_row){.has_times = true};
    if (!take_ratio(&line, &row->percent) || !take_time(&line, &row->cumulative) ||
        !take_time(&line, &row->self))
        return false;
    struct span rest = line;
    if (parse_count(span_take_word(&rest), &row->calls)) {
        struct decimal self_per_call, total_per_call;
        if (!take_ratio(&rest, &self_per_call) || !take_ratio(&rest, &total_per_call))
            return false;
        line = rest;
    }
    return parse_label(line, &row->label);
}

/* The column is "3", "3+42" (and 42 recursive calls), "3/45" (of 45 in all), or blank. */
static bool parse_calls_and_label(struct span line, struct gprof_row *row)
{
    struct span rest = line;
    struct span word = span_take_word(&rest);
    bool recursive = span_contains(word, "+");
    struct span first = span_take_field(&word, recursive ? '+' : '/');
    int64_t second = 0;
    if (parse_count(first, &row->calls)) {
        if (word.size && !parse_count(word, &second))
            return false;
        row->recursive_calls = recursive ? second : 0;
        line = rest;
    }
    return parse_label(line, &row->label) && row->label.has_index;
}

/* [2]     90.0    1.00    0.80       3+42      branch [2]
 * The first column is six wide, so from [10000] on it loses its closing bracket. */
bool gprof_parse_primary(struct span line, struct gprof_row *row)
{
    *row = (struct gprof_row){.has_times = true};
    return span_starts(span_take_word(&line), "[") && take_ratio(&line, &row->percent) &&
           take_time(&line, &row->self) && take_time(&line, &row->children) &&
           parse_calls_and_label(line, row);
}

/*                 0.80    0.00      45/45          leaflet [3]
 *                                   42             branch [2] */
bool gprof_parse_relative(struct span line, struct gprof_row *row)
{
    *row = (struct gprof_row){0};
    struct span rest = line;
    row->has_times = take_time(&rest, &row->self);
    if (row->has_times && !take_time(&rest, &row->children))
        return false;
    return parse_calls_and_label(row->has_times ? rest : line, row);
}
