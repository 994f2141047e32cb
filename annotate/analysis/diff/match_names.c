/* Which file and which function of one profile is which of the other. A file is known by its path,
 * then by the end of that, and if it was renamed by the lines or the functions that it alone holds.
 */
#include "annotate/analysis/diff/match_names.h"

#include "annotate/analysis/matching/identity.h"
#include "annotate/analysis/matching/pairing.h"
#include "annotate/source/linemap/likeness.h"
#include "parsers/base/path.h"

/* The clones of one function count as the first of them. */
struct clones {
    const struct function *first;
    struct identity is;
};

/* One side's part in the two pairings. `comparison->pool_ids` leads from the profile's ids to
 * these members, until they are paired. */
struct members {
    struct strings paths; /* Normalised, so that the spellings of one file count once. */
    ARRAY(const struct source_file *) files;
    ARRAY(struct clones) functions;
};

struct matcher {
    struct comparison *comparison;
    struct members sides[SIDES];
    struct buffer key;
};

static void list_files(struct matcher *matcher, enum side side)
{
    struct comparison *comparison = matcher->comparison;
    struct members *own = &matcher->sides[side];
    const struct profile *profile = comparison->pools[side].all;
    uint32_t *ids = arena_alloc(&comparison->arena, profile->files.count, sizeof *ids);
    for (uint32_t id = 0; id < profile->files.count; id++) {
        const struct source_file *file = &profile->files.at[id];
        ids[id] = strings_id(&own->paths, span_of(path_normalise(&comparison->arena, file->path)));
        if (ids[id] == own->files.count)
            ARRAY_PUSH(own->files, file);
    }
    comparison->pool_ids[side].file = ids;
}

static void list_functions(struct matcher *matcher, enum side side)
{
    struct comparison *comparison = matcher->comparison;
    struct members *own = &matcher->sides[side];
    const struct profile *profile = comparison->pools[side].all;
    uint32_t *ids = arena_alloc(&comparison->arena, profile->functions.count, sizeof *ids);
    AUTO_FREE uint8_t *uses = identity_uses(profile);
    AUTO(strings) keys = {0};
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        ids[id] = NO_ID;
        if (uses[id] & USE_INLINED && !(uses[id] & USE_REAL))
            continue;
        struct identity is = identity_of(&comparison->arena, profile, id);
        is.file = comparison->pool_ids[side].file[is.file];
        matcher->key.size = 0;
        buffer_printf(&matcher->key, "%u %u %s", is.file, is.object, is.plain_name);
        ids[id] = strings_id(&keys, buffer_span(&matcher->key));
        if (ids[id] == own->functions.count)
            ARRAY_PUSH(own->functions, (struct clones){&profile->functions.at[id], is});
    }
    comparison->pool_ids[side].function = ids;
}

static void offer_lines(struct matcher *matcher, struct pairing *pairing, enum side side)
{
    for (uint32_t id = 0; id < matcher->sides[side].files.count; id++) {
        struct span text = matcher->sides[side].files.at[id]->text, line;
        while (pairing_is_single(pairing, side, id) && text.size && span_take_line(&text, &line))
            if (likeness_has_word(line)) {
                likeness_key(line, &matcher->key);
                pairing_offer_key(pairing, side, id, buffer_span(&matcher->key));
            }
    }
}

static struct pairing pair_files(struct matcher *matcher)
{
    const struct members *sides = matcher->sides;
    struct pairing pairing = pairing_new(sides[SIDE_OLD].files.count, sides[SIDE_NEW].files.count);
    for (enum side side = 0; side < SIDES; side++)
        for (uint32_t id = 0; id < sides[side].files.count; id++)
            pairing_offer_key(&pairing, side, id, sides[side].paths.texts.at[id]);
    pairing_settle(&pairing, NULL, NULL);
    for (enum side side = 0; side < SIDES; side++)
        for (uint32_t id = 0; id < sides[side].files.count; id++)
            pairing_offer_path(&pairing, side, id, sides[side].paths.texts.at[id].at, 0);
    pairing_settle(&pairing, NULL, NULL);
    for (enum side side = 0; side < SIDES; side++)
        offer_lines(matcher, &pairing, side);
    pairing_settle_by_content(&pairing);
    for (enum side side = 0; side < SIDES; side++)
        ARRAY_EACH (function, sides[side].functions)
            pairing_offer_key(&pairing, side, function->is.file, span_of(function->is.plain_name));
    pairing_settle_by_content(&pairing);
    return pairing;
}

static struct pairing pair_functions(struct matcher *matcher)
{
    const struct members *sides = matcher->sides;
    struct pairing pairing =
        pairing_new(sides[SIDE_OLD].functions.count, sides[SIDE_NEW].functions.count);
    pairing_join(&pairing, (uint32_t[]){UNKNOWN, UNKNOWN});
    for (unsigned round = 0; round < IDENTITY_ROUNDS; round++) {
        for (enum side side = 0; side < SIDES; side++)
            for (uint32_t id = 0; id < sides[side].functions.count; id++)
                if (pairing_is_single(&pairing, side, id))
                    pairing_offer_key(
                        &pairing, side, id,
                        identity_key(&sides[side].functions.at[id].is, round, &matcher->key));
        pairing_settle(&pairing, NULL, NULL);
    }
    return pairing;
}

static void renumber(uint32_t *ids, uint32_t count, const uint32_t *numbers)
{
    for (uint32_t id = 0; id < count; id++)
        ids[id] = ids[id] == NO_ID ? NO_ID : numbers[ids[id]];
}

/* The new side's members keep their numbers. An old one takes its partner's, or else the next. */
static void match_files(struct matcher *matcher)
{
    struct comparison *comparison = matcher->comparison;
    const struct members *before = &matcher->sides[SIDE_OLD];
    AUTO(pairing) pairing = pair_files(matcher);
    uint32_t *numbers = pairing.partners[SIDE_OLD].at;
    ARRAY_EACH (file, matcher->sides[SIDE_NEW].files)
        ARRAY_PUSH(comparison->files, (struct compared_file){.source[SIDE_NEW] = *file});
    for (uint32_t id = 0; id < before->files.count; id++) {
        if (numbers[id] == NO_ID) {
            numbers[id] = comparison->files.count;
            ARRAY_PUSH(comparison->files, (struct compared_file){0});
        }
        comparison->files.at[numbers[id]].source[SIDE_OLD] = before->files.at[id];
    }
    renumber(comparison->pool_ids[SIDE_OLD].file, comparison->pools[SIDE_OLD].all->files.count,
             numbers);
    ARRAY_EACH (function, before->functions)
        function->is.file = numbers[function->is.file];
}

static void match_functions(struct matcher *matcher)
{
    struct comparison *comparison = matcher->comparison;
    AUTO(pairing) pairing = pair_functions(matcher);
    uint32_t *numbers = pairing.partners[SIDE_OLD].at;
    ARRAY_EACH (after, matcher->sides[SIDE_NEW].functions)
        ARRAY_PUSH(comparison->functions,
                   (struct compared_function){.function[SIDE_NEW] = after->first,
                                              .name = after->is.plain_name,
                                              .file = after->is.file});
    for (uint32_t id = 0; id < pairing.partners[SIDE_OLD].count; id++) {
        const struct clones *before = &matcher->sides[SIDE_OLD].functions.at[id];
        if (numbers[id] == NO_ID) {
            numbers[id] = comparison->functions.count;
            ARRAY_PUSH(comparison->functions,
                       (struct compared_function){.name = before->is.plain_name});
        }
        struct compared_function *both = &comparison->functions.at[numbers[id]];
        both->function[SIDE_OLD] = before->first;
        both->file = both->file == UNKNOWN ? before->is.file : both->file;
    }
    renumber(comparison->pool_ids[SIDE_OLD].function,
             comparison->pools[SIDE_OLD].all->functions.count, numbers);
}

void match_names(struct comparison *comparison)
{
    struct matcher matcher = {.comparison = comparison};
    for (enum side side = 0; side < SIDES; side++) {
        list_files(&matcher, side);
        list_functions(&matcher, side);
    }
    match_files(&matcher);
    match_functions(&matcher);
    for (enum side side = 0; side < SIDES; side++) {
        strings_free(&matcher.sides[side].paths);
        free(matcher.sides[side].files.at);
        free(matcher.sides[side].functions.at);
    }
    buffer_free(&matcher.key);
}
