#include "annotate/analysis/tally/calls.h"

uint32_t calls_row(struct tally *tally, struct call_index *calls, const struct part *part,
                   uint32_t site, uint32_t callee, bool inlined)
{
    struct call call = {
        .line = part_line(tally, part, site),
        .callee = callee,
        .caller = part->functions[part->profile->locations.at[site].function],
        .inlined = inlined,
    };
    uint32_t id =
        index_intern(&calls->index, KEYED(tally->calls, offsetof(struct call, recursive)), &call);
    if (id == tally->calls.count) {
        ARRAY_PUSH(tally->calls, call);
        costs_extend(&tally->call_costs, id + 1);
        costs_extend(&tally->call_counts, id + 1);
    }
    return id;
}

struct numbered_call {
    struct call call;
    uint32_t id;
};

static int by_line(const void *left, const void *right)
{
    const struct call *a = left, *b = right;
    if (a->line != b->line)
        return ORDER(a->line, b->line);
    if (a->callee != b->callee)
        return ORDER(a->callee, b->callee);
    return a->caller != b->caller ? ORDER(a->caller, b->caller) : ORDER(a->inlined, b->inlined);
}

static void reorder(struct costs *table, const struct numbered_call *order)
{
    struct costs sorted = {.width = table->width};
    costs_extend(&sorted, table->rows);
    for (uint32_t row = 0; row < table->rows; row++)
        tally_add_counts(costs_write(&sorted, row), costs_read(table, order[row].id), table->width);
    costs_free(table);
    *table = sorted;
}

void calls_sort(struct tally *tally, struct call_index *calls)
{
    index_free(&calls->index);
    uint32_t count = tally->calls.count;
    AUTO_FREE struct numbered_call *order = memory_zeroed(count, sizeof *order);
    for (uint32_t id = 0; id < count; id++)
        order[id] = (struct numbered_call){tally->calls.at[id], id};
    qsort(order, count, sizeof *order, by_line);
    for (uint32_t id = 0; id < count; id++)
        tally->calls.at[id] = order[id].call;
    reorder(&tally->call_costs, order);
    reorder(&tally->call_counts, order);
}
