#include "annotate/analysis/diff/pool.h"

#include "parsers/model/mapping.h"

typedef uint32_t carrier(struct mapping *mapping, uint32_t id);

static uint32_t *carry_all(struct pool *pool, struct mapping *mapping, carrier *carry,
                           uint32_t count)
{
    uint32_t *ids = arena_alloc(&pool->arena, count, sizeof *ids);
    for (uint32_t id = 0; id < count; id++)
        ids[id] = carry(mapping, id);
    return ids;
}

static void add_shown(struct pool *pool, const struct profile *shown)
{
    AUTO(mapping) mapping = mapping_between(pool->owned, shown);
    carry_all(pool, &mapping, mapping_object, shown->objects.count);
    pool->files = carry_all(pool, &mapping, mapping_file, shown->files.count);
    pool->functions = carry_all(pool, &mapping, mapping_function, shown->functions.count);
    ARRAY_PUSH(pool->runs, (struct pooled_run){shown, carry_all(pool, &mapping, mapping_location,
                                                                shown->locations.count)});
}

static void add_other(struct pool *pool, const struct profile *profile)
{
    AUTO(mapping) mapping = mapping_between(pool->owned, profile);
    uint32_t *ids = arena_alloc(&pool->arena, profile->self.rows, sizeof *ids);
    for (uint32_t id = 0; id < profile->self.rows; id++)
        if (costs_any(costs_read(&profile->self, id), profile->events.count))
            ids[id] = mapping_location(&mapping, id);
    ARRAY_PUSH(pool->runs, (struct pooled_run){profile, ids});
}

struct pool pool_of(const struct study *study, const struct profile *shown)
{
    struct pool pool = {.all = shown};
    AUTO_FREE struct study_repeats repeats = study_repeats(study, shown);
    if (repeats.count == 1) {
        ARRAY_PUSH(pool.runs, (struct pooled_run){shown, NULL});
        return pool;
    }
    pool.all = pool.owned = profile_new(shown->producer, shown->detail, shown->origin);
    add_shown(&pool, shown);
    ARRAY_EACH (repeat, repeats)
        if (repeat->profile != shown)
            add_other(&pool, repeat->profile);
    return pool;
}

void pool_free(struct pool *pool)
{
    profile_free(pool->owned);
    free(pool->runs.at);
    arena_free(&pool->arena);
}

const struct pooled_run *pool_run(const struct pool *pool, const struct profile *profile)
{
    const struct pooled_run *run = pool->runs.at;
    while (run->profile != profile)
        run++;
    return run;
}
