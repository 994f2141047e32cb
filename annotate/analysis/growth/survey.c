#include "annotate/analysis/growth/survey.h"

struct growth_survey growth_survey_of(const struct study *study)
{
    if (!study_has_sizes(study))
        return (struct growth_survey){0};
    struct tally *tally = tally_new(study, TALLY_SIZES | TALLY_OWN);
    return (struct growth_survey){tally, measures_of(tally)};
}

void growth_survey_free(struct growth_survey *survey)
{
    measures_free(&survey->measures);
    tally_free(survey->tally);
}

const struct measure *growth_survey_find(const struct growth_survey *survey,
                                         const struct producer *producer, const char *name)
{
    ARRAY_EACH (measure, survey->measures.all)
        if (tally_part_of(survey->tally, measure->column)->profile->producer == producer &&
            strcmp(measure->name, name) == 0 && growth_is_known(survey->tally, measure))
            return growth_instead_of_samples(&survey->measures, measure);
    return NULL;
}
