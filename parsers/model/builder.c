#include "parsers/model/builder.h"

_Static_assert(sizeof(struct location) == 32,
               "a location is hashed whole: it must have no padding");

const char *build_text(struct profile *profile, struct span text)
{
    /* Text ends at a NUL everywhere else, so two texts that differ only after one are equal. */
    if (text.size)
        text.size = strnlen(text.at, text.size);
    return strings_intern(&profile->strings, text);
}

#define COST_TABLES(profile)                                                                       \
    {                                                                                              \
        &(profile)->self, &(profile)->arc_costs, &(profile)->stated_inclusive,                     \
            &(profile)->stack_costs, &(profile)->labelled_costs                                    \
    }

uint32_t build_event(struct profile *profile, struct span name, enum event_kind kind)
{
    if (profile->events.count == LIMIT_EVENTS)
        return NO_ID;
    struct event event = {
        .name = build_text(profile, name), .unit = "", .kind = kind, .sample_counter = NO_ID};
    ARRAY_PUSH(profile->events, event);
    struct costs *tables[] = COST_TABLES(profile);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        costs_widen(tables[i], profile->events.count);
    return profile->events.count - 1;
}

uint32_t build_event_sum(struct profile *profile, struct span name, struct id_list parts)
{
    uint32_t place = parts.at[0], moved = profile->events.count - place;
    struct event sum = profile->events.at[place];
    sum.total = 0;
    sum.magnitude = 0;
    ARRAY_EACH (part, parts) {
        sum.magnitude += profile->events.at[*part].magnitude;
        if (sum.magnitude > INT64_MAX)
            return NO_ID;
        sum.total += profile->events.at[*part].total;
    }
    if (build_event(profile, name, sum.kind) == NO_ID)
        return NO_ID;
    struct costs *tables[] = COST_TABLES(profile);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (uint32_t id = 0; id < tables[i]->rows; id++) {
            int64_t *row = costs_write(tables[i], id), cost = 0;
            ARRAY_EACH (part, parts)
                cost = decimal_saturating_add(cost, row[*part]);
            memmove(row + place + 1, row + place, moved * sizeof *row);
            row[place] = cost;
        }
    }
    sum.name = build_text(profile, name);
    memmove(profile->events.at + place + 1, profile->events.at + place, moved * sizeof sum);
    profile->events.at[place] = sum;
    ARRAY_EACH (event, profile->events)
        event->sample_counter += event->sample_counter != NO_ID && event->sample_counter >= place;
    return place;
}

bool build_scale(struct profile *profile, uint32_t event_id, int scale)
{
    struct event *event = &profile->events.at[event_id];
    if (scale <= event->scale)
        return true;
    int64_t factor, magnitude;
    if (!decimal_units_at((struct decimal){1, event->scale}, scale, &factor) ||
        __builtin_mul_overflow(event->magnitude, factor, &magnitude))
        return false;
    event->magnitude = (uint64_t)magnitude;
    event->total *= factor;
    event->scale = scale;
    struct costs *tables[] = COST_TABLES(profile);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (uint32_t row = 0; row < tables[i]->rows; row++) {
            int64_t *count = &costs_write(tables[i], row)[event_id];
            if (__builtin_mul_overflow(*count, factor, count))
                return false;
        }
    }
    return true;
}

void build_erase_event(struct profile *profile, uint32_t event)
{
    profile->events.at[event].total = 0;
    profile->events.at[event].magnitude = 0;
    struct costs *tables[] = COST_TABLES(profile);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (uint32_t row = 0; row < tables[i]->rows; row++)
            costs_write(tables[i], row)[event] = 0;
}

bool build_count(struct profile *profile, uint32_t event, struct decimal number, int64_t *count)
{
    return build_scale(profile, event, number.scale) &&
           decimal_units_at(number, profile->events.at[event].scale, count);
}

uint32_t build_object(struct profile *profile, struct span path)
{
    struct object object = {.path = build_text(profile, path), .build_id = ""};
    uint32_t id =
        index_intern(&profile->index.objects, KEYED(profile->objects, sizeof object.path), &object);
    if (id == profile->objects.count)
        ARRAY_PUSH(profile->objects, object);
    return id;
}

uint32_t build_file(struct profile *profile, struct span path)
{
    struct source_file file = {.path = build_text(profile, path), .found_as = "", .problem = ""};
    uint32_t id =
        index_intern(&profile->index.files, KEYED(profile->files, sizeof file.path), &file);
    if (id == profile->files.count)
        ARRAY_PUSH(profile->files, file);
    return id;
}

void build_source_text(struct profile *profile, uint32_t file, struct span text)
{
    profile->files.at[file].state = SOURCE_FOUND;
    profile->files.at[file].text = (struct span){arena_copy(&profile->arena, text), text.size};
}

uint32_t build_function_from(struct profile *profile, struct function function)
{
    uint32_t id =
        index_intern(&profile->index.functions,
                     KEYED(profile->functions, offsetof(struct function, line)), &function);
    if (id == profile->functions.count)
        ARRAY_PUSH(profile->functions, function);
    uint32_t *line = &profile->functions.at[id].line;
    if (function.line && (!*line || function.line < *line))
        *line = function.line;
    profile->functions.at[id].build = MAX(profile->functions.at[id].build, function.build);
    return id;
}

uint32_t build_function(struct profile *profile, struct span name, uint32_t file, uint32_t object)
{
    struct function function = {.name = build_text(profile, name), .file = file, .object = object};
    return build_function_from(profile, function);
}

uint32_t build_location(struct profile *profile, struct location location)
{
    uint32_t id = index_intern(&profile->index.locations,
                               KEYED(profile->locations, sizeof location), &location);
    if (id == profile->locations.count)
        ARRAY_PUSH(profile->locations, location);
    return id;
}

uint32_t build_blank_location(struct profile *profile)
{
    ARRAY_PUSH(profile->locations, (struct location){0});
    return profile->locations.count - 1;
}

static bool add_row(struct costs *table, uint32_t id, const int64_t *costs)
{
    int64_t *row = costs_write(table, id);
    for (uint32_t i = 0; i < table->width; i++)
        if (__builtin_add_overflow(row[i], costs[i], &row[i]))
            return false;
    return true;
}

bool build_self(struct profile *profile, uint32_t location, const int64_t *costs)
{
    int64_t *row = costs_write(&profile->self, location);
    struct event *events = profile->events.at;
    for (uint32_t i = 0, count = profile->events.count; i < count; i++) {
        int64_t cost = costs[i];
        if (!cost)
            continue;
        events[i].magnitude += decimal_magnitude(cost);
        if (events[i].magnitude > INT64_MAX)
            return false;
        events[i].total += cost;
        row[i] += cost;
    }
    return true;
}

bool build_arc(struct profile *profile, struct arc arc, const int64_t *costs)
{
    profile->call_count += decimal_magnitude(arc.count);
    if (profile->call_count > INT64_MAX)
        return false;
    uint32_t id = index_intern(&profile->index.arcs, KEYED(profile->arcs, ARC_KEY_SIZE), &arc);
    if (id == profile->arcs.count)
        ARRAY_PUSH(profile->arcs, arc);
    else
        profile->arcs.at[id].count += arc.count;
    return !costs || add_row(&profile->arc_costs, id, costs);
}

bool build_stated_inclusive(struct profile *profile, uint32_t function, const int64_t *costs)
{
    return add_row(&profile->stated_inclusive, function, costs);
}

uint32_t build_stack_id(struct profile *profile, const uint32_t *frames, uint32_t depth)
{
    static const uint32_t nowhere = UNKNOWN;
    frames = depth ? frames : &nowhere;
    depth = MAX(depth, 1U);
    size_t bytes = depth * sizeof *frames;
    uint32_t hash = index_hash(frames, bytes);
    struct index_search search = index_search(&profile->index.stacks, hash);
    for (uint32_t id; index_next(&search, &id);) {
        struct stack stack = profile->stacks.at[id];
        if (stack.depth == depth && memcmp(profile->frames.at + stack.first, frames, bytes) == 0)
            return id;
    }
    index_add(&profile->index.stacks, hash, profile->stacks.count);
    ARRAY_PUSH(profile->stacks, (struct stack){profile->frames.count, depth});
    for (uint32_t i = 0; i < depth; i++)
        ARRAY_PUSH(profile->frames, frames[i]);
    return profile->stacks.count - 1;
}

bool build_stack_only(struct profile *profile, const uint32_t *frames, uint32_t depth,
                      const int64_t *costs)
{
    return add_row(&profile->stack_costs, build_stack_id(profile, frames, depth), costs);
}

bool build_stack(struct profile *profile, const uint32_t *frames, uint32_t depth,
                 const int64_t *costs)
{
    return build_self(profile, depth ? frames[0] : UNKNOWN, costs) &&
           build_stack_only(profile, frames, depth, costs);
}

/* Nothing overflows, as each stack is new. */
void build_flat_stacks(struct profile *profile)
{
    for (uint32_t location = 0; location < profile->self.rows; location++) {
        const int64_t *costs = costs_read(&profile->self, location);
        if (costs_any(costs, profile->events.count))
            build_stack_only(profile, &location, 1, costs);
    }
    index_free(&profile->index.labelled);
    profile->index.labelled = (struct index){0};
    for (uint32_t id = 0; id < profile->labelled.count; id++) {
        struct labelled *row = &profile->labelled.at[id];
        row->stack = build_stack_id(profile, (uint32_t[]){row->stack}, 1);
        struct keyed_records earlier = {profile->labelled.at, id, sizeof *row, sizeof *row};
        index_intern(&profile->index.labelled, earlier, row);
    }
}

uint32_t build_labels(struct profile *profile, struct labels labels)
{
    labels.thread = build_text(profile, span_of(labels.thread));
    labels.others = build_text(profile, span_of(labels.others));
    uint32_t id = index_intern(&profile->index.label_sets,
                               KEYED(profile->label_sets, sizeof labels), &labels);
    if (id == profile->label_sets.count)
        ARRAY_PUSH(profile->label_sets, labels);
    return id;
}

bool build_labelled(struct profile *profile, struct labelled part, const int64_t *costs)
{
    uint32_t id =
        index_intern(&profile->index.labelled, KEYED(profile->labelled, sizeof part), &part);
    if (id == profile->labelled.count)
        ARRAY_PUSH(profile->labelled, part);
    return add_row(&profile->labelled_costs, id, costs);
}

void build_doubt(struct profile *profile, struct doubt doubt)
{
    doubt.text = build_text(profile, span_of(doubt.text));
    doubts_add(&profile->doubts, doubt);
}

void build_partial(struct profile *profile, const char *evidence)
{
    if (!profile_partial(profile))
        build_doubt(profile, (struct doubt){.kind = DOUBT_PARTIAL, .text = evidence});
}

bool build_jump(struct profile *profile, struct jump jump)
{
    uint32_t id = index_intern(&profile->index.jumps,
                               KEYED(profile->jumps, offsetof(struct jump, executed)), &jump);
    if (id == profile->jumps.count) {
        ARRAY_PUSH(profile->jumps, jump);
        return true;
    }
    struct jump *sum = &profile->jumps.at[id];
    return !__builtin_add_overflow(sum->executed, jump.executed, &sum->executed) &&
           !__builtin_add_overflow(sum->taken, jump.taken, &sum->taken);
}

void build_instruction(struct profile *profile, uint32_t object, uint64_t address, struct span text)
{
    struct instruction instruction = {address, object, build_text(profile, text)};
    uint32_t id = index_intern(&profile->index.instructions,
                               KEYED(profile->instructions, INSTRUCTION_KEY_SIZE), &instruction);
    if (id == profile->instructions.count)
        ARRAY_PUSH(profile->instructions, instruction);
}

struct counter *build_counter(struct profile *profile, uint32_t run, struct span name,
                              struct span unit)
{
    struct counter counter = {
        .run = run,
        .name = build_text(profile, name),
        .unit = build_text(profile, unit),
        .running_percent = 100,
    };
    ARRAY_PUSH(profile->counters, counter);
    return &profile->counters.at[profile->counters.count - 1];
}

void build_fact(struct profile *profile, uint32_t run, struct span key, struct span value)
{
    if (!value.size)
        return;
    struct fact fact = {build_text(profile, key), build_text(profile, value), run};
    /* Only the latest are compared, so that a file of many runs still reads in linear time. */
    enum {
        REMEMBERED = 256
    };
    uint32_t count = profile->facts.count;
    for (uint32_t i = count > REMEMBERED ? count - REMEMBERED : 0; i < count; i++) {
        const struct fact *known = &profile->facts.at[i];
        if (known->key == fact.key && known->value == fact.value && known->run == run)
            return;
    }
    ARRAY_PUSH(profile->facts, fact);
}
