/* own_lines.h: the user's lines with the library code that they cause. Needs TALLY_OWN. */
#pragma once

#include "annotate/analysis/query/ranking.h"

/* Those with cost in any event, costliest first, as `top --by line --own` would rank them. Row 0,
 * which is all other cost, is last. The caller frees `at`. */
struct ranking own_lines_ranking(const struct tally *tally, const struct measure *measure);

/* The share of the total that library code has, and that one of the user's lines caused. */
double own_lines_caused(const struct tally *tally, const struct measure *measure);

/* What a line's heat comes from: for one of the user's, this includes the library code. Without
 * TALLY_OWN it is the self cost. */
const int64_t *own_lines_costs(const struct tally *tally, uint32_t line);

/* "std::sort", "malloc and free": where a line spends its cost, or "" if mostly in itself. The
 * result lives in the arena. */
const char *own_lines_spent_in(struct arena *arena, const struct tally *tally,
                               const struct measure *measure, uint32_t line);
