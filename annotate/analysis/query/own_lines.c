#include "annotate/analysis/query/own_lines.h"

#include "annotate/analysis/query/place_wording.h"
#include "annotate/symbols/names/spelling.h"
#include "parsers/model/ownership.h"

/* The part of a line's cost that its library code needs to be named, and a second callee too. */
static const double NAMED_PART = 0.3;

struct ranking own_lines_ranking(const struct tally *tally, const struct measure *measure)
{
    struct ranking lines = ranking_of_lines(tally, measure, &tally->line_own);
    uint32_t kept = 0;
    ARRAY_EACH (row, lines)
        if (row->id != UNKNOWN && costs_any(row->self, tally->columns.count))
            lines.at[kept++] = *row;
    lines.count = kept;
    ARRAY_PUSH(lines, (struct ranked){.self = costs_read(&tally->line_own, UNKNOWN),
                                      .inclusive = costs_read(&tally->line_inclusive, UNKNOWN)});
    return lines;
}

static double caused_by(const struct tally *tally, const struct measure *measure, uint32_t line)
{
    return measure_share(measure, tally, own_lines_costs(tally, line)) -
           measure_share(measure, tally, costs_read(&tally->line_self, line));
}

double own_lines_caused(const struct tally *tally, const struct measure *measure)
{
    double share = 0;
    for (uint32_t line = 1; line < tally->lines.count; line++)
        share += caused_by(tally, measure, line);
    return share;
}

const int64_t *own_lines_costs(const struct tally *tally, uint32_t line)
{
    return costs_read(tally->lines.at[line].is_own ? &tally->line_own : &tally->line_self, line);
}

static const char *callee_name(struct arena *arena, const struct tally *tally, uint32_t id)
{
    const struct tally_function *function = &tally->functions.at[id];
    if (ownership_of_code(function->name, tally->files.at[function->file].source,
                          tally->objects.at[function->object].path) == OWNER_KERNEL)
        return "the kernel";
    return name_is_missing(function->name) ? wording_object(tally, function->object)
                                           : wording_function_briefly(arena, tally, id);
}

struct callee {
    const char *name;
    double share;
};

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct callee *)left)->name, ((const struct callee *)right)->name);
}

static int costliest_first(const void *left, const void *right)
{
    const struct callee *a = left, *b = right;
    return a->share != b->share ? ORDER(b->share, a->share) : by_name(a, b);
}

const char *own_lines_spent_in(struct arena *arena, const struct tally *tally,
                               const struct measure *measure, uint32_t line)
{
    double least = NAMED_PART * measure_share(measure, tally, own_lines_costs(tally, line));
    if (least <= 0 || caused_by(tally, measure, line) < least)
        return "";
    AUTO_FREE ARRAY(struct callee) callees = {0};
    for (uint32_t id = tally_first_call(tally, line);
         id < tally->calls.count && tally->calls.at[id].line == line; id++) {
        uint32_t callee = tally->calls.at[id].callee;
        double share = measure_share(measure, tally, costs_read(&tally->call_costs, id));
        if (!tally->functions.at[callee].is_own && share > 0)
            ARRAY_PUSH(callees, (struct callee){callee_name(arena, tally, callee), share});
    }
    /* Overloads and instantiations are one to a reader. */
    ARRAY_SORT(callees, by_name);
    for (uint32_t i = callees.count; i-- > 1;) {
        if (by_name(&callees.at[i - 1], &callees.at[i]) == 0) {
            callees.at[i - 1].share += callees.at[i].share;
            callees.at[i].share = 0;
        }
    }
    ARRAY_SORT(callees, costliest_first);
    if (callees.count > 1 && callees.at[1].share >= least)
        return arena_printf(arena, "%s and %s", callees.at[0].name, callees.at[1].name);
    return callees.count ? callees.at[0].name : "";
}
