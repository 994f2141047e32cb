#include "annotate/analysis/query/thread_costs.h"

#include "annotate/analysis/tally/part.h"
#include "annotate/load/library_code.h"
#include "parsers/model/labels.h"

static int costliest_first(const void *left, const void *right)
{
    const struct thread_cost *a = left, *b = right;
    if (a->count != b->count)
        return ORDER(b->count, a->count);
    return a->thread.tid != b->thread.tid ? ORDER(a->thread.tid, b->thread.tid)
                                          : ORDER(a->id, b->id);
}

struct thread_costs thread_costs_of(const struct tally *tally, const struct measure *measure)
{
    const struct part *part = tally_part_of(tally, measure->column);
    const struct profile *profile = part->profile;
    struct thread_costs costs = {tally, measure, part, .threads = threads_of(profile)};
    struct thread_cost *all = arena_alloc(&costs.arena, costs.threads.all.count, sizeof *all);
    for (uint32_t id = 0; id < costs.threads.all.count; id++)
        all[id] = (struct thread_cost){
            costs.threads.all.at[id], id,
            arena_alloc(&costs.arena, tally->columns.count, sizeof(int64_t)), .first = UINT64_MAX};
    for (uint32_t row = 0; row < profile->labelled.count; row++) {
        uint32_t labels = profile->labelled.at[row].labels;
        struct thread_cost *thread = &all[costs.threads.of_labels[labels]];
        tally_add_counts(thread->costs + part->first_column,
                         costs_read(&profile->labelled_costs, row), profile->events.count);
        thread->first = MIN(thread->first, profile->label_sets.at[labels].time);
        thread->last = MAX(thread->last, profile->label_sets.at[labels].time);
    }
    for (uint32_t id = 0; id < costs.threads.all.count; id++) {
        all[id].count = measure_count(measure, all[id].costs);
        if (costs_any(all[id].costs, tally->columns.count))
            ARRAY_PUSH(costs.ranked, all[id]);
    }
    ARRAY_SORT(costs.ranked, costliest_first);
    return costs;
}

void thread_costs_free(struct thread_costs *costs)
{
    threads_free(&costs->threads);
    free(costs->ranked.at);
    arena_free(&costs->arena);
}

int64_t thread_costs_count(const struct thread_costs *costs, uint32_t row)
{
    return measure_count_in_part(costs->measure, costs->part,
                                 costs_read(&costs->part->profile->labelled_costs, row));
}

/* By location. The caller frees the array. */
static bool *own_locations(const struct profile *profile)
{
    AUTO(library_code) library = library_code_of(profile);
    bool *own = memory_zeroed(profile->locations.count, sizeof *own);
    for (uint32_t id = 1; id < profile->locations.count; id++)
        own[id] = !library.locations[id];
    return own;
}

static struct thread_place place_of(const struct thread_costs *costs, const bool *own,
                                    const struct labelled *row)
{
    const struct part *part = costs->part;
    const struct location *locations = part->profile->locations.at;
    uint32_t depth;
    const uint32_t *frames = labels_frames(part->profile, row, &depth);
    for (uint32_t i = 0; i < depth; i++)
        for (uint32_t id = frames[i]; id != UNKNOWN; id = locations[id].inlined_at)
            if (own[id])
                return (struct thread_place){part->functions[locations[id].function],
                                             .line = part_line(costs->tally, part, id)};
    return (struct thread_place){.function = part_real_function(part, *frames)};
}

struct spent {
    uint32_t thread, function, line; /* The key. */
    int64_t count;
};

struct thread_place *thread_costs_hottest(const struct thread_costs *costs, const bool *counted)
{
    const struct profile *profile = costs->part->profile;
    AUTO_FREE bool *own = own_locations(profile);
    AUTO_FREE ARRAY(struct spent) spent = {0};
    AUTO(index) index = {0};
    for (uint32_t id = 0; id < profile->labelled.count; id++) {
        const struct labelled *row = &profile->labelled.at[id];
        if (counted && !counted[row->labels])
            continue;
        struct thread_place place = place_of(costs, own, row);
        struct spent key = {costs->threads.of_labels[row->labels], place.function, place.line, 0};
        uint32_t entry = ARRAY_INTERN(spent, &index, 3 * sizeof(uint32_t), key);
        spent.at[entry].count =
            decimal_saturating_add(spent.at[entry].count, thread_costs_count(costs, id));
    }
    struct thread_place *hottest = memory_zeroed(costs->threads.all.count, sizeof *hottest);
    ARRAY_EACH (each, spent)
        if (each->count > hottest[each->thread].count)
            hottest[each->thread] = (struct thread_place){each->function, each->line, each->count};
    return hottest;
}

/* A function counts for a thread if this much of the thread's cost lies under it. */
static const double TELLING_SHARE = 0.2;

struct visit {
    uint32_t thread, function; /* The key. */
    uint32_t last_row;
    double count;
};

bool thread_costs_have_team(const struct thread_costs *costs)
{
    const struct profile *profile = costs->part->profile;
    AUTO_FREE bool *own = own_locations(profile);
    AUTO_FREE double *totals = memory_zeroed(costs->threads.all.count, sizeof *totals);
    AUTO_FREE ARRAY(struct visit) visits = {0};
    AUTO(index) index = {0};
    for (uint32_t row = 0; row < profile->labelled.count; row++) {
        uint32_t depth, thread = costs->threads.of_labels[profile->labelled.at[row].labels];
        const uint32_t *frames = labels_frames(profile, &profile->labelled.at[row], &depth);
        double count = (double)thread_costs_count(costs, row);
        totals[thread] += count;
        for (uint32_t i = 0; thread && i < depth; i++) {
            for (uint32_t id = frames[i]; id != UNKNOWN;
                 id = profile->locations.at[id].inlined_at) {
                if (!own[id])
                    continue;
                struct visit key = {thread, profile->locations.at[id].function, NO_ID, 0};
                uint32_t entry =
                    ARRAY_INTERN(visits, &index, offsetof(struct visit, last_row), key);
                visits.at[entry].count += visits.at[entry].last_row == row ? 0 : count;
                visits.at[entry].last_row = row;
            }
        }
    }
    AUTO_FREE uint32_t *runners = memory_zeroed(profile->functions.count, sizeof *runners);
    ARRAY_EACH (visit, visits)
        if (visit->count > TELLING_SHARE * totals[visit->thread] && runners[visit->function]++)
            return true;
    return false;
}
