/* paths.h: one event's cost by path of calls, as a tree with nothing left out. */
#pragma once

#include "annotate/analysis/query/measures.h"

/* In place of a function: whatever was called there, and is not known or not told apart. */
#define PATHS_OTHERS NO_ID

struct path {
    /* The key. */
    uint32_t parent, function;

    double self; /* The cost that ends here. */
};

/* Release it with paths_free. */
struct paths {
    ARRAY(struct path) all; /* Each after its parent. The first is the empty path. */
    /* Self cost whose callers were not traced. On the paths it is part of PATHS_OTHERS. */
    ARRAY(struct path) untraced;
    struct index index;
};

struct paths paths_new(void);
void paths_free(struct paths *paths);

/* Finds or adds a path. */
uint32_t paths_child(struct paths *paths, uint32_t parent, uint32_t function);
/* The same for several calls in turn. The innermost function is the first in the list. */
uint32_t paths_descend(struct paths *paths, uint32_t parent, struct id_list functions);

/* Adds a location's functions to the list, innermost first. The real one is the last. */
void paths_list_functions(const struct part *part, uint32_t location, struct id_list *functions);

/* The measure's value in a row of one of the part's own tables; 0 where that is negative. */
int64_t paths_cost(const struct part *part, const struct measure *measure, const int64_t *row);

/* Exact. Inlined functions are steps of their own. */
struct paths paths_from_stacks(const struct part *part, const struct measure *measure);
