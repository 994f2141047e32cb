#include "annotate/source/loops.h"

enum {
    MOST_LINES = 2000,
    MOST_HEAD_LINES = 4,
    LINES_WITHOUT_TEXT = 3,
    TAB_COLUMNS = 8,
};

static size_t indent_of(struct span line)
{
    size_t columns = 0;
    for (size_t i = 0; i < line.size && is_blank(line.at[i]); i++)
        columns += line.at[i] == '\t' ? TAB_COLUMNS - columns % TAB_COLUMNS : 1;
    return columns;
}

/* Such lines are indented as they please. */
static bool says_nothing(struct span line)
{
    line = span_trim(line);
    return !line.size || *line.at == '#' || span_starts(line, "//") || span_is(line, "{") ||
           (span_ends(line, ":") && !span_contains(line, " "));
}

static bool opens_loop(struct span line)
{
    line = span_trim(line);
    return (span_take(&line, "for") || span_take(&line, "while")) &&
           span_starts(span_trim_left(line), "(");
}

static int open_brackets(struct span line)
{
    int open = 0;
    for (size_t i = 0; i < line.size; i++)
        open += (line.at[i] == '(') - (line.at[i] == ')');
    return open;
}

/* The condition may stand on a later line of a long head. */
static uint32_t head_of(const struct text_lines *text, uint32_t number)
{
    struct span line;
    int open = 0;
    for (uint32_t up = 1; up < MOST_HEAD_LINES && text_line(text, number - up, &line); up++) {
        open += open_brackets(line);
        if (opens_loop(line))
            return open > 0 ? number - up : number;
    }
    return number;
}

/* The farthest line, up or down, of those that are indented more than `from`. */
static uint32_t reach(const struct text_lines *text, uint32_t from, bool upwards)
{
    struct span line;
    text_line(text, from, &line);
    size_t indent = indent_of(line);
    uint32_t farthest = from;
    for (uint32_t step = 1; step < MOST_LINES; step++) {
        uint32_t number = upwards ? from - step : from + step;
        if (!text_line(text, number, &line))
            break;
        if (says_nothing(line))
            continue;
        if (indent_of(line) <= indent)
            break;
        farthest = number;
    }
    return farthest;
}

void loops_extent(const struct text_lines *text, uint32_t number, uint32_t *first, uint32_t *last)
{
    struct span line;
    *first = *last = number;
    if (!text_line(text, number, &line)) {
        *last = MAX(number, number + LINES_WITHOUT_TEXT - 1);
    } else if (span_starts(span_trim(line), "}")) { /* } while (more); */
        *first = reach(text, number, true);
    } else {
        *first = head_of(text, number);
        *last = MAX(number, reach(text, *first, false));
    }
}
