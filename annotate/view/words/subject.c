#include "annotate/view/words/subject.h"

#include <math.h>

bool subject_is_line_table(const struct tally *tally)
{
    return tally->parts.count == 1 && profile_has(tally->parts.at[0].profile, TRAIT_QUOTES_SOURCE);
}

bool subject_is_notable(const struct tally *tally, const struct measure *measure,
                        const int64_t *costs)
{
    const double least_share = 0.05;
    return fabs(measure_share(measure, tally, costs)) >= least_share;
}

bool subject_is_title(const struct tally *tally, uint32_t function)
{
    const struct tally_function *record = &tally->functions.at[function];
    return strcmp(record->name, tally->files.at[record->file].label) == 0;
}

bool subject_has_functions(const struct tally *tally)
{
    for (uint32_t id = 1; id < tally->functions.count; id++)
        if (!subject_is_title(tally, id))
            return true;
    return false;
}
