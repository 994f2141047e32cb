#include "annotate/analysis/query/ranking.h"

struct sort_key {
    uint64_t first, second;
    const char *function, *file, *object;
    uint32_t line, position;
};

struct ranked ranking_function(const struct tally *tally, const struct measure *measure,
                               uint32_t id)
{
    const struct tally_function *function = &tally->functions.at[id];
    return (struct ranked){
        .id = id,
        .function = id,
        .file = function->file,
        .line = function->line,
        .object = function->object,
        .self = costs_read(&tally->function_self, id),
        .inclusive = costs_read(&tally->function_inclusive, id),
        .inclusive_known = function->inclusive_known,
        .estimated_by = function->estimated_by,
        .calls = tally_call_count(tally, &tally->function_calls, id, measure->column),
    };
}

static void add_lines(struct ranking *ranking, const struct tally *tally,
                      const struct measure *measure, const struct costs *self)
{
    AUTO_FREE uint32_t *owners = tally_line_owners(tally, measure->column);
    for (uint32_t id = 0; id < tally->lines.count; id++) {
        const struct tally_line *line = &tally->lines.at[id];
        struct ranked row = {
            .id = id,
            .function = owners[id],
            .file = line->file,
            .line = line->number,
            .object = tally->functions.at[owners[id]].object,
            .self = costs_read(self, id),
            .inclusive = costs_read(&tally->line_inclusive, id),
            .inclusive_known = line->inclusive_known,
            .estimated_by = line->estimated_by,
        };
        ARRAY_PUSH(*ranking, row);
    }
}

static void add_groups(struct ranking *ranking, const struct tally *tally, enum rank_by by)
{
    const struct costs *self = by == BY_FILE ? &tally->file_self : &tally->object_self;
    const struct costs *inclusive =
        by == BY_FILE ? &tally->file_inclusive : &tally->object_inclusive;
    for (uint32_t id = 0; id < self->rows; id++) {
        struct ranked row = {
            .id = id,
            .file = by == BY_FILE ? id : UNKNOWN,
            .object = by == BY_OBJECT ? id : UNKNOWN,
            .self = costs_read(self, id),
            .inclusive = costs_read(inclusive, id),
            .inclusive_known = tally->flags & TALLY_GROUPS ? tally->with_inclusive : NULL,
            /* Files call each other back and forth, which arcs cannot untangle. */
            .estimated_by = tally->with_arcs,
        };
        ARRAY_PUSH(*ranking, row);
    }
}

static int costliest_first(const void *left, const void *right)
{
    const struct sort_key *a = left, *b = right;
    if (a->first != b->first)
        return ORDER(b->first, a->first);
    if (a->second != b->second)
        return ORDER(b->second, a->second);
    int order = a->function == b->function ? 0 : strcmp(a->function, b->function);
    order = order || a->file == b->file ? order : strcmp(a->file, b->file);
    order = order ? order : ORDER(a->line, b->line);
    order = order ? order : strcmp(a->object, b->object);
    return order ? order : ORDER(a->position, b->position);
}

static struct sort_key key_of(const struct tally *tally, const struct measure *measure,
                              const struct ranked *row, enum rank_by by, enum rank_order order)
{
    uint64_t self = decimal_magnitude(measure_count(measure, row->self));
    uint64_t inclusive = ranking_has_part(row->inclusive_known, tally, measure)
                             ? decimal_magnitude(measure_count(measure, row->inclusive))
                             : self;
    const uint64_t firsts[] = {
        [ORDER_SELF] = self, [ORDER_INCLUSIVE] = inclusive, [ORDER_CALLS] = (uint64_t)row->calls};
    return (struct sort_key){
        .first = firsts[order],
        .second = order == ORDER_SELF ? inclusive : self,
        .function = by == BY_FUNCTION ? tally->functions.at[row->function].name : "",
        .file = tally->files.at[row->file].path,
        .object = tally->objects.at[row->object].path,
        .line = row->line,
    };
}

static struct ranking sorted(struct ranking rows, const struct tally *tally,
                             const struct measure *measure, enum rank_by by, enum rank_order order)
{
    AUTO_FREE ARRAY(struct sort_key) keys = {0};
    for (uint32_t i = 0; i < rows.count; i++) {
        if (i == UNKNOWN && !costs_any(rows.at[i].self, tally->columns.count))
            continue;
        struct sort_key key = key_of(tally, measure, &rows.at[i], by, order);
        key.position = i;
        ARRAY_PUSH(keys, key);
    }
    ARRAY_SORT(keys, costliest_first);
    struct ranking result = {0};
    ARRAY_EACH (key, keys)
        ARRAY_PUSH(result, rows.at[key->position]);
    return result;
}

struct ranking ranking_of(const struct tally *tally, const struct measure *measure, enum rank_by by,
                          enum rank_order order)
{
    AUTO_FREE struct ranking rows = {0};
    if (by == BY_FUNCTION)
        for (uint32_t id = 0; id < tally->functions.count; id++)
            ARRAY_PUSH(rows, ranking_function(tally, measure, id));
    else if (by == BY_LINE)
        add_lines(&rows, tally, measure, &tally->line_self);
    else
        add_groups(&rows, tally, by);
    return sorted(rows, tally, measure, by, order);
}

struct ranking ranking_of_lines(const struct tally *tally, const struct measure *measure,
                                const struct costs *self)
{
    AUTO_FREE struct ranking rows = {0};
    add_lines(&rows, tally, measure, self);
    return sorted(rows, tally, measure, BY_LINE, ORDER_SELF);
}
