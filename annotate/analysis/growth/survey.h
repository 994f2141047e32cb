/* survey.h: a study's costs at each size, for a command that has no tally of it. Does no I/O. */
#pragma once

#include "annotate/analysis/growth/rows.h"

/* All zeroes where the study has no sizes. */
struct growth_survey {
    struct tally *tally; /* With TALLY_SIZES and TALLY_OWN. */
    struct measures measures;
};

/* Borrows the study until growth_survey_free. */
struct growth_survey growth_survey_of(const struct study *study);
void growth_survey_free(struct growth_survey *survey);

/* NULL unless the study has that measure, with sizes. */
const struct measure *growth_survey_find(const struct growth_survey *survey,
                                         const struct producer *producer, const char *name);
