/* weights.h: choosing what matters most, where there is no room for all. */
#pragma once

#include "annotate/analysis/query/selection.h"

struct weighed {
    double weight;
    uint32_t id;
};

/* The caller frees `at`. */
ARRAY_TYPE(weights, struct weighed);

/* Heaviest first, and by id among equals. */
void weights_sort(struct weights *weights);
/* Keeps the `most` heaviest of a list that is in order of id, and keeps that order. */
void weights_keep(struct weights *weights, uint32_t most);

/* The largest share that a row of costs has of any measure shown. */
double weights_of_costs(const struct selection *selection, const int64_t *costs);
