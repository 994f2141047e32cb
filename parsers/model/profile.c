#include "parsers/model/profile.h"

#include "parsers/model/builder.h"

struct profile *profile_new(const struct producer *producer, enum detail detail, const char *origin)
{
    struct profile *profile = memory_zeroed(1, sizeof *profile);
    profile->producer = producer;
    profile->detail = detail;
    profile->origin = build_text(profile, span_of(origin));
    build_object(profile, SPAN(""));
    build_file(profile, SPAN(""));
    build_function(profile, SPAN(""), UNKNOWN, UNKNOWN);
    build_location(profile, (struct location){0});
    build_labels(profile, (struct labels){0});
    return profile;
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    void *arrays[] = {
        profile->facts.at,        profile->events.at,       profile->objects.at,
        profile->files.at,        profile->functions.at,    profile->locations.at,
        profile->arcs.at,         profile->stacks.at,       profile->frames.at,
        profile->jumps.at,        profile->instructions.at, profile->counters.at,
        profile->shard_starts.at, profile->doubts.at,       profile->label_sets.at,
        profile->labelled.at,     profile->snapshots.at,
    };
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    struct index *indexes[] = {
        &profile->index.objects,   &profile->index.files,        &profile->index.functions,
        &profile->index.locations, &profile->index.arcs,         &profile->index.stacks,
        &profile->index.jumps,     &profile->index.instructions, &profile->index.label_sets,
        &profile->index.labelled,
    };
    for (size_t i = 0; i < COUNT_OF(indexes); i++)
        index_free(indexes[i]);
    costs_free(&profile->self);
    costs_free(&profile->arc_costs);
    costs_free(&profile->stated_inclusive);
    costs_free(&profile->stack_costs);
    costs_free(&profile->labelled_costs);
    strings_free(&profile->strings);
    arena_free(&profile->arena);
    free(profile);
}

const char *profile_partial(const struct profile *profile)
{
    const struct doubt *doubt = doubts_find(&profile->doubts, DOUBT_PARTIAL);
    return doubt ? doubt->text : NULL;
}

uint64_t profile_skipped_lines(const struct profile *profile)
{
    const struct doubt *doubt = doubts_find(&profile->doubts, DOUBT_SKIPPED_LINES);
    return doubt ? doubt->count : 0;
}

uint32_t profile_find_event(const struct profile *profile, struct span name)
{
    for (uint32_t i = 0; i < profile->events.count; i++)
        if (!profile->events.at[i].hidden && span_is(name, profile->events.at[i].name))
            return i;
    return NO_ID;
}

const char *profile_fact(const struct profile *profile, const char *key)
{
    ARRAY_EACH (fact, profile->facts)
        if (strcmp(fact->key, key) == 0)
            return fact->value;
    return NULL;
}

const char *profile_instruction(const struct profile *profile, uint32_t object, uint64_t address)
{
    struct instruction key = {.address = address, .object = object};
    uint32_t id = index_find(&profile->index.instructions,
                             KEYED(profile->instructions, INSTRUCTION_KEY_SIZE), &key);
    return id == NO_ID ? NULL : profile->instructions.at[id].text;
}

bool profile_has_cost(const struct profile *profile)
{
    ARRAY_EACH (event, profile->events)
        if (event->magnitude)
            return true;
    return !profile->events.count && profile->counters.count;
}

uint32_t profile_run_count(const struct profile *profile)
{
    uint32_t runs = 1;
    ARRAY_EACH (counter, profile->counters)
        runs = MAX(runs, counter->run);
    return runs;
}
