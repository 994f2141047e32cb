#include "annotate/analysis/timings/series.h"

#include "parsers/base/strings.h"

#include <math.h>
#include <strings.h>

/* Below this, a number that is not called a size is more likely a version or a count of threads. */
static const double LEAST_BARE_SIZE = 100;
/* Repeats that follow each other do not show how the machine drifts between sizes. */
static const double LEAST_ERROR = 0.03;

struct sized_label {
    struct span before, after;
    double size;
    bool is_named;
};

/* 1000   1,000   1_000   1e6   10k */
static bool take_size(struct span *text, double *size)
{
    char digits[DECIMAL_TEXT_SIZE];
    size_t count = 0, at = 0;
    for (; at < text->size && count < sizeof digits; at++) {
        char c = text->at[at];
        bool leads_digit = at + 1 < text->size && is_digit(text->at[at + 1]);
        if (is_digit(c) || (leads_digit && (c == '.' || c == 'e')))
            digits[count++] = c;
        else if (!leads_digit || (c != ',' && c != '_'))
            break;
    }
    *text = span_from(*text, MAX(at, 1U));
    double factor = span_take(text, "k") || span_take(text, "K") ? 1e3
                    : span_take(text, "M")                       ? 1e6
                                                                 : 1;
    struct decimal number;
    if (!decimal_parse((struct span){digits, count}, &number) || number.units <= 0)
        return false;
    *size = decimal_to_double(number) * factor;
    return !text->size || !is_letter(*text->at);
}

/* Removes the "n=" or "--size " that ends the text. */
static bool take_size_word(struct span *text)
{
    static const char *const words[] = {"n", "size", "len", "length", "items", "elements", "rows"};
    struct span head = *text;
    while (head.size && strchr(" =:", head.at[head.size - 1]))
        head.size--;
    size_t length = 0;
    while (length < head.size && is_letter(head.at[head.size - 1 - length]))
        length++;
    head.size -= length;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strlen(words[i]) == length && strncasecmp(span_end(head), words[i], length) == 0) {
            *text = head;
            return true;
        }
    }
    return false;
}

/* The first number that is called a size; else the last that follows a space or a slash. */
static struct sized_label split_label(struct span label)
{
    struct sized_label found = {0};
    for (struct span rest = label; rest.size && !found.is_named;) {
        struct span before = span_between(label.at, rest.at);
        double size;
        if (!is_digit(*rest.at))
            rest = span_from(rest, 1);
        else if (!take_size(&rest, &size))
            continue;
        else if (take_size_word(&before))
            found = (struct sized_label){before, rest, size, true};
        else if (!before.size || strchr(" /", before.at[before.size - 1]))
            found = (struct sized_label){before, rest, size, false};
    }
    return found;
}

static const char *name_of(struct arena *arena, struct sized_label label)
{
    while (label.before.size && strchr(" /:,-_([", label.before.at[label.before.size - 1]))
        label.before.size--;
    while (label.after.size && strchr(" /:,)]", *label.after.at))
        label.after = span_from(label.after, 1);
    return arena_printf(arena, "%.*s%s%.*s", SPAN_ARG(label.before),
                        label.before.size && label.after.size ? " " : "", SPAN_ARG(label.after));
}

struct member {
    uint32_t key, row;
    struct sized_label label;
};

static int by_key_and_size(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    return a->key != b->key ? ORDER(a->key, b->key) : ORDER(a->label.size, b->label.size);
}

static struct growth_point point_of(const struct timing_row *row, double size)
{
    double error = row->runs < 2 || isnan(row->uncertainty.error)
                       ? GROWTH_DRIFT
                       : hypot(row->uncertainty.error, LEAST_ERROR);
    return (struct growth_point){size, row->median_ms,
                                 hypot(error * row->median_ms, fmax(row->step_ms, 1e-9) / 2)};
}

static void add_series(struct series_list *list, struct arena *arena, const struct timings *timings,
                       const struct member *members, uint32_t count)
{
    if (count < STUDY_FEWEST_SIZES ||
        (!members->label.is_named && members[count - 1].label.size < LEAST_BARE_SIZE))
        return;
    struct growth_point *points = arena_alloc(arena, count, sizeof *points);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = point_of(&timings->rows.at[members[i].row], members[i].label.size);
        if (i && points[i].size == points[i - 1].size)
            return;
    }
    struct growth growth = growth_fit(points, count);
    if (!growth.is_good && !members->label.is_named)
        return;
    struct timing_series *series = &list->at[list->count++];
    *series = (struct timing_series){name_of(arena, members->label), growth};
    for (uint32_t i = 0; i < count; i++)
        list->of_row[members[i].row] = series;
}

struct series_list series_find(struct arena *arena, const struct timings *timings)
{
    uint32_t rows = timings->rows.count;
    struct series_list list = {.at = arena_alloc(arena, rows / STUDY_FEWEST_SIZES, sizeof *list.at),
                               .of_row = arena_alloc(arena, rows, sizeof(struct timing_series *))};
    AUTO_FREE ARRAY(struct member) members = {0};
    struct strings keys = {0};
    for (uint32_t id = 0; id < rows; id++) {
        struct sized_label label = split_label(span_of(timings->rows.at[id].label));
        if (label.size <= 0)
            continue;
        const char *key =
            arena_printf(arena, "%d%d%.*s\n%.*s", (int)timings->rows.at[id].clock, label.is_named,
                         SPAN_ARG(label.before), SPAN_ARG(label.after));
        ARRAY_PUSH(members, (struct member){strings_id(&keys, span_of(key)), id, label});
    }
    strings_free(&keys);
    ARRAY_SORT(members, by_key_and_size);
    for (uint32_t first = 0, end = 0; first < members.count; first = end) {
        while (end < members.count && members.at[end].key == members.at[first].key)
            end++;
        add_series(&list, arena, timings, &members.at[first], end - first);
    }
    return list;
}
