/* cycles.h: the strongly connected components of a graph of any depth. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct edge {
    uint32_t from, to;
};

/* Returns the component of each node, numbered from 0 with callees before their callers. Nodes
 * share a component only if each leads to the other. The caller frees the array. */
uint32_t *cycles_find(uint32_t node_count, const struct edge *edges, uint32_t edge_count);
