#include "parsers/model/merge.h"

#include "parsers/base/buffer.h"
#include "parsers/model/builder.h"
#include "parsers/model/events.h"
#include "parsers/model/mapping.h"
#include "parsers/model/merge_counters.h"

/* Each array maps the ids of `part` to those of `sum`. */
struct merge {
    struct profile *sum;
    const struct profile *part;
    uint32_t events[LIMIT_EVENTS];
    uint32_t *stacks;
    struct mapping ids;
    bool outdone[LIMIT_EVENTS]; /* By event of `part`: a peak that is not the larger. */
    int64_t row[LIMIT_EVENTS];
    struct diag *diag;
    struct arena arena;
};

static uint32_t find_like(const struct profile *profile, const struct event *event)
{
    for (uint32_t i = 0; i < profile->events.count; i++) {
        const struct event *other = &profile->events.at[i];
        if (other->hidden == event->hidden && strcmp(other->name, event->name) == 0 &&
            strcmp(other->unit, event->unit) == 0)
            return i;
    }
    return NO_ID;
}

static bool has_all_events(const struct profile *profile, const struct profile *other)
{
    ARRAY_EACH (event, other->events)
        if (find_like(profile, event) == NO_ID)
            return false;
    return true;
}

static const char *event_names(struct merge *merge, const struct profile *profile)
{
    AUTO(buffer) names = {0};
    ARRAY_EACH (event, profile->events) {
        if (event->hidden)
            continue;
        buffer_printf(&names, "%s%s", names.size ? " " : "", event->name);
        if (!strstr(event->name, event->unit))
            buffer_printf(&names, "[%s]", event->unit);
    }
    return arena_copy(&merge->arena, buffer_span(&names));
}

/* Two peaks were reached at different moments, so the larger stays, with its snapshots. */
static void keep_larger_peak(struct merge *merge, uint32_t id)
{
    struct profile *sum = merge->sum;
    const struct event *event = &merge->part->events.at[id];
    build_fact(sum, 0, SPAN(FACT_PEAK), SPAN("the largest of several inputs or processes"));
    merge->outdone[id] = event->total <= sum->events.at[merge->events[id]].total;
    if (merge->outdone[id])
        return;
    build_erase_event(sum, merge->events[id]);
    sum->snapshots.count = 0;
    ARRAY_EACH (snapshot, merge->part->snapshots)
        ARRAY_PUSH(sum->snapshots, *snapshot);
    const char *unit = profile_fact(merge->part, FACT_SNAPSHOT_TIME);
    ARRAY_EACH (fact, sum->facts)
        if (unit && strcmp(fact->key, FACT_SNAPSHOT_TIME) == 0)
            fact->value = build_text(sum, span_of(unit));
}

static bool match_events(struct merge *merge)
{
    for (uint32_t i = 0; i < merge->part->events.count; i++) {
        const struct event *event = &merge->part->events.at[i];
        merge->events[i] = find_like(merge->sum, event);
        struct event *joined = &merge->sum->events.at[merge->events[i]];
        if (event_type_of(span_of(event->name))->role == ROLE_HEAP_PEAK)
            keep_larger_peak(merge, i);
        /* The longer period understates the number of samples, which is the safe side. */
        joined->period = MAX(joined->period, event->period);
        if (!build_scale(merge->sum, merge->events[i], event->scale))
            return false;
    }
    return true;
}

/* Puts a row of `part` into `merge->row`, in the order and scale of `sum`. */
static bool convert_row(struct merge *merge, const struct costs *table, uint32_t id)
{
    const int64_t *costs = costs_read(table, id);
    for (uint32_t i = 0; i < table->width; i++) {
        struct decimal cost = {merge->outdone[i] ? 0 : costs[i], merge->part->events.at[i].scale};
        if (!build_count(merge->sum, merge->events[i], cost, &merge->row[merge->events[i]]))
            return false;
    }
    return true;
}

/* All of them, and in order: a record without cost still has a row. */
static void map_records(struct merge *merge)
{
    const struct profile *part = merge->part;
    for (uint32_t i = 0; i < part->objects.count; i++) {
        const struct object *object = &part->objects.at[i];
        uint32_t id = mapping_object(&merge->ids, i);
        if (*object->build_id && strcmp(merge->sum->objects.at[id].build_id, object->build_id) != 0)
            diag_warning(merge->diag, part->origin, 0,
                         "it ran another build of %s than an earlier input, and the two are added "
                         "up; to compare them, use 'linelight diff'",
                         object->path);
    }
    for (uint32_t i = 0; i < part->files.count; i++)
        mapping_file(&merge->ids, i);
    for (uint32_t i = 0; i < part->functions.count; i++)
        mapping_function(&merge->ids, i);
    for (uint32_t i = 0; i < part->locations.count; i++)
        mapping_location(&merge->ids, i);
    merge->stacks = arena_alloc(&merge->arena, part->stacks.count, sizeof(uint32_t));
}

static bool state_inclusive(struct profile *profile, uint32_t location, const int64_t *costs)
{
    return build_stated_inclusive(profile, profile_outermost(profile, location)->function, costs);
}

/* Where only one side knows its callers, the other's self cost is still inclusive cost. */
static bool level_sum(struct merge *merge)
{
    struct profile *sum = merge->sum;
    if (merge->part->stacks.count && !sum->stacks.count)
        build_flat_stacks(sum);
    if (!merge->part->stated_inclusive.rows || sum->stated_inclusive.rows)
        return true;
    for (uint32_t i = 0; i < sum->self.rows; i++)
        if (!state_inclusive(sum, i, costs_read(&sum->self, i)))
            return false;
    return true;
}

static bool add_self_costs(struct merge *merge)
{
    const struct profile *part = merge->part;
    bool as_stacks = merge->sum->stacks.count && !part->stacks.count;
    for (uint32_t i = 0; i < part->self.rows; i++) {
        if (!costs_any(costs_read(&part->self, i), part->self.width))
            continue;
        if (!convert_row(merge, &part->self, i) ||
            !(as_stacks ? build_stack(merge->sum, &merge->ids.locations[i], 1, merge->row)
                        : build_self(merge->sum, merge->ids.locations[i], merge->row)))
            return false;
    }
    return true;
}

static bool add_calls(struct merge *merge)
{
    const struct profile *part = merge->part;
    for (uint32_t i = 0; i < part->arcs.count; i++) {
        struct arc arc = part->arcs.at[i];
        arc.site = merge->ids.locations[arc.site];
        arc.callee = merge->ids.functions[arc.callee];
        if (!convert_row(merge, &part->arc_costs, i) ||
            !build_arc(merge->sum, arc, part->arc_costs.rows ? merge->row : NULL))
            return false;
    }
    return true;
}

static bool add_stated_costs(struct merge *merge)
{
    const struct profile *part = merge->part;
    for (uint32_t i = 0; i < part->stated_inclusive.rows; i++)
        if (!convert_row(merge, &part->stated_inclusive, i) ||
            !build_stated_inclusive(merge->sum, merge->ids.functions[i], merge->row))
            return false;
    if (part->stated_inclusive.rows || !merge->sum->stated_inclusive.rows)
        return true;
    for (uint32_t i = 0; i < part->self.rows; i++)
        if (!convert_row(merge, &part->self, i) ||
            !state_inclusive(merge->sum, merge->ids.locations[i], merge->row))
            return false;
    return true;
}

static bool add_stacks(struct merge *merge)
{
    const struct profile *part = merge->part;
    AUTO_FREE struct id_list frames = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < part->stacks.count; i++) {
        struct stack stack = part->stacks.at[i];
        frames.count = 0;
        for (uint32_t depth = 0; depth < stack.depth; depth++)
            ARRAY_PUSH(frames, merge->ids.locations[part->frames.at[stack.first + depth]]);
        merge->stacks[i] = build_stack_id(merge->sum, frames.at, frames.count);
        ok = convert_row(merge, &part->stack_costs, i) &&
             build_stack_only(merge->sum, frames.at, frames.count, merge->row);
    }
    return ok;
}

/* What the labels leave of each stack goes under set 0, as only one side may have had any. */
static bool label_the_rest(struct profile *sum)
{
    AUTO(costs) rest = {.width = sum->events.count};
    const struct costs *whole = sum->stacks.count ? &sum->stack_costs : &sum->self;
    for (uint32_t i = 0; i < whole->rows; i++)
        memcpy(costs_write(&rest, i), costs_read(whole, i), rest.width * sizeof *rest.at);
    for (uint32_t i = 0; i < sum->labelled.count; i++)
        for (uint32_t event = 0; event < rest.width; event++)
            costs_write(&rest, sum->labelled.at[i].stack)[event] -=
                costs_read(&sum->labelled_costs, i)[event];
    bool ok = true;
    for (uint32_t i = 0; ok && i < rest.rows; i++)
        ok = !costs_any(costs_read(&rest, i), rest.width) ||
             build_labelled(sum, (struct labelled){.stack = i}, costs_read(&rest, i));
    return ok;
}

/* What a labelled row of the part names, in the sum. */
static uint32_t labelled_stack(struct merge *merge, uint32_t stack)
{
    if (merge->part->stacks.count)
        return merge->stacks[stack];
    uint32_t location = merge->ids.locations[stack];
    return merge->sum->stacks.count ? build_stack_id(merge->sum, &location, 1) : location;
}

static bool add_labels(struct merge *merge)
{
    const struct profile *part = merge->part;
    for (uint32_t i = 0; i < part->labelled.count; i++) {
        struct labelled own = part->labelled.at[i];
        struct labelled mapped = {labelled_stack(merge, own.stack),
                                  build_labels(merge->sum, part->label_sets.at[own.labels])};
        if (!convert_row(merge, &part->labelled_costs, i) ||
            !build_labelled(merge->sum, mapped, merge->row))
            return false;
    }
    return !merge->sum->labelled.count || label_the_rest(merge->sum);
}

static bool add_code(struct merge *merge)
{
    ARRAY_EACH (instruction, merge->part->instructions)
        build_instruction(merge->sum, merge->ids.objects[instruction->object], instruction->address,
                          span_of(instruction->text));
    ARRAY_EACH (original, merge->part->jumps) {
        struct jump jump = *original;
        jump.site = merge->ids.locations[jump.site];
        if (!build_jump(merge->sum, jump))
            return false;
    }
    return true;
}

static void add_marks(struct merge *merge)
{
    struct profile *sum = merge->sum;
    const struct profile *part = merge->part;
    sum->detail = MIN(sum->detail, part->detail);
    if (part->recorded_at && (!sum->recorded_at || part->recorded_at < sum->recorded_at))
        sum->recorded_at = part->recorded_at;
    ARRAY_EACH (doubt, part->doubts)
        build_doubt(sum, *doubt);
    if (memcmp(&sum->labelling.window, &part->labelling.window, sizeof(struct time_window)) != 0)
        sum->labelling.window = (struct time_window){0};
    sum->time_step = MAX(sum->time_step, part->time_step);
    sum->saved = sum->saved && part->saved;
    sum->inclusive_is_estimated = sum->inclusive_is_estimated || part->inclusive_is_estimated;
}

static bool events_agree(struct merge *merge)
{
    const struct profile *sum = merge->sum, *part = merge->part;
    if (has_all_events(sum, part) && has_all_events(part, sum))
        return true;
    return diag_error(merge->diag, part->origin, 0,
                      "its events (%s) differ from those of %s (%s), so the two cannot be added "
                      "up; give them one at a time, or compare them with 'linelight diff'",
                      event_names(merge, part), sum->origin, event_names(merge, sum));
}

bool merge_profiles(struct profile *sum, const struct profile *part, struct diag *diag)
{
    struct merge merge = {
        .sum = sum, .part = part, .ids = mapping_between(sum, part), .diag = diag};
    bool ok = events_agree(&merge);
    if (ok) {
        map_records(&merge);
        add_marks(&merge);
        ok = (match_events(&merge) && level_sum(&merge) && add_self_costs(&merge) &&
              add_calls(&merge) && add_stated_costs(&merge) && add_stacks(&merge) &&
              add_labels(&merge) && add_code(&merge) && merge_counters(sum, part, diag)) ||
             diag_error(diag, part->origin, 0, "added to %s, " OVERFLOW_CAUSE, sum->origin);
        sum->merged = true;
    }
    mapping_free(&merge.ids);
    arena_free(&merge.arena);
    return ok;
}
