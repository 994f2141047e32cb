#include "annotate/view/annotated/weights.h"

#include <math.h>

static int by_id(const void *left, const void *right)
{
    return ORDER(((const struct weighed *)left)->id, ((const struct weighed *)right)->id);
}

static int heaviest_first(const void *left, const void *right)
{
    const struct weighed *a = left, *b = right;
    return a->weight != b->weight ? ORDER(b->weight, a->weight) : by_id(left, right);
}

void weights_sort(struct weights *weights)
{
    ARRAY_SORT(*weights, heaviest_first);
}

void weights_keep(struct weights *weights, uint32_t most)
{
    if (weights->count <= most)
        return;
    weights_sort(weights);
    weights->count = most;
    ARRAY_SORT(*weights, by_id);
}

double weights_of_costs(const struct selection *selection, const int64_t *costs)
{
    double weight = 0;
    ARRAY_EACH (measure, selection->shown)
        if (measure_adds_up(*measure))
            weight = fmax(weight, fabs(measure_share(*measure, selection->tally, costs)));
    return weight;
}
