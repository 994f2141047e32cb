#include "annotate/analysis/budget/culprits.h"

enum {
    MOST_OF_A_KIND = 5,
    KINDS = MOVER_LINE + 1,
};
static const double LEAST_PART = 0.01; /* Of what the rule covers, or of its growth. */

static int costliest_first(const void *a, const void *b)
{
    const struct mover *left = a, *right = b;
    int order = ORDER(right->change->cost[SIDE_NEW], left->change->cost[SIDE_NEW]);
    return order ? order : ORDER(left->id, right->id);
}

static double amount_of(const struct change *change, bool by_growth)
{
    return (double)(by_growth ? diff_delta(change) : change->cost[SIDE_NEW]);
}

void culprits_add(struct culprits *culprits, struct arena *arena, enum mover_kind kind,
                  const struct comparison *comparison, const struct changes *changes,
                  bool by_growth)
{
    if (!culprits->at)
        culprits->at = arena_alloc(arena, (size_t)MOST_OF_A_KIND * KINDS, sizeof *culprits->at);
    AUTO_FREE struct movers movers = run_diff_list_movers(comparison, changes, kind);
    double largest = 0, least = LEAST_PART * amount_of(&changes->total, by_growth);
    ARRAY_EACH (mover, movers) /* A cost that is spread thinly still has its largest parts. */
        largest = MAX(largest, amount_of(mover->change, by_growth));
    least = MIN(least, largest / 2);
    uint32_t count = 0;
    ARRAY_EACH (mover, movers)
        if (amount_of(mover->change, by_growth) > MAX(least, 0) &&
            (kind == MOVER_LINE ? mover->line[SIDE_NEW] != 0 : *mover->name != '\0'))
            movers.at[count++] = *mover;
    movers.count = count;
    ARRAY_SORT(movers, by_growth ? run_diff_largest_first : costliest_first);
    movers.count = MIN(count, (uint32_t)MOST_OF_A_KIND);
    ARRAY_EACH (mover, movers) {
        /* Noise is named only where nothing really grew. */
        if (by_growth && !diff_is_real(mover->change) && diff_is_real(movers.at->change))
            break;
        struct change *kept = arena_alloc(arena, 1, sizeof *kept);
        *kept = *mover->change;
        mover->change = kept;
        culprits->at[culprits->count++] = (struct culprit){kind, comparison, *mover, ""};
    }
}
