/* neighbours.h: a tally's calls summed by callee or by caller. Needs TALLY_CALLS. */
#pragma once

#include "annotate/analysis/query/measures.h"

struct neighbour {
    uint32_t function;
    uint32_t line; /* Of its costliest call, in the tally's `lines`. */
    bool inlined, recursive;
    int64_t count;  /* 0 if unknown. */
    int64_t *costs; /* Inclusive. */
};

/* Costliest first. The array and its costs live in the arena. */
struct neighbours {
    struct neighbour *at;
    uint32_t count;
};

/* The ids of the calls into and out of each function. */
struct call_graph {
    const struct tally *tally;
    uint32_t *into, *out_of;          /* Grouped by function. */
    uint32_t *first_into, *first_out; /* By function, and one more. */
};

/* Borrows the tally. Release the result with graph_free. */
struct call_graph graph_of(const struct tally *tally);
void graph_free(struct call_graph *graph);

struct neighbours graph_callers(struct arena *arena, const struct call_graph *graph,
                                const struct measure *measure, uint32_t function);
struct neighbours graph_callees(struct arena *arena, const struct call_graph *graph,
                                const struct measure *measure, uint32_t function);
struct neighbours graph_callees_at(struct arena *arena, const struct tally *tally,
                                   const struct measure *measure, uint32_t line);

/* Sums the given calls. */
struct neighbours graph_callees_among(struct arena *arena, const struct tally *tally,
                                      const struct measure *measure, struct id_list calls);

/* The parts in which the call's cost is an estimate, as arcs count recursion again. */
const struct part_set *neighbour_estimated_by(const struct tally *tally,
                                              const struct neighbour *call);

/* Whether this is the loader binding a symbol, or an interrupt, at no notable cost. */
bool neighbour_is_incidental(const struct tally *tally, const struct neighbour *callee);
