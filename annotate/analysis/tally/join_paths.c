/* Objects and files: both are known by paths, which each tool and build spells in its own way. */
#include "annotate/analysis/tally/join_paths.h"

#include "annotate/analysis/matching/pairing.h"
#include "parsers/base/path.h"

#include <assert.h>

/* A path of one part, or a joined row. */
struct spelling {
    const char *path;  /* Normalised. */
    const char *given; /* As the profile has it. */
    uint32_t id;       /* In the profile. */
    const struct source_file *source;
    const struct part *claimed_by; /* The last to have it. */
};

ARRAY_TYPE(spelling_list, struct spelling);

struct spellings {
    struct spelling_list all;
    struct index index; /* By path, and by where the text was found. */
};

static void free_spellings(struct spellings *spellings)
{
    free(spellings->all.at);
    index_free(&spellings->index);
}

static bool has_text(const struct spelling *spelling)
{
    return spelling->source && spelling->source->state == SOURCE_FOUND;
}

/* Empty unless its text came from a file. */
static const char *found_as(const struct spelling *spelling)
{
    return has_text(spelling) ? spelling->source->found_as : "";
}

static uint32_t hash_of(const char *text)
{
    return index_hash(text, strlen(text));
}

static bool are_certainly_same(const struct spelling *a, const struct spelling *b)
{
    bool same_path = strcmp(a->path, b->path) == 0;
    if (!has_text(a) || !has_text(b))
        return same_path;
    bool same_find = *found_as(a) && strcmp(found_as(a), found_as(b)) == 0 &&
                     strcmp(path_basename(a->path), path_basename(b->path)) == 0;
    return (same_path || same_find) && span_equal(a->source->text, b->source->text);
}

/* The newest entry that is certainly the same, or NO_ID. */
static uint32_t find_same(const struct spellings *among, const struct spelling *wanted)
{
    const char *keys[] = {wanted->path, found_as(wanted)};
    uint32_t found = NO_ID, id;
    for (size_t i = 0; i < (*keys[1] ? 2 : 1); i++)
        for (struct index_search search = index_search(&among->index, hash_of(keys[i]));
             index_next(&search, &id);)
            if ((found == NO_ID || id > found) && are_certainly_same(&among->all.at[id], wanted))
                found = id;
    return found;
}

/* Adds what the spelling knows to an entry, or for NO_ID to a new one. Returns the entry. */
static uint32_t claim(struct spellings *among, uint32_t id, const struct spelling *spelling)
{
    bool is_new = id == NO_ID;
    if (is_new) {
        id = among->all.count;
        ARRAY_PUSH(among->all, *spelling);
        index_add(&among->index, hash_of(spelling->path), id);
    }
    assert(among->all.at);
    struct spelling *entry = &among->all.at[id];
    entry->claimed_by = spelling->claimed_by;
    if (has_text(spelling) && (is_new || !has_text(entry))) {
        entry->source = spelling->source;
        if (*found_as(entry))
            index_add(&among->index, hash_of(found_as(entry)), id);
    }
    return id;
}

/* False if the search for sources has shown them to be two files. */
static bool may_be_same(const void *sides, const uint32_t pair[2])
{
    const struct spelling_list *lists = sides;
    const struct spelling *a = &lists[0].at[pair[0]], *b = &lists[1].at[pair[1]];
    if (has_text(a) && has_text(b))
        return span_equal(a->source->text, b->source->text);
    const struct spelling *other = has_text(a) ? b : a;
    return !(*found_as(a) || *found_as(b)) || other->source->state != SOURCE_MISSING;
}

static bool had_same_fate(const void *sides, const uint32_t pair[2])
{
    const struct spelling_list *lists = sides;
    const struct source_file *a = lists[0].at[pair[0]].source, *b = lists[1].at[pair[1]].source;
    return a && b && a->state == b->state && span_equal(a->text, b->text);
}

/* Pairs the rows that the part has not claimed with its other paths, by how they end. Where that
 * leaves a tie, what the search for sources found may break it. */
static struct pairing guess(struct spelling_list rows, struct spelling_list rest,
                            const struct part *part)
{
    const struct spelling_list sides[] = {rows, rest};
    struct pairing pairing = pairing_new(rows.count, rest.count);
    for (int by_text = 0; by_text < 2 && rows.count && rest.count; by_text++) {
        for (unsigned side = 0; side < 2; side++)
            for (uint32_t id = 0; id < sides[side].count; id++) {
                const struct spelling *each = &sides[side].at[id];
                struct span text = by_text && has_text(each) ? each->source->text : SPAN("");
                if (pairing_is_single(&pairing, side, id) && (side || each->claimed_by != part))
                    pairing_offer_path(&pairing, side, id, each->path,
                                       index_hash(text.at, text.size));
            }
        pairing_settle(&pairing, by_text ? had_same_fate : may_be_same, sides);
    }
    return pairing;
}

static void list_path(struct spelling_list *list, const char *path,
                      const struct source_file *source)
{
    ARRAY_PUSH(*list, (struct spelling){.given = path, .id = list->count, .source = source});
}

static int by_given_path(const void *left, const void *right)
{
    const struct spelling *a = left, *b = right;
    return strcmp(a->given, b->given);
}

/* Takes the list, and returns the row of each path in it. Shards must give the same rows in any
 * order, so theirs are sorted; the unknown path is empty, and stays first. */
static uint32_t *join_part(struct tally *tally, struct spellings *rows, const struct part *part,
                           struct spelling_list paths)
{
    if (part->profile->merged)
        ARRAY_SORT(paths, by_given_path);
    ARRAY_EACH (spelling, paths) {
        const char *normal = path_normalise(&tally->arena, spelling->given);
        spelling->path = *normal ? normal : spelling->given;
        spelling->claimed_by = part;
        uint32_t row = find_same(rows, spelling);
        if (row != NO_ID)
            claim(rows, row, spelling);
    }
    /* Until they have rows, the rest are numbered on from those that there are. */
    uint32_t *map = arena_alloc(&tally->arena, paths.count, sizeof *map), known = rows->all.count;
    struct spellings rest = {0};
    ARRAY_EACH (spelling, paths) {
        uint32_t row = find_same(rows, spelling);
        map[spelling->id] = row != NO_ID
                                ? claim(rows, row, spelling)
                                : known + claim(&rest, find_same(&rest, spelling), spelling);
    }
    struct pairing pairing = guess(rows->all, rest.all, part);
    uint32_t *row_of = pairing.partners[1].at;
    for (uint32_t id = 0; id < rest.all.count; id++)
        row_of[id] = claim(rows, row_of[id], &rest.all.at[id]);
    for (uint32_t id = 0; id < paths.count; id++)
        map[id] = map[id] < known ? map[id] : row_of[map[id] - known];
    pairing_free(&pairing);
    free_spellings(&rest);
    free(paths.at);
    return map;
}

void join_paths_of_objects(struct tally *tally)
{
    struct spellings rows = {0};
    ARRAY_EACH (part, tally->parts) {
        struct spelling_list paths = {0};
        ARRAY_EACH (object, part->profile->objects)
            list_path(&paths, object->path, NULL);
        part->objects = join_part(tally, &rows, part, paths);
    }
    ARRAY_EACH (row, rows.all)
        ARRAY_PUSH(tally->objects, (struct tally_object){row->given});
    free_spellings(&rows);
}

static const char *last_components(const char *path, uint32_t count)
{
    const char *start = path + strlen(path);
    while (start > path && (start[-1] != '/' || --count))
        start--;
    return start;
}

static const char *label_for(const struct suffixes *suffixes, const struct spelling *row)
{
    uint32_t id = suffixes_find(suffixes, row->path, 0);
    assert(id == NO_ID || suffixes->all.at);
    while (id != NO_ID && suffixes->all.at[id].paths == 1)
        id = suffixes->all.at[id].shorter;
    uint32_t shared = id == NO_ID ? 0 : suffixes->all.at[id].components;
    /* A line table's title is no path, though it may hold a slash. */
    bool is_title = has_text(row) && !*row->source->found_as;
    return is_title ? row->source->path : last_components(row->path, shared + 1);
}

void join_paths_of_files(struct tally *tally)
{
    struct spellings rows = {0};
    ARRAY_EACH (part, tally->parts) {
        struct spelling_list paths = {0};
        ARRAY_EACH (file, part->profile->files)
            list_path(&paths, file->path, file);
        part->files = join_part(tally, &rows, part, paths);
    }
    struct suffixes suffixes = {0};
    ARRAY_EACH (row, rows.all)
        suffixes_add(&suffixes, row->path, 0);
    ARRAY_EACH (row, rows.all)
        ARRAY_PUSH(tally->files, (struct tally_file){.path = row->given,
                                                     .label = label_for(&suffixes, row),
                                                     .source = row->source});
    suffixes_free(&suffixes);
    free_spellings(&rows);
}
