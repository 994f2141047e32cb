#include "parsers/filter/hide.h"

#include "parsers/filter/copy.h"
#include "parsers/filter/splice.h"

static bool frames_of(void *context, const uint32_t *stack, uint32_t depth, struct id_list *frames)
{
    struct shown *shown = context;
    for (uint32_t i = 0; i < depth; i++) {
        uint32_t frame = stack[i];
        if (shown_location(shown, frame) == UNKNOWN)
            continue;
        bool becomes_leaf = i && !frames->count;
        uint32_t left = becomes_leaf ? shown_call(shown, frame) : shown_location(shown, frame);
        ARRAY_PUSH(*frames, left);
    }
    return true;
}

static struct profile *hide(const struct profile *profile, struct shown shown, bool *estimated)
{
    shown.copy = copy_begin(profile);
    *estimated = false;
    bool ok = copy_has_stacks(profile) ? copy_stacks(&shown.copy, NULL, frames_of, &shown)
                                       : splice_arcs(&shown, estimated);
    shown_free(&shown);
    return copy_end(&shown.copy, ok);
}

struct profile *filter_hide(const struct profile *profile, const bool *functions,
                            const bool *locations, bool *estimated)
{
    struct shown shown = {.hidden_functions = functions, .hidden_locations = locations};
    return hide(profile, shown, estimated);
}

struct profile *filter_hide_by_line(const struct profile *profile, const bool *functions,
                                    const bool *locations, bool *estimated)
{
    struct profile without_code = *profile;
    without_code.instructions.count = without_code.jumps.count = 0;
    struct shown shown = {
        .hidden_functions = functions, .hidden_locations = locations, .drops_addresses = true};
    return hide(&without_code, shown, estimated);
}

uint32_t filter_hide_leaf(const struct profile *profile, const bool *functions,
                          const bool *locations, struct stack stack)
{
    bool stays_without_line = false;
    for (uint32_t i = 0; i < stack.depth && !stays_without_line; i++) {
        for (uint32_t id = profile->frames.at[stack.first + i]; id != UNKNOWN;
             id = profile->locations.at[id].inlined_at) {
            if (!locations[id])
                return id;
            stays_without_line |= !functions[profile->locations.at[id].function];
        }
    }
    return UNKNOWN;
}
