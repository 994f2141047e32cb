/* sites.h: the distinct addresses of a recording's stacks, each with its rule for unwinding.
 * Threads share one table, and each has a cache in front of it. */
#pragma once

#include "annotate/load/perf/recording.h"
#include "annotate/symbols/unwind/rules.h"

#include <pthread.h>

enum site_trait {
    SITE_IS_CALLER = 1,
    SITE_IN_KERNEL = 2,
    SITE_IS_UNWOUND =
        4, /* It has a rule, if any can be had. A caller's address is within its call. */
};

struct site {
    /* The key. */
    uint64_t address; /* An offset into the image's file, or as it ran where there is no file. */
    uint32_t image;   /* Or NO_ID. */
    uint32_t traits;

    const struct step_rule *rule; /* Or NULL. */
    uint32_t location;            /* For the caller to use. It starts as UNKNOWN. */
    bool is_false;                /* The binary shows that no function returns here. */
};

struct site_table {
    struct perf_recording *recording;
    pthread_mutex_t lock;
    ARRAY(struct site *) all;
    struct index index;
    struct rules rules;
    struct arena arena;
};

struct site_cache_entry {
    uint64_t address;
    uint32_t space, traits;
    struct site *site;
};

enum {
    SITE_CACHE_BITS = 16
};

struct site_cache {
    struct site_table *table;
    struct site_cache_entry entries[1 << SITE_CACHE_BITS];
};

/* Sites last as long as the table, which borrows the recording. */
void sites_open(struct site_table *table, struct perf_recording *recording);
/* Frees all but the sites themselves, whose rules are then gone. */
void sites_end_unwinding(struct site_table *table);
void sites_close(struct site_table *table);

struct site *sites_look_up(struct site_table *table, uint32_t space, uint64_t address,
                           uint32_t traits);

static inline struct site *sites_find(struct site_cache *cache, uint32_t space, uint64_t address,
                                      uint32_t traits)
{
    uint64_t hash = (address ^ (uint64_t)space << 32) * UINT64_C(0x9e3779b97f4a7c15);
    struct site_cache_entry *entry = &cache->entries[hash >> (64 - SITE_CACHE_BITS)];
    if (entry->address != address || entry->space != space || entry->traits != traits ||
        !entry->site)
        *entry = (struct site_cache_entry){address, space, traits,
                                           sites_look_up(cache->table, space, address, traits)};
    return entry->site;
}
