/* pool.h: the places of all the repeats of one side, as one profile without costs. A line need
 * not have a sample in every run. */
#pragma once

#include "parsers/model/study.h"

struct pooled_run {
    const struct profile *profile;
    uint32_t *locations; /* By the run's ids, for those with cost; NULL where they are the same. */
};

struct pool {
    const struct profile *all; /* The shown profile itself, if it was not repeated. */
    ARRAY(struct pooled_run) runs;
    uint32_t *files, *functions; /* By the shown profile's ids; NULL where they are the same. */
    struct profile *owned;
    struct arena arena;
};

/* Borrows the study's profiles until pool_free. */
struct pool pool_of(const struct study *study, const struct profile *shown);
void pool_free(struct pool *pool);

/* For one of the repeats. */
const struct pooled_run *pool_run(const struct pool *pool, const struct profile *profile);

static inline uint32_t pool_id(const uint32_t *ids, uint32_t id)
{
    return ids ? ids[id] : id;
}
