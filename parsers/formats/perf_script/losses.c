#include "parsers/formats/perf_script/losses.h"

#include "parsers/model/builder.h"

/* PERF_RECORD_LOST lost 12
 * Processed 4001 samples and lost 46.12%!
 * Processed 9 events and lost 2 chunks! */
bool perf_losses_read(struct perf_losses *losses, struct span line)
{
    if (!span_starts(line, "PERF_RECORD_LOST") &&
        !(span_starts(line, "Processed ") && span_contains(line, " and lost ")))
        return false;
    struct span figure = span_from(span_trim(line), span_find_last(span_trim(line), ' ') + 1);
    struct decimal percent;
    uint64_t count;
    if (span_starts(line, "PERF_RECORD_LOST ") && span_to_unsigned(figure, &count))
        losses->count = (uint64_t)decimal_saturating_add((int64_t)losses->count,
                                                         (int64_t)MIN(count, INT64_MAX));
    else if (span_take_suffix(&figure, "%!") && decimal_parse(figure, &percent))
        losses->share = MAX(losses->share, decimal_to_double(percent) / 100);
    losses->any = true;
    return true;
}

void perf_losses_doubt(const struct perf_losses *losses, struct profile *profile)
{
    static const double most_share = 0.9999;
    if (!losses->any)
        return;
    uint32_t event = profile_find_event(profile, SPAN("samples"));
    int64_t taken = event == NO_ID ? 0 : profile->events.at[event].total;
    /* What is lost at the very end has no record, so the share may tell of more. */
    double share = MIN(losses->share, most_share);
    uint64_t lost = MAX(losses->count, (uint64_t)((double)taken * share / (1 - share) + 0.5));
    const struct doubt *known = doubts_find(&profile->doubts, DOUBT_LOST_SAMPLES);
    struct doubt doubt = {DOUBT_LOST_SAMPLES, .text = "its buffer overflowed"};
    if (lost > (known ? known->count : 0)) {
        doubt.count = lost - (known ? known->count : 0);
        doubt.whole = (uint64_t)decimal_saturating_add(known && known->whole ? 0 : taken,
                                                       (int64_t)doubt.count);
    }
    build_doubt(profile, doubt);
}
