#include "annotate/view/diff/scaling.h"

#include "annotate/analysis/growth/outlook.h"
#include "annotate/analysis/growth/survey.h"
#include "annotate/analysis/query/place_wording.h"

enum {
    MOST_NAMED = 3,
};

static void add_note(struct value *notes, enum side side, const struct tally *tally,
                     const struct measure *measure)
{
    struct arena *arena = value_arena(notes);
    struct growth total = growth_of_row(tally, measure, BY_FUNCTION, NO_ID);
    const char *words = growth_words_or_bound(arena, &total);
    AUTO(buffer) text = {0};
    buffer_printf(&text, "Growth with the size %s: %s in all", side == SIDE_OLD ? "before" : "now",
                  words ? words : "unclear");
    AUTO_FREE struct prospects prospects = outlook_of(tally, measure);
    uint32_t named = 0;
    ARRAY_EACH (each, prospects) {
        const struct tally_line *line = &tally->lines.at[each->line];
        if (outlook_is_steep(each) && named++ < MOST_NAMED)
            buffer_printf(&text, "; %s in %s", growth_words_or_bound(arena, &each->growth),
                          each->line ? wording_place(arena, tally, line->file, line->number)
                                     : wording_function_briefly(arena, tally, each->function));
    }
    value_add_printf(notes, NULL, "%s.", buffer_string(&text));
}

void scaling_add_notes(struct value *notes, const struct run_diff *diff)
{
    const struct metric *metric = diff->chosen.at->metric;
    for (enum side side = 0; side < SIDES; side++) {
        AUTO(growth_survey) survey = growth_survey_of(diff->studies[side]);
        const struct measure *measure = growth_survey_find(
            &survey, metric->side[side].profile->producer, metric->side[side].name);
        if (measure)
            add_note(notes, side, survey.tally, measure);
    }
}
