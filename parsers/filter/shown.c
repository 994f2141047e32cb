#include "parsers/filter/shown.h"

#include "parsers/model/builder.h"

/* `outer` is what is left of the chain that it is inlined at. */
static uint32_t rebuild(struct shown *shown, uint32_t id, uint32_t outer)
{
    const struct profile *from = shown->copy.from;
    struct location location = from->locations.at[id];
    bool hidden = shown->hidden_locations[id];
    if (hidden && (outer != UNKNOWN || shown->hidden_functions[location.function]))
        return outer;
    /* The recursion of a hidden function is gone with it. */
    if (shown->hidden_functions[profile_outermost(from, id)->function])
        location.flags &= (uint16_t)~LOCATION_REENTERED;
    location.function = mapping_function(&shown->copy, location.function);
    location.file = hidden ? UNKNOWN : mapping_file(&shown->copy, location.file);
    location.line = hidden ? 0 : location.line;
    location.inlined_at = outer;
    location.address = shown->drops_addresses ? 0 : location.address;
    /* So that its jumps are carried over. */
    return shown->copy.locations[id] = build_location(shown->copy.to, location);
}

uint32_t shown_location(struct shown *shown, uint32_t location)
{
    const struct profile *from = shown->copy.from;
    if (!shown->ids) {
        shown->ids = memory_zeroed(from->locations.count, sizeof *shown->ids);
        shown->ids[UNKNOWN] = UNKNOWN + 1;
    }
    for (uint32_t at = location; !shown->ids[at]; at = from->locations.at[at].inlined_at)
        ARRAY_PUSH(shown->chain, at);
    while (shown->chain.count) {
        uint32_t at = shown->chain.at[--shown->chain.count];
        shown->ids[at] = 1 + rebuild(shown, at, shown->ids[from->locations.at[at].inlined_at] - 1);
    }
    return shown->ids[location] - 1;
}

uint32_t shown_call(struct shown *shown, uint32_t location)
{
    uint32_t id = shown_location(shown, location);
    struct location call = shown->copy.to->locations.at[id];
    return build_location(shown->copy.to,
                          (struct location){.function = call.function,
                                            .file = call.file,
                                            .line = call.line,
                                            .inlined_at = call.inlined_at,
                                            .flags = call.flags & LOCATION_REENTERED});
}

void shown_free(struct shown *shown)
{
    free(shown->ids);
    free(shown->chain.at);
}
