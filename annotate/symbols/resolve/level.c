#include "annotate/symbols/resolve/level.h"

#include "annotate/symbols/resolve/prune.h"
#include "parsers/base/path.h"

/* What one side knows. Objects go by their base names, as the two may be built in other folders. */
struct knowledge {
    bool has_chains;
    struct strings without_chains;
};

static bool takes_chains(const struct profile *profile)
{
    return profile_has(profile, TRAIT_EVERY_INSTRUCTION);
}

static struct span object_name(const struct profile *profile, uint32_t object)
{
    return span_of(path_basename(profile->objects.at[object].path));
}

static void survey(const struct profile *profile, struct knowledge *knowledge)
{
    bool *chained = memory_zeroed(profile->objects.count, sizeof *chained);
    ARRAY_EACH (location, profile->locations)
        chained[profile->functions.at[location->function].object] |=
            location->inlined_at != UNKNOWN;
    for (uint32_t object = 1; object < profile->objects.count; object++) {
        knowledge->has_chains |= chained[object];
        if (!chained[object])
            strings_id(&knowledge->without_chains, object_name(profile, object));
    }
    free(chained);
}

static void flatten(struct profile *profile, const struct knowledge *other)
{
    bool *flat = memory_zeroed(profile->objects.count, sizeof *flat);
    for (uint32_t object = 0; object < profile->objects.count; object++)
        flat[object] = !other->has_chains ||
                       strings_find(&other->without_chains, object_name(profile, object)) != NO_ID;
    bool changed = false;
    for (uint32_t id = 0; id < profile->locations.count; id++) {
        struct location *location = &profile->locations.at[id];
        if (location->inlined_at == UNKNOWN ||
            !flat[profile->functions.at[location->function].object])
            continue;
        location->function = profile_outermost(profile, id)->function;
        location->inlined_at = UNKNOWN;
        changed = true;
    }
    if (changed)
        prune_profile(profile);
    free(flat);
}

void level_inline_chains(struct study *one, struct study *other)
{
    struct study *studies[SIDES] = {one, other};
    struct knowledge known[SIDES] = {0};
    if (!study_profile_with(one, TRAIT_EVERY_INSTRUCTION) ||
        !study_profile_with(other, TRAIT_EVERY_INSTRUCTION))
        return;
    for (enum side side = 0; side < SIDES; side++)
        ARRAY_EACH (run, studies[side]->runs)
            ARRAY_EACH (profile, run->profiles)
                if (takes_chains(*profile))
                    survey(*profile, &known[side]);
    for (enum side side = 0; side < SIDES; side++) {
        ARRAY_EACH (run, studies[side]->runs)
            ARRAY_EACH (profile, run->profiles)
                if (takes_chains(*profile))
                    flatten(*profile, &known[!side]);
        strings_free(&known[!side].without_chains);
    }
}
