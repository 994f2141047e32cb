/* rows.h: the growth of the rows of a tally, which needs TALLY_SIZES. A line, function or file of
 * the user's grows with the library code that it causes. Does no I/O. */
#pragma once

#include "annotate/analysis/growth/fit.h"
#include "annotate/analysis/query/ranking.h"
#include "annotate/analysis/query/selection.h"

/* Whether the measure was recorded at enough sizes. Accepts NULL. */
bool growth_is_known(const struct tally *tally, const struct measure *measure);
/* Each size may be sampled at another rate, so a count of samples gives way to their event. */
const struct measure *growth_instead_of_samples(const struct measures *measures,
                                                const struct measure *measure);
/* What listings and findings show the growth of: the measure that ranks, or the count in whose
 * place it does. NULL if that has no sizes. */
const struct measure *growth_measure(const struct selection *selection);

/* For a row of costs of one of the sizes of the measure's part. */
struct growth_point growth_point_of(const struct tally *tally, const struct measure *measure,
                                    const struct sized *sized, const int64_t *costs);

ARRAY_TYPE(growth_points, struct growth_point);

/* One for each size. An id of NO_ID stands for the total. The caller frees `at`. */
struct growth_points growth_points_of(const struct tally *tally, const struct measure *measure,
                                      enum rank_by by, uint32_t id);
/* No fit if the measure is NULL, or the row has none of it at the largest size. */
struct growth growth_of_row(const struct tally *tally, const struct measure *measure,
                            enum rank_by by, uint32_t id);
/* Its words, or NULL. They live in the arena. */
const char *growth_row_words(struct arena *arena, const struct selection *selection,
                             enum rank_by by, uint32_t id);
