#include "annotate/analysis/diff/match_own_files.h"

#include "annotate/analysis/matching/pairing.h"

struct own_side {
    const struct source_file *files;
    uint32_t count;
    struct strings names;
    struct id_list by_name; /* The first file of each. */
    bool *compared;         /* By file: the comparison has it. */
};

static uint32_t own_id(const struct own_side *own, const struct source_file *source)
{
    if (!source || source->state != SOURCE_FOUND)
        return NO_ID;
    uint32_t name = strings_find(&own->names, span_of(source->found_as));
    return name == NO_ID ? NO_ID : own->by_name.at[name];
}

static struct own_side list_side(const struct comparison *comparison, enum side side)
{
    const struct study *study = comparison->metric->side[side].study;
    struct own_side own = {.files = study->own_files.at, .count = study->own_files.count};
    own.compared = memory_zeroed(own.count, sizeof *own.compared);
    for (uint32_t id = 0; id < own.count; id++)
        if (strings_id(&own.names, span_of(own.files[id].found_as)) == own.by_name.count)
            ARRAY_PUSH(own.by_name, id);
    ARRAY_EACH (file, comparison->files) {
        uint32_t id = own_id(&own, file->source[side]);
        if (id != NO_ID)
            own.compared[id] = true;
    }
    return own;
}

static struct pairing pair_up(const struct own_side sides[SIDES])
{
    struct pairing pairing = pairing_new(sides[SIDE_OLD].count, sides[SIDE_NEW].count);
    for (enum side side = 0; side < SIDES; side++)
        for (uint32_t id = 0; id < sides[side].count; id++)
            pairing_offer_key(&pairing, side, id, span_of(sides[side].files[id].path));
    pairing_settle(&pairing, NULL, NULL);
    for (enum side side = 0; side < SIDES; side++)
        for (uint32_t id = 0; id < sides[side].count; id++)
            pairing_offer_path(&pairing, side, id, sides[side].files[id].path, 0);
    pairing_settle(&pairing, NULL, NULL);
    return pairing;
}

static void complete(struct comparison *comparison, struct compared_file *file, enum side side,
                     struct own_side sides[SIDES], const struct pairing *pairing)
{
    const struct source_file *named = file->source[side], *other = file->source[!side];
    uint32_t id = own_id(&sides[!side], other);
    if (id == NO_ID || (named && named->state != SOURCE_NOT_SOUGHT))
        return;
    uint32_t partner = pairing->partners[!side].at[id];
    file->came_or_went = partner == NO_ID && !named;
    if (partner == NO_ID || sides[side].compared[partner])
        return;
    struct source_file *source = arena_alloc(&comparison->arena, 1, sizeof *source);
    *source = sides[side].files[partner];
    source->path = (named ? named : other)->path;
    file->source[side] = source;
    sides[side].compared[partner] = true;
}

void match_own_files(struct comparison *comparison)
{
    for (enum side side = 0; side < SIDES; side++)
        if (!comparison->metric->side[side].study->own_files.count)
            return;
    struct own_side sides[] = {list_side(comparison, SIDE_OLD), list_side(comparison, SIDE_NEW)};
    AUTO(pairing) pairing = pair_up(sides);
    ARRAY_EACH (file, comparison->files)
        for (enum side side = 0; side < SIDES; side++)
            complete(comparison, file, side, sides, &pairing);
    for (uint32_t id = 0; id < sides[SIDE_NEW].count; id++) {
        uint32_t partner = pairing.partners[SIDE_NEW].at[id];
        if (partner == NO_ID || sides[SIDE_NEW].compared[id] || sides[SIDE_OLD].compared[partner])
            continue;
        struct compared_file file = {
            .source = {&sides[SIDE_OLD].files[partner], &sides[SIDE_NEW].files[id]}};
        if (!span_equal(file.source[SIDE_OLD]->text, file.source[SIDE_NEW]->text))
            ARRAY_PUSH(comparison->files, file);
    }
    for (enum side side = 0; side < SIDES; side++) {
        strings_free(&sides[side].names);
        free(sides[side].by_name.at);
        free(sides[side].compared);
    }
}
