/* Which file and which function of one profile is which of the other. Each round offers a weaker
 * key than the last, and pairs what is still single and has a key that is unique on both sides. */
#include "annotate/analysis/diff/match_names.h"

#include "annotate/source/linemap/likeness.h"
#include "annotate/symbols/names/demangle.h"
#include "annotate/symbols/names/spelling.h"
#include "parsers/base/path.h"

enum {
    LONGEST_PATH_SUFFIX = 8,
};

/* The spellings of one file, or the clones of one function. */
struct group {
    uint32_t first;   /* A member's id in the profile. */
    const char *name; /* A normalised path, or a name without its clone suffix. */
    uint32_t partner; /* A group of the other side, or NO_ID. */
    uint32_t merged;  /* Its index in the comparison. */
};

struct groups {
    struct group *at;
    uint32_t count, capacity;
};

struct matcher {
    struct comparison *comparison;
    struct groups files[SIDES], functions[SIDES];
    struct buffer key;
    struct arena arena;
};

/* The one group on each side that has a key. */
struct holders {
    uint32_t group[SIDES];
    bool several;
};

struct keyring {
    struct strings keys;
    ARRAY(struct holders) holders;
};

static void keyring_add(struct keyring *ring, struct span key, enum side side, uint32_t group)
{
    uint32_t id = strings_id(&ring->keys, key);
    if (id == ring->holders.count || !ring->holders.at)
        ARRAY_PUSH(ring->holders, (struct holders){.group = {NO_ID, NO_ID}});
    struct holders *holders = &ring->holders.at[id];
    holders->several |= holders->group[side] != NO_ID && holders->group[side] != group;
    holders->group[side] = group;
}

static bool is_pair(const struct holders *holders)
{
    return !holders->several && holders->group[SIDE_OLD] != NO_ID &&
           holders->group[SIDE_NEW] != NO_ID;
}

static void keyring_free(struct keyring *ring)
{
    strings_free(&ring->keys);
    free(ring->holders.at);
}

static void pair_groups(struct groups *groups, const uint32_t pair[SIDES])
{
    for (enum side side = 0; side < SIDES; side++)
        groups[side].at[pair[side]].partner = pair[!side];
}

/* Writes the group's key for the round to `matcher->key`. */
typedef void key_maker(struct matcher *matcher, enum side side, const struct group *group,
                       unsigned round);

static void pair_by_key(struct matcher *matcher, struct groups groups[SIDES], key_maker *make_key,
                        unsigned round)
{
    struct keyring ring = {0};
    for (enum side side = 0; side < SIDES; side++)
        for (uint32_t id = 0; id < groups[side].count; id++) {
            if (groups[side].at[id].partner != NO_ID)
                continue;
            matcher->key.size = 0;
            make_key(matcher, side, &groups[side].at[id], round);
            keyring_add(&ring, buffer_span(&matcher->key), side, id);
        }
    ARRAY_EACH (holders, ring.holders)
        if (is_pair(holders))
            pair_groups(groups, holders->group);
    keyring_free(&ring);
}

static uint32_t join_group(struct groups *groups, struct strings *keys, struct span key,
                           uint32_t member, const char *name)
{
    uint32_t id = strings_id(keys, key);
    if (id == groups->count)
        ARRAY_PUSH(*groups, (struct group){member, name, NO_ID, NO_ID});
    return id;
}

static void group_files(struct matcher *matcher, enum side side)
{
    struct comparison *comparison = matcher->comparison;
    const struct profile *profile = comparison_profile(comparison, side);
    uint32_t *ids = arena_alloc(&comparison->arena, profile->files.count, sizeof *ids);
    struct strings keys = {0};
    for (uint32_t id = 0; id < profile->files.count; id++) {
        const char *path = id ? path_normalise(&matcher->arena, profile->files.at[id].path) : "";
        ids[id] = join_group(&matcher->files[side], &keys, span_of(path), id, path);
    }
    comparison->ids[side].file = ids;
    strings_free(&keys);
}

static const char *object_name(const struct profile *profile, const struct function *function)
{
    return path_basename(profile->objects.at[function->object].path);
}

static void group_functions(struct matcher *matcher, enum side side)
{
    struct comparison *comparison = matcher->comparison;
    const struct profile *profile = comparison_profile(comparison, side);
    uint32_t *ids = arena_alloc(&comparison->arena, profile->functions.count, sizeof *ids);
    bool *inlined = arena_alloc(&matcher->arena, profile->functions.count, sizeof *inlined);
    ARRAY_EACH (location, profile->locations)
        inlined[location->function] |= location->inlined_at != UNKNOWN;
    ARRAY_EACH (location, profile->locations)
        inlined[location->function] &= location->inlined_at != UNKNOWN;

    struct strings keys = {0};
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.at[id];
        const char *name = name_without_clone(&comparison->arena,
                                              name_readable(&comparison->arena, function->name));
        matcher->key.size = 0;
        buffer_printf(&matcher->key, "%u %u %s", comparison->ids[side].file[function->file],
                      function->object, name);
        ids[id] = inlined[id] ? NO_ID
                              : join_group(&matcher->functions[side], &keys,
                                           buffer_span(&matcher->key), id, name);
    }
    comparison->ids[side].function = ids;
    strings_free(&keys);
}

/* The last `round` components of the path, or all of it for 0. */
static void path_key(struct matcher *matcher, enum side side, const struct group *group,
                     unsigned round)
{
    (void)side;
    struct span rest = span_of(group->name);
    size_t start = 0;
    for (unsigned taken = 0; taken < round; taken++) {
        size_t slash = span_find_last(rest, '/');
        start = slash == SPAN_NOT_FOUND ? 0 : slash + 1;
        rest.size = start ? slash : 0;
    }
    buffer_add_string(&matcher->key, group->name + start);
}

static void offer_lines(struct matcher *matcher, struct keyring *ring, enum side side)
{
    const struct profile *profile = comparison_profile(matcher->comparison, side);
    for (uint32_t id = 0; id < matcher->files[side].count; id++) {
        const struct group *file = &matcher->files[side].at[id];
        struct span text = profile->files.at[file->first].text, line;
        while (file->partner == NO_ID && text.size && span_take_line(&text, &line))
            if (likeness_has_word(line)) {
                likeness_key(line, &matcher->key);
                keyring_add(ring, buffer_span(&matcher->key), side, id);
            }
    }
}

static void offer_functions(struct matcher *matcher, struct keyring *ring, enum side side)
{
    const struct comparison *comparison = matcher->comparison;
    ARRAY_EACH (group, matcher->functions[side]) {
        uint32_t own = comparison_profile(comparison, side)->functions.at[group->first].file;
        uint32_t file = comparison->ids[side].file[own];
        if (matcher->files[side].at[file].partner == NO_ID)
            keyring_add(ring, span_of(group->name), side, file);
    }
}

struct vote {
    uint32_t group[SIDES]; /* The key. */
    uint32_t count;
};

static int by_votes(const void *a, const void *b)
{
    const struct vote *left = a, *right = b;
    int order = ORDER(right->count, left->count);
    order = order ? order : ORDER(left->group[0], right->group[0]);
    return order ? order : ORDER(left->group[1], right->group[1]);
}

/* A renamed file is known by what it alone holds: two files pair if they share at least half of
 * what the smaller one has. */
static void pair_by_content(struct matcher *matcher,
                            void (*offer)(struct matcher *, struct keyring *, enum side))
{
    struct keyring ring = {0};
    uint32_t *held[SIDES];
    for (enum side side = 0; side < SIDES; side++) {
        offer(matcher, &ring, side);
        held[side] = arena_alloc(&matcher->arena, matcher->files[side].count, sizeof *held[side]);
    }
    ARRAY(struct vote) votes = {0};
    struct index index = {0};
    ARRAY_EACH (holders, ring.holders) {
        for (enum side side = 0; side < SIDES; side++)
            if (!holders->several && holders->group[side] != NO_ID)
                held[side][holders->group[side]]++;
        if (!is_pair(holders))
            continue;
        uint32_t id = index_intern(&index, KEYED(votes, sizeof holders->group), holders->group);
        if (id == votes.count || !votes.at)
            ARRAY_PUSH(votes, (struct vote){{holders->group[0], holders->group[1]}, 0});
        votes.at[id].count++;
    }
    ARRAY_SORT(votes, by_votes);
    ARRAY_EACH (vote, votes)
        if (2 * vote->count >= MIN(held[0][vote->group[0]], held[1][vote->group[1]]) &&
            matcher->files[0].at[vote->group[0]].partner == NO_ID &&
            matcher->files[1].at[vote->group[1]].partner == NO_ID)
            pair_groups(matcher->files, vote->group);
    free(votes.at);
    index_free(&index);
    keyring_free(&ring);
}

/* Numbers the pairs and the single groups, the new side's first, and translates `ids` to that. */
static uint32_t merge_groups(struct groups groups[SIDES], uint32_t *const ids[SIDES],
                             const uint32_t id_counts[SIDES])
{
    uint32_t count = 0;
    ARRAY_EACH (group, groups[SIDE_NEW])
        group->merged = count++;
    ARRAY_EACH (group, groups[SIDE_OLD])
        group->merged = group->partner == NO_ID ? count++ : group->partner;
    for (enum side side = 0; side < SIDES; side++)
        for (uint32_t id = 0; id < id_counts[side]; id++)
            if (ids[side][id] != NO_ID)
                ids[side][id] = groups[side].at[ids[side][id]].merged;
    return count;
}

static void match_files(struct matcher *matcher)
{
    struct comparison *comparison = matcher->comparison;
    pair_by_key(matcher, matcher->files, path_key, 0);
    for (unsigned components = LONGEST_PATH_SUFFIX; components > 0; components--)
        pair_by_key(matcher, matcher->files, path_key, components);
    pair_by_content(matcher, offer_lines);
    pair_by_content(matcher, offer_functions);

    uint32_t *ids[] = {comparison->ids[0].file, comparison->ids[1].file};
    uint32_t counts[] = {comparison_profile(comparison, 0)->files.count,
                         comparison_profile(comparison, 1)->files.count};
    for (uint32_t left = merge_groups(matcher->files, ids, counts); left > 0; left--)
        ARRAY_PUSH(comparison->files, (struct compared_file){0});
    for (enum side side = 0; side < SIDES; side++)
        ARRAY_EACH (group, matcher->files[side])
            comparison->files.at[group->merged].source[side] =
                &comparison_profile(comparison, side)->files.at[group->first];
}

static const struct {
    bool file, object, parameters;
} function_rounds[] = {
    {.file = true, .object = true, .parameters = true},
    {.file = true, .parameters = true},
    {.object = true, .parameters = true},
    {.parameters = true},
    {.file = true},
};

static void function_key(struct matcher *matcher, enum side side, const struct group *group,
                         unsigned round)
{
    const struct profile *profile = comparison_profile(matcher->comparison, side);
    const struct function *function = &profile->functions.at[group->first];
    buffer_printf(
        &matcher->key, "%u %s/%s",
        function_rounds[round].file ? matcher->comparison->ids[side].file[function->file] : 0,
        function_rounds[round].object ? object_name(profile, function) : "",
        function_rounds[round].parameters ? group->name : name_stem(&matcher->arena, group->name));
}

static void match_functions(struct matcher *matcher)
{
    struct comparison *comparison = matcher->comparison;
    pair_groups(matcher->functions, (uint32_t[]){UNKNOWN, UNKNOWN});
    for (unsigned round = 0; round < COUNT_OF(function_rounds); round++)
        pair_by_key(matcher, matcher->functions, function_key, round);

    uint32_t *ids[] = {comparison->ids[0].function, comparison->ids[1].function};
    uint32_t counts[] = {comparison_profile(comparison, 0)->functions.count,
                         comparison_profile(comparison, 1)->functions.count};
    for (uint32_t left = merge_groups(matcher->functions, ids, counts); left > 0; left--)
        ARRAY_PUSH(comparison->functions, (struct compared_function){0});
    for (enum side side = 0; side < SIDES; side++)
        ARRAY_EACH (group, matcher->functions[side]) {
            struct compared_function *merged = &comparison->functions.at[group->merged];
            merged->function[side] =
                &comparison_profile(comparison, side)->functions.at[group->first];
            merged->name = group->name;
            if (merged->function[side]->file != UNKNOWN)
                merged->file = comparison->ids[side].file[merged->function[side]->file];
        }
}

void match_names(struct comparison *comparison)
{
    struct matcher matcher = {.comparison = comparison};
    for (enum side side = 0; side < SIDES; side++) {
        group_files(&matcher, side);
        group_functions(&matcher, side);
    }
    match_files(&matcher);
    match_functions(&matcher);
    for (enum side side = 0; side < SIDES; side++) {
        free(matcher.files[side].at);
        free(matcher.functions[side].at);
    }
    buffer_free(&matcher.key);
    arena_free(&matcher.arena);
}
