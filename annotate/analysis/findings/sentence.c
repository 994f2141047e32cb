#include "annotate/analysis/findings/sentence.h"

#include <math.h>

const char *sentence_percent(const struct inquiry *inquiry, double share)
{
    static const double rounding = 1e-9;
    if (share > 0 && share < 0.005)
        return "<1%";
    if (share >= 0.995 && share < 1 - rounding)
        return ">99%";
    return arena_printf(inquiry->arena, "%.0f%%", share * 100);
}

const char *sentence_share(const struct inquiry *inquiry, const struct measure *measure,
                           double share)
{
    const char *noun = *measure->meaning ? measure->meaning : measure->name;
    return arena_printf(inquiry->arena, "%s of %s", sentence_percent(inquiry, share),
                        measure->type->noun ? measure->type->noun : noun);
}

const char *sentence_count(const struct inquiry *inquiry, double count)
{
    return number_text(inquiry->arena, (struct decimal){llround(MIN(count, 9e18)), 0}, "", false);
}

const char *sentence_bytes(const struct inquiry *inquiry, double bytes)
{
    return number_bytes(inquiry->arena, bytes);
}

const char *sentence_time(const struct inquiry *inquiry, double seconds)
{
    int64_t ns = llround(MIN(seconds * 1e9, 9e18));
    return ns ? number_text(inquiry->arena, (struct decimal){ns, 0}, "ns", false) : "0 s";
}

const char *sentence_function(const struct inquiry *inquiry, uint32_t function)
{
    return wording_function_briefly(inquiry->arena, inquiry->tally, function);
}

const char *sentence_line(const struct inquiry *inquiry, uint32_t line)
{
    const struct tally_line *record = &inquiry->tally->lines.at[line];
    return wording_place(inquiry->arena, inquiry->tally, record->file, record->number);
}

const char *sentence_spot(const struct inquiry *inquiry, struct spot spot, bool is_own)
{
    if (spot.line)
        return sentence_line(inquiry, spot.line);
    const struct tally_function *function = &inquiry->tally->functions.at[spot.function];
    const char *where =
        is_own && function->file != UNKNOWN
            ? wording_place(inquiry->arena, inquiry->tally, function->file, function->line)
            : wording_object(inquiry->tally, function->object);
    const char *name = sentence_function(inquiry, spot.function);
    return *where ? arena_printf(inquiry->arena, "%s (%s)", name, where) : name;
}

const char *sentence_run(const struct inquiry *inquiry, struct counter_run run)
{
    return run.count < inquiry->counted->counters.count
               ? arena_printf(inquiry->arena, "Run %u", run.at->run)
               : "The run";
}
