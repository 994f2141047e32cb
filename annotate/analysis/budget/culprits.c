#include "annotate/analysis/budget/culprits.h"

enum {
    MOST_OF_A_KIND = 5,
    KINDS = CULPRIT_CALL + 1,
};

static int costliest_first(const void *a, const void *b)
{
    const struct mover *left = a, *right = b;
    int order = ORDER(right->change->cost[SIDE_NEW], left->change->cost[SIDE_NEW]);
    return order ? order : ORDER(left->id, right->id);
}

static bool is_named(const struct comparison *comparison, const struct mover *mover,
                     enum culprit_kind kind)
{
    if (kind != CULPRIT_CALL)
        return kind == CULPRIT_LINE ? mover->line[SIDE_NEW] != 0 : *mover->name != '\0';
    struct span text;
    comparison_text(&comparison->files.at[mover->file], SIDE_NEW, mover->line[SIDE_NEW], &text);
    return span_trim(text).size;
}

void culprits_add(struct culprits *culprits, struct arena *arena, enum culprit_kind kind,
                  const struct comparison *comparison, const struct changes *changes,
                  bool by_growth)
{
    if (!culprits->at)
        culprits->at = arena_alloc(arena, (size_t)MOST_OF_A_KIND * KINDS, sizeof *culprits->at);
    AUTO_FREE struct movers movers = run_diff_list_movers(
        comparison, changes, kind == CULPRIT_FUNCTION ? MOVER_FUNCTION : MOVER_LINE);
    uint32_t count = 0;
    ARRAY_EACH (mover, movers)
        if ((by_growth ? diff_delta(mover->change) : mover->change->cost[SIDE_NEW]) > 0 &&
            is_named(comparison, mover, kind))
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
        culprits->at[culprits->count++] = (struct culprit){kind, *mover};
    }
}
