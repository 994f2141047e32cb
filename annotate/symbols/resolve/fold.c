#include "annotate/symbols/resolve/fold.h"

/* In place, as no new id is above the old one. `inlined_at` still has old ids afterwards. */
static void join_locations(struct profile *profile, const bool *makes_calls, uint32_t *new_ids)
{
    AUTO(index) index = {0};
    uint32_t count = profile->locations.count;
    struct costs *self = &profile->self;
    costs_extend(self, count);
    profile->locations.count = 0;
    for (uint32_t id = 0; id < count; id++) {
        struct location location = profile->locations.at[id];
        if (!makes_calls[id]) {
            location.address = 0;
            location.address_kind = ADDRESS_NONE;
        }
        uint32_t known = profile->locations.count;
        new_ids[id] = ARRAY_INTERN(profile->locations, &index, sizeof location, location);
        int64_t *sums = costs_write(self, new_ids[id]);
        const int64_t *costs = costs_read(self, id);
        for (uint32_t event = 0; event < self->width; event++)
            sums[event] = costs[event] + (new_ids[id] < known ? sums[event] : 0);
    }
    self->rows = self->capacity = profile->locations.count;
    self->at = memory_resize(self->at, self->rows, self->width * sizeof *self->at);
}

/* Each record must be distinct. */
static void index_anew(struct index *index, struct keyed_records records)
{
    index_free(index);
    const char *record = records.at;
    for (uint32_t id = 0; id < records.count; id++, record += records.record_size)
        index_add(index, index_hash(record, records.key_size), id);
}

void fold_addresses(struct profile *profile)
{
    if (profile->stacks.count || profile->labelled.count || profile->jumps.count)
        return;
    AUTO_FREE bool *makes_calls = memory_zeroed(profile->locations.count, sizeof *makes_calls);
    AUTO_FREE uint32_t *new_ids = memory_zeroed(profile->locations.count, sizeof *new_ids);
    ARRAY_EACH (arc, profile->arcs)
        makes_calls[arc->site] = true;
    index_free(&profile->index.locations);
    join_locations(profile, makes_calls, new_ids);
    ARRAY_EACH (location, profile->locations)
        location->inlined_at = new_ids[location->inlined_at];
    ARRAY_EACH (arc, profile->arcs)
        arc->site = new_ids[arc->site];
    index_anew(&profile->index.locations, KEYED(profile->locations, sizeof(struct location)));
    index_anew(&profile->index.arcs, KEYED(profile->arcs, ARC_KEY_SIZE));
}
