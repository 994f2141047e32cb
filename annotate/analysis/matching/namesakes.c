#include "annotate/analysis/matching/namesakes.h"

enum {
    NARROWINGS = 4
};

static struct namesake_key whole_stem(uint32_t stem)
{
    return (struct namesake_key){stem, NO_ID, NO_ID, NO_ID};
}

static struct namesake_key key_of(uint32_t stem, const struct identity *identity)
{
    return (struct namesake_key){stem, identity->file, identity_signature(identity),
                                 identity->line};
}

static struct namesake_key narrowed(struct namesake_key key, unsigned way)
{
    const struct namesake_key ways[NARROWINGS] = {
        {key.stem, key.file, NO_ID, NO_ID},
        {key.stem, NO_ID, key.signature, NO_ID},
        {key.stem, key.file, key.signature, NO_ID},
        {key.stem, key.file, NO_ID, key.line},
    };
    return ways[way];
}

static struct namesake_group enter(struct namesakes *namesakes, struct namesake_key key,
                                   uint32_t member)
{
    uint32_t id = index_intern(&namesakes->index, KEYED(namesakes->groups, sizeof key), &key);
    if (id == namesakes->groups.count)
        ARRAY_PUSH(namesakes->groups, (struct namesake_group){key, NO_ID, 0});
    struct namesake_group *group = &namesakes->groups.at[id];
    ARRAY_PUSH(namesakes->links, (struct namesake_link){member, group->newest});
    group->newest = namesakes->links.count - 1;
    group->count++;
    return *group;
}

void namesakes_add(struct namesakes *namesakes, uint32_t stem, const struct identity *identity)
{
    ARRAY_PUSH(namesakes->members, key_of(stem, identity));
    struct namesake_group group = enter(namesakes, whole_stem(stem), namesakes->members.count - 1);
    if (group.count <= NAMESAKES_MOST)
        return;
    /* Few stems get so far, so their narrow groups are made only now. */
    uint32_t waiting = group.count == NAMESAKES_MOST + 1 ? group.count : 1;
    for (uint32_t at = group.newest; waiting-- > 0; at = namesakes->links.at[at].next) {
        uint32_t member = namesakes->links.at[at].member;
        for (unsigned way = 0; way < NARROWINGS; way++)
            enter(namesakes, narrowed(namesakes->members.at[member], way), member);
    }
}

/* False if the group is too large. */
static bool gather(struct namesakes *namesakes, struct namesake_key key)
{
    uint32_t id = index_find(&namesakes->index, KEYED(namesakes->groups, sizeof key), &key);
    if (id == NO_ID || namesakes->groups.at[id].count > NAMESAKES_MOST)
        return id == NO_ID;
    for (uint32_t at = namesakes->groups.at[id].newest; at != NO_ID;
         at = namesakes->links.at[at].next)
        ARRAY_PUSH(namesakes->found, namesakes->links.at[at].member);
    return true;
}

struct id_list namesakes_find(struct namesakes *namesakes, uint32_t stem,
                              const struct identity *identity)
{
    namesakes->found.count = 0;
    if (!gather(namesakes, whole_stem(stem)))
        for (unsigned way = 0; way < NARROWINGS; way++)
            gather(namesakes, narrowed(key_of(stem, identity), way));
    return namesakes->found;
}

void namesakes_free(struct namesakes *namesakes)
{
    free(namesakes->members.at);
    free(namesakes->groups.at);
    free(namesakes->links.at);
    free(namesakes->found.at);
    index_free(&namesakes->index);
}
