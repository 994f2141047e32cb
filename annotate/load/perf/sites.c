#include "annotate/load/perf/sites.h"

void sites_open(struct site_table *table, struct perf_recording *recording)
{
    *table = (struct site_table){.recording = recording, .rules = {.machine = recording->machine}};
    pthread_mutex_init(&table->lock, NULL);
}

void sites_end_unwinding(struct site_table *table)
{
    free(table->all.at);
    index_free(&table->index);
    rules_free(&table->rules);
    table->all.at = NULL;
    table->rules = (struct rules){0};
}

void sites_close(struct site_table *table)
{
    sites_end_unwinding(table);
    pthread_mutex_destroy(&table->lock);
    arena_free(&table->arena);
}

static struct site place(const struct perf_tasks *tasks, uint32_t space, uint64_t address,
                         uint32_t traits)
{
    const struct perf_mapping *mapping = tasks_mapping(tasks, space, address);
    struct site site = {address, traits & SITE_IN_KERNEL ? tasks->kernel_image : NO_ID,
                        .traits = traits};
    if (!mapping)
        return site;
    site.image = mapping->image;
    if (tasks_is_in_file(&tasks->images.at[site.image]))
        site.address = address - mapping->start + mapping->offset;
    return site;
}

static void find_rule(struct site_table *table, struct site *site)
{
    bool is_caller = site->traits & SITE_IS_CALLER;
    site->is_false = is_caller && site->image == NO_ID;
    if (site->image == NO_ID)
        return;
    struct binary *binary = perf_recording_binary(table->recording, site->image);
    uint64_t linked;
    if (table->recording->outline.tasks.images.at[site->image].kind == IMAGE_GENERATED)
        site->rule = rules_for_generated_code(&table->rules);
    else if (binary && binary_address_of_offset(binary, site->address, &linked))
        site->rule = rules_at(&table->rules, binary, linked, is_caller);
    site->is_false = is_caller && binary && !site->rule;
}

static struct site *intern(struct site_table *table, const struct site *key, uint32_t hash)
{
    struct index_search search = index_search(&table->index, hash);
    for (uint32_t id; index_next(&search, &id);)
        if (memcmp(table->all.at[id], key, offsetof(struct site, rule)) == 0)
            return table->all.at[id];
    struct site *site = arena_alloc(&table->arena, 1, sizeof *site);
    *site = *key;
    if (site->traits & SITE_IS_UNWOUND)
        find_rule(table, site);
    index_add(&table->index, hash, table->all.count);
    ARRAY_PUSH(table->all, site);
    return site;
}

struct site *sites_look_up(struct site_table *table, uint32_t space, uint64_t address,
                           uint32_t traits)
{
    struct site key = place(&table->recording->outline.tasks, space, address, traits);
    uint32_t hash = index_hash(&key, offsetof(struct site, rule));
    pthread_mutex_lock(&table->lock);
    struct site *site = intern(table, &key, hash);
    pthread_mutex_unlock(&table->lock);
    return site;
}
