#include "annotate/symbols/gmon/propagate.h"

#include "parsers/model/builder.h"

#include <math.h>

struct node {
    uint32_t first_arc;     /* A list through `graph.next_arc`, ending in NO_ID. */
    uint32_t unvisited_arc; /* The part of that list that the search has yet to follow. */
    uint32_t order, reach;  /* Tarjan's index, from 1, and low link. */
    uint32_t cycle;         /* The function that stands for its cycle, once that is complete. */
    int64_t self;

    /* Of a whole cycle, in the function that stands for it. */
    int64_t time;
    uint64_t calls, calls_paid;
};

struct graph {
    struct profile *profile;
    struct node *nodes;
    uint32_t *next_arc;
    struct id_list open, path;
    struct id_list finished; /* Callees before callers, with a cycle's members together. */
    uint32_t visited;
};

static int64_t share_up_to(int64_t whole, uint64_t point, uint64_t all)
{
    return point >= all ? whole : MIN(whole, llroundl((long double)whole * point / all));
}

int64_t propagate_share(int64_t whole, uint64_t from, uint64_t to, uint64_t all)
{
    return share_up_to(whole, to, all) - share_up_to(whole, from, all);
}

static uint32_t caller_of(const struct profile *profile, const struct arc *arc)
{
    return profile_outermost(profile, arc->site)->function;
}

static void fill(struct graph *graph)
{
    const struct profile *profile = graph->profile;
    for (uint32_t id = 0; id < profile->functions.count; id++)
        graph->nodes[id] = (struct node){.first_arc = NO_ID, .cycle = NO_ID};
    for (uint32_t id = 0; id < profile->self.rows; id++)
        graph->nodes[profile_outermost(profile, id)->function].self +=
            *costs_read(&profile->self, id);
    for (uint32_t id = 0; id < profile->arcs.count; id++) {
        struct node *caller = &graph->nodes[caller_of(profile, &profile->arcs.at[id])];
        graph->next_arc[id] = caller->first_arc;
        caller->first_arc = id;
    }
}

static void enter(struct graph *graph, uint32_t id)
{
    struct node *node = &graph->nodes[id];
    node->order = node->reach = ++graph->visited;
    node->unvisited_arc = node->first_arc;
    ARRAY_PUSH(graph->open, id);
    ARRAY_PUSH(graph->path, id);
}

static void leave(struct graph *graph, uint32_t id)
{
    const struct node *node = &graph->nodes[id];
    if (--graph->path.count) {
        struct node *caller = &graph->nodes[graph->path.at[graph->path.count - 1]];
        caller->reach = MIN(caller->reach, node->reach);
    }
    while (node->reach == node->order && node->cycle == NO_ID) {
        uint32_t member = graph->open.at[--graph->open.count];
        graph->nodes[member].cycle = id;
        ARRAY_PUSH(graph->finished, member);
    }
}

static void find_cycles(struct graph *graph, uint32_t root)
{
    enter(graph, root);
    while (graph->path.count) {
        uint32_t id = graph->path.at[graph->path.count - 1];
        struct node *node = &graph->nodes[id];
        if (node->unvisited_arc == NO_ID) {
            leave(graph, id);
            continue;
        }
        uint32_t callee = graph->profile->arcs.at[node->unvisited_arc].callee;
        node->unvisited_arc = graph->next_arc[node->unvisited_arc];
        if (!graph->nodes[callee].order)
            enter(graph, callee);
        else if (graph->nodes[callee].cycle == NO_ID)
            node->reach = MIN(node->reach, graph->nodes[callee].order);
    }
}

static struct node *cycle_of(const struct graph *graph, uint32_t function)
{
    return &graph->nodes[graph->nodes[function].cycle];
}

static void charge(struct graph *graph, uint32_t function)
{
    struct profile *profile = graph->profile;
    struct node *own = cycle_of(graph, function);
    own->time += graph->nodes[function].self;
    for (uint32_t id = graph->nodes[function].first_arc; id != NO_ID; id = graph->next_arc[id]) {
        struct arc arc = profile->arcs.at[id];
        struct node *callee = cycle_of(graph, arc.callee);
        int64_t time = 0;
        if (callee != own) {
            uint64_t paid = callee->calls_paid;
            callee->calls_paid += (uint64_t)arc.count;
            time = propagate_share(callee->time, paid, callee->calls_paid, callee->calls);
        }
        own->time += time;
        arc.count = 0;
        build_arc(profile, arc, &time); /* No sum can overflow, as none exceeds the total. */
    }
}

void propagate_time(struct profile *profile)
{
    struct graph graph = {
        .profile = profile,
        .nodes = memory_zeroed(profile->functions.count, sizeof *graph.nodes),
        .next_arc = memory_zeroed(profile->arcs.count, sizeof *graph.next_arc),
    };
    fill(&graph);
    for (uint32_t id = 0; id < profile->functions.count; id++)
        if (!graph.nodes[id].order)
            find_cycles(&graph, id);
    ARRAY_EACH (arc, profile->arcs)
        if (cycle_of(&graph, arc->callee) != cycle_of(&graph, caller_of(profile, arc)))
            cycle_of(&graph, arc->callee)->calls += (uint64_t)arc->count;
    ARRAY_EACH (function, graph.finished)
        charge(&graph, *function);
    profile->inclusive_is_estimated = true;
    free(graph.nodes);
    free(graph.next_arc);
    free(graph.open.at);
    free(graph.path.at);
    free(graph.finished.at);
}
