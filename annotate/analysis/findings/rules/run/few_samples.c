/* A tool's shares are uncertain. */
#include "annotate/analysis/findings/rule.h"

#include <math.h>

/* Half the width of a 95% interval around a share of a half, for one sample. */
static const double MARGIN = 0.98;

static void seek(struct inquiry *inquiry)
{
    const struct tally *tally = inquiry->tally;
    ARRAY_EACH (part, tally->parts) {
        uint32_t column = part->first_column;
        if (inquiry->cost && tally_part_of(tally, inquiry->cost->column) == part)
            column = inquiry->cost->column;
        double samples;
        if (!part->profile->events.count || !tally_samples(tally, tally->totals, column, &samples))
            continue;
        samples = round(samples);
        if (!(samples >= 0 && samples < TRUSTED_SAMPLES))
            continue;
        const char *tool = part->profile->producer->name;
        if (samples < 1)
            SAY(inquiry, "%s has no samples, so it cannot say where the time goes", tool);
        else
            SAY(inquiry, "%s has only %s, so its shares can be off by %.0f percentage points", tool,
                number_counted(inquiry->arena, llround(samples), "sample"),
                MARGIN / sqrt(samples) * 100);
        inquiry_add(inquiry, 0, (struct spot){0});
    }
}

const struct rule rule_few_samples = {
    .kind = "few-samples",
    .hint = "Give the program more work, or count exactly with callgrind.",
    .seek = seek,
    .always_kept = true,
};
