#include "parsers/model/doubts.h"

#include "parsers/base/buffer.h"
#include "parsers/base/decimal.h"

#include <inttypes.h>

enum {
    REACH_ALL = REACH_SELF | REACH_CALLERS
};

/* In a message, {tool}, {lines} and {share} are filled in. */
static const struct doubt_type {
    unsigned reach;
    const char *title, *message;
    const char *advice;
    double harmless; /* A known share below this touches nothing. */
} types[] = {
    [DOUBT_PARTIAL] = {.reach = REACH_ALL,
                       .title = "Partial",
                       .message = "the {tool} profile is incomplete",
                       .advice = "profile again"},
    [DOUBT_SKIPPED_LINES] = {.reach = REACH_ALL,
                             .title = "Skipped",
                             .message =
                                 "{lines} of the {tool} input could not be read, and may hold cost",
                             .advice = "mend or remove the skipped lines"},
    [DOUBT_LOST_SAMPLES] = {.reach = REACH_ALL,
                            .title = "Lost samples",
                            .message =
                                "{tool} lost {share} of its samples, so its figures are too low",
                            .advice = "record again with a lower rate (-F) or a larger buffer (-m)",
                            .harmless = 0.01},
    [DOUBT_BROKEN_STACKS] =
        {.reach = REACH_CALLERS,
         .title = "Broken stacks",
         .message = "{share} of {tool}'s stacks stop before their root, so its inclusive "
                    "figures are lower bounds",
         .advice = "for whole stacks, build with -fno-omit-frame-pointer or record with "
                   "--call-graph dwarf,65528"},
    [DOUBT_FAILED] = {.reach = REACH_ALL,
                      .title = "Failed run",
                      .message = "the {tool} profile is of a run that failed"},
    [DOUBT_UNSEEN_WORK] = {.reach = REACH_ALL,
                           .title = "Unseen work",
                           .message =
                               "{tool} did not see all of the work, so its figures are too low"},
    [DOUBT_COUNTED_TWICE] = {.reach = REACH_ALL,
                             .title = "Counted twice",
                             .message =
                                 "{tool} counted some work twice, so its figures are too high"},
    [DOUBT_STOPPED] =
        {.reach = REACH_ALL,
         .title = "Stopped",
         .message = "{tool} was stopped while the program ran, so it saw only a part of the run"},
};

static int by_kind(const void *left, const void *right)
{
    const struct doubt *a = left, *b = right;
    return ORDER(a->kind, b->kind);
}

static uint64_t add_counts(uint64_t a, uint64_t b)
{
    return (uint64_t)decimal_saturating_add((int64_t)a, (int64_t)b);
}

void doubts_add(struct doubts *doubts, struct doubt doubt)
{
    ARRAY_EACH (known, *doubts) {
        if (known->kind != doubt.kind)
            continue;
        known->count = add_counts(known->count, doubt.count);
        known->whole = add_counts(known->whole, doubt.whole);
        if (strcmp(doubt.text, known->text) < 0)
            known->text = doubt.text;
        return;
    }
    ARRAY_PUSH(*doubts, doubt);
    ARRAY_SORT(*doubts, by_kind);
}

const struct doubt *doubts_find(const struct doubts *doubts, enum doubt_kind kind)
{
    ARRAY_EACH (doubt, *doubts)
        if (doubt->kind == kind)
            return doubt;
    return NULL;
}

static double share_of(const struct doubt *doubt)
{
    return doubt->count && doubt->whole ? MIN((double)doubt->count / (double)doubt->whole, 1) : 0;
}

bool doubt_touches(const struct doubt *doubt, enum doubt_reach reach)
{
    const struct doubt_type *type = &types[doubt->kind];
    return (type->reach & reach) && (share_of(doubt) == 0 || share_of(doubt) >= type->harmless);
}

bool doubts_bound_inclusive(const struct doubts *doubts)
{
    return doubts_find(doubts, DOUBT_BROKEN_STACKS) != NULL;
}

const char *doubt_title(const struct doubt *doubt)
{
    return types[doubt->kind].title;
}

static void add_field(struct buffer *out, struct span field, const struct doubt *doubt,
                      const char *tool)
{
    double percent = 100 * share_of(doubt);
    if (span_is(field, "tool"))
        buffer_add_string(out, tool);
    else if (span_is(field, "lines"))
        buffer_printf(out, "%" PRIu64 " line%s", doubt->count, doubt->count == 1 ? "" : "s");
    else if (span_is(field, "share") && percent >= 1)
        buffer_printf(out, "%.0f%%", percent);
    else if (span_is(field, "share"))
        buffer_add_string(out, percent > 0 ? "under 1%" : "some");
}

const char *doubt_message(struct arena *arena, const struct doubt *doubt, const char *tool)
{
    struct buffer out = {0};
    for (struct span rest = span_of(types[doubt->kind].message); rest.size;) {
        buffer_add(&out, span_take_field(&rest, '{'));
        add_field(&out, span_take_field(&rest, '}'), doubt, tool);
    }
    if (*doubt->text)
        buffer_printf(&out, " (%s)", doubt->text);
    const char *message = arena_copy(arena, buffer_span(&out));
    buffer_free(&out);
    return message;
}

const char *doubt_advice(const struct doubt *doubt)
{
    if (doubt->kind == DOUBT_BROKEN_STACKS && strcmp(doubt->text, DOUBT_TEXT_TOO_DEEP) == 0)
        return "for whole stacks, raise the sysctl kernel.perf_event_max_stack and the --max-stack "
               "of 'perf script'";
    if (doubt->kind == DOUBT_BROKEN_STACKS && strcmp(doubt->text, DOUBT_TEXT_NO_TABLES) == 0)
        return "for whole stacks, give the build that ran with --binary, or build with -g";
    if (doubt->kind == DOUBT_BROKEN_STACKS && strcmp(doubt->text, DOUBT_TEXT_SHORT_COPY) == 0)
        return "for whole stacks, give perf --call-graph dwarf,65528; or give it -g, and build "
               "with "
               "-fno-omit-frame-pointer";
    return types[doubt->kind].advice;
}
