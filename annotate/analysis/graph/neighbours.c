#include "annotate/analysis/graph/neighbours.h"

static void group_calls(const struct tally *tally, bool by_callee, uint32_t **ids, uint32_t **first)
{
    uint32_t functions = tally->functions.count;
    uint32_t *ends = memory_zeroed(functions + 1, sizeof *ends);
    *ids = memory_zeroed(tally->calls.count, sizeof **ids);
    ARRAY_EACH (call, tally->calls)
        ends[by_callee ? call->callee : call->caller]++;
    for (uint32_t function = 1; function <= functions; function++)
        ends[function] += ends[function - 1];
    /* Filling each group from its end leaves `ends` holding the starts. */
    for (uint32_t id = tally->calls.count; id-- > 0;)
        (*ids)[--ends[by_callee ? tally->calls.at[id].callee : tally->calls.at[id].caller]] = id;
    *first = ends;
}

struct call_graph graph_of(const struct tally *tally)
{
    struct call_graph graph = {.tally = tally};
    group_calls(tally, true, &graph.into, &graph.first_into);
    group_calls(tally, false, &graph.out_of, &graph.first_out);
    return graph;
}

void graph_free(struct call_graph *graph)
{
    free(graph->into);
    free(graph->out_of);
    free(graph->first_into);
    free(graph->first_out);
    *graph = (struct call_graph){0};
}

/* One call, or once they are summed, one neighbour. */
struct entry {
    struct neighbour neighbour;
    uint32_t call;
    uint64_t size;
    const char *name;
};

static int by_function(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    if (a->neighbour.function != b->neighbour.function)
        return ORDER(a->neighbour.function, b->neighbour.function);
    return a->size != b->size ? ORDER(b->size, a->size) : ORDER(a->call, b->call);
}

static int costliest_first(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    if (a->size != b->size)
        return ORDER(b->size, a->size);
    if (a->neighbour.count != b->neighbour.count)
        return ORDER(b->neighbour.count, a->neighbour.count);
    int order = strcmp(a->name, b->name);
    return order ? order : ORDER(a->call, b->call);
}

static struct entry entry_for(const struct tally *tally, const struct measure *measure, uint32_t id,
                              bool of_caller)
{
    const struct call *call = &tally->calls.at[id];
    uint32_t function = of_caller ? call->caller : call->callee;
    return (struct entry){
        .neighbour = {.function = function, .line = call->line, .inlined = true},
        .call = id,
        .size = decimal_magnitude(measure_count(measure, costs_read(&tally->call_costs, id))),
        .name = tally->functions.at[function].name,
    };
}

/* Sums the entries of one function, from `entries[0]` on, and returns how many there were. */
static uint32_t sum_one(struct arena *arena, const struct tally *tally,
                        const struct measure *measure, const struct entry *entries, uint32_t count,
                        struct entry *sum)
{
    struct entry total = entries[0];
    struct neighbour *neighbour = &total.neighbour;
    neighbour->costs = arena_alloc(arena, tally->columns.count, sizeof(int64_t));
    int64_t *by_part = arena_alloc(arena, tally->parts.count, sizeof *by_part);
    uint32_t used = 0;
    for (; used < count && entries[used].neighbour.function == neighbour->function; used++) {
        uint32_t id = entries[used].call;
        tally_add_counts(neighbour->costs, costs_read(&tally->call_costs, id),
                         tally->columns.count);
        tally_add_counts(by_part, costs_read(&tally->call_counts, id), tally->parts.count);
        neighbour->inlined = neighbour->inlined && tally->calls.at[id].inlined;
        neighbour->recursive = neighbour->recursive || tally->calls.at[id].recursive;
    }
    /* Code that is inlined within a recursion has the same doubt as a recursive call. */
    if (neighbour->inlined && tally->functions.at[tally->calls.at[total.call].callee].estimated_by)
        neighbour->recursive = true;
    /* Recursive calls from several places can lie within each other. */
    const int64_t *most =
        costs_read(&tally->function_inclusive, tally->calls.at[total.call].callee);
    for (uint32_t i = 0; used > 1 && i < tally->columns.count; i++)
        if (most[i] > 0)
            neighbour->costs[i] = MIN(neighbour->costs[i], most[i]);
    struct costs counts = {.at = by_part, .width = tally->parts.count, .rows = 1};
    neighbour->count = tally_call_count(tally, &counts, 0, measure->column);
    total.size = decimal_magnitude(measure_count(measure, neighbour->costs));
    *sum = total;
    return used;
}

/* `ids` is NULL for the calls from `first` on, in their own order. */
static struct neighbours sum_calls(struct arena *arena, const struct tally *tally,
                                   const struct measure *measure, const uint32_t *ids,
                                   uint32_t first, uint32_t end, bool of_caller)
{
    uint32_t count = end - first, distinct = 0;
    if (!count)
        return (struct neighbours){0};
    AUTO_FREE struct entry *entries = memory_zeroed(count, sizeof *entries);
    for (uint32_t i = 0; i < count; i++)
        entries[i] = entry_for(tally, measure, ids ? ids[first + i] : first + i, of_caller);
    qsort(entries, count, sizeof *entries, by_function);
    for (uint32_t i = 0; i < count;)
        i += sum_one(arena, tally, measure, entries + i, count - i, &entries[distinct++]);
    qsort(entries, distinct, sizeof *entries, costliest_first);
    struct neighbours result = {arena_alloc(arena, distinct, sizeof *result.at), distinct};
    for (uint32_t i = 0; i < distinct; i++)
        result.at[i] = entries[i].neighbour;
    return result;
}

struct neighbours graph_callers(struct arena *arena, const struct call_graph *graph,
                                const struct measure *measure, uint32_t function)
{
    return sum_calls(arena, graph->tally, measure, graph->into, graph->first_into[function],
                     graph->first_into[function + 1], true);
}

struct neighbours graph_callees(struct arena *arena, const struct call_graph *graph,
                                const struct measure *measure, uint32_t function)
{
    return sum_calls(arena, graph->tally, measure, graph->out_of, graph->first_out[function],
                     graph->first_out[function + 1], false);
}

struct neighbours graph_callees_at(struct arena *arena, const struct tally *tally,
                                   const struct measure *measure, uint32_t line)
{
    return sum_calls(arena, tally, measure, NULL, tally_first_call(tally, line),
                     tally_first_call(tally, line + 1), false);
}

struct neighbours graph_callees_among(struct arena *arena, const struct tally *tally,
                                      const struct measure *measure, struct id_list calls)
{
    return sum_calls(arena, tally, measure, calls.at, 0, calls.count, false);
}

const struct part_set *neighbour_estimated_by(const struct tally *tally,
                                              const struct neighbour *call)
{
    return call->recursive ? tally->inexact_recursion : tally->with_lower_bounds;
}

bool neighbour_is_incidental(const struct tally *tally, const struct neighbour *callee)
{
    static const char *const prefixes[] = {"_dl_runtime_resolve", "_dl_fixup", "asm_sysvec_",
                                           "asm_common_interrupt"};
    enum {
        NOTABLE_PART = 10
    };
    struct span name = span_of(tally->functions.at[callee->function].raw_name);
    bool known = false;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        known = known || span_starts(name, prefixes[i]);
    ARRAY_EACH (part, tally->parts) {
        uint32_t first = part->first_column;
        if (known && part->profile->events.count &&
            callee->costs[first] > tally->totals[first] / NOTABLE_PART)
            return false;
    }
    return known;
}
