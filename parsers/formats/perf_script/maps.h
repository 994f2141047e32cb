/* maps.h: which file each process has mapped where, followed through perf's records of
 * mmap, fork and exec. All zeroes knows of nothing. */
#pragma once

#include "parsers/model/profile.h"

struct perf_maps {
    ARRAY(struct perf_mapping) mappings;
    struct strings paths;
    ARRAY(struct perf_mapped_file) files; /* By id in `paths`. */
    ARRAY(struct perf_thread) threads;
    struct index thread_index;
};

/* Takes a line from its "PERF_RECORD_" on. False if it is of a kind that matters here and does
 * not parse. */
bool perf_maps_record(struct perf_maps *maps, struct span record);

/* The id of the thread's process, or 0. */
uint32_t perf_maps_process(const struct perf_maps *maps, uint32_t thread);

/* Stands for all that the thread has mapped now. Equal views give equal answers. */
uint32_t perf_maps_view(const struct perf_maps *maps, uint32_t thread);

struct perf_address {
    uint64_t address;
    enum address_kind kind;
    struct span object; /* May be empty. */
};

/* Turns ADDRESS_RUN_TIME or ADDRESS_EITHER into ADDRESS_FILE_OFFSET, where the mappings leave no
 * doubt. An object that this supplies lasts as long as `maps`. */
void perf_maps_resolve(const struct perf_maps *maps, uint32_t view, struct perf_address *address);

void perf_maps_give_build_ids(const struct perf_maps *maps, struct profile *profile);
void perf_maps_free(struct perf_maps *maps);
