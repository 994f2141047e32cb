#include "annotate/load/sizes.h"

static const double NOTABLE_FALL = 0.8;

/* A shell lists out.16000 before out.2000. */
static void warn_of_order(struct study_sizes sizes, struct diag *diag)
{
    for (uint32_t i = 1; i < sizes.count && sizes.at->profile->events.count; i++) {
        const struct study_size *smaller = &sizes.at[i - 1], *larger = &sizes.at[i];
        if ((double)larger->profile->events.at->total >=
            NOTABLE_FALL * (double)smaller->profile->events.at->total)
            continue;
        diag_warning(diag, larger->profile->origin, 0,
                     "at size %.15g it costs less than %s at %.15g; --sizes must be in the order "
                     "of the inputs",
                     larger->size, smaller->profile->origin, smaller->size);
        return;
    }
}

bool sizes_review(const struct study *study, struct diag *diag)
{
    bool any = false;
    ARRAY_EACH (shown, study->profiles) {
        AUTO_FREE struct study_sizes sizes = study_sizes(study, *shown);
        warn_of_order(sizes, diag);
        any |= sizes.count > 0;
    }
    return any || diag_error(diag, NULL, 0,
                             "--sizes needs at least three whole profiles from one tool, with the "
                             "same events");
}
