/* Objects and files: both are known by paths, which each tool and build spells in its own way. */
#include "annotate/analysis/join.h"

#include "parsers/base/path.h"

/* A path of one part, or a joined row. Those with one base name are chained through `next`. */
struct spelling {
    const char *path; /* Normalised. */
    const struct source_file *source;
    uint32_t next;
    unsigned claimed_by; /* A bit for each part. */
};

struct spellings {
    ARRAY(struct spelling) all;
    struct strings base_names;
    struct id_list newest; /* By base name. */
};

static uint32_t first_namesake(const struct spellings *spellings, const char *path)
{
    uint32_t name = strings_find(&spellings->base_names, span_of(path_basename(path)));
    return name == NO_ID ? NO_ID : spellings->newest.at[name];
}

static uint32_t add_spelling(struct spellings *spellings, struct spelling spelling)
{
    uint32_t name = strings_id(&spellings->base_names, span_of(path_basename(spelling.path)));
    if (name == spellings->newest.count)
        ARRAY_PUSH(spellings->newest, NO_ID);
    spelling.next = spellings->newest.at[name];
    spellings->newest.at[name] = spellings->all.count;
    ARRAY_PUSH(spellings->all, spelling);
    return spellings->all.count - 1;
}

static void free_spellings(struct spellings *spellings)
{
    free(spellings->all.at);
    free(spellings->newest.at);
    strings_free(&spellings->base_names);
}

static bool has_text(const struct spelling *spelling)
{
    return spelling->source && spelling->source->state == SOURCE_FOUND;
}

static bool are_certainly_same(const struct spelling *a, const struct spelling *b)
{
    bool same_path = strcmp(a->path, b->path) == 0;
    if (!has_text(a) || !has_text(b))
        return same_path;
    bool same_find = *a->source->found_as && strcmp(a->source->found_as, b->source->found_as) == 0;
    return (same_path || same_find) && span_equal(a->source->text, b->source->text);
}

/* 0 if the search for sources has shown them to be two files. */
static uint32_t likeness(const struct spelling *a, const struct spelling *b)
{
    if (has_text(a) && has_text(b) && !span_equal(a->source->text, b->source->text))
        return 0;
    if (has_text(a) != has_text(b)) {
        const struct spelling *found = has_text(a) ? a : b, *other = has_text(a) ? b : a;
        if (*found->source->found_as && other->source->state == SOURCE_MISSING)
            return 0;
    }
    return path_common_suffix(a->path, b->path);
}

/* The one entry that is most like `wanted` and not claimed by any of `parts`; or NO_ID. */
static uint32_t most_alike(const struct spellings *among, const struct spelling *wanted,
                           unsigned parts)
{
    uint32_t best = NO_ID, best_likeness = 0;
    for (uint32_t id = first_namesake(among, wanted->path); id != NO_ID;
         id = among->all.at[id].next) {
        const struct spelling *candidate = &among->all.at[id];
        uint32_t score = candidate->claimed_by & parts ? 0 : likeness(candidate, wanted);
        if (score >= best_likeness)
            best = score > best_likeness ? id : NO_ID;
        best_likeness = MAX(best_likeness, score);
    }
    return best;
}

static uint32_t find_same(const struct spellings *rows, const struct spelling *wanted)
{
    uint32_t id = first_namesake(rows, wanted->path);
    while (id != NO_ID && !are_certainly_same(&rows->all.at[id], wanted))
        id = rows->all.at[id].next;
    return id;
}

static void claim(struct spelling *row, struct spelling *own, unsigned part_bit)
{
    row->claimed_by |= part_bit;
    own->claimed_by |= part_bit;
    if (has_text(own) && !has_text(row))
        row->source = own->source;
}

/* Fills `map` with the row of each of a part's own spellings. New rows are numbered in order. */
static void join_part(struct spellings *rows, struct spellings *own, unsigned part_bit,
                      uint32_t *map)
{
    for (uint32_t i = 0; i < own->all.count; i++)
        if ((map[i] = find_same(rows, &own->all.at[i])) != NO_ID)
            claim(&rows->all.at[map[i]], &own->all.at[i], part_bit);
    for (uint32_t i = 0; i < own->all.count; i++) {
        struct spelling *spelling = &own->all.at[i];
        if (map[i] != NO_ID)
            continue;
        uint32_t row = find_same(rows, spelling);
        if (row == NO_ID) {
            /* A guess must be each side's only best choice. */
            row = most_alike(rows, spelling, part_bit);
            if (row == NO_ID || most_alike(own, &rows->all.at[row], part_bit) != i)
                row = add_spelling(rows, *spelling);
        }
        claim(&rows->all.at[row], spelling, part_bit);
        map[i] = row;
    }
}

static struct spelling spelling_of(struct tally *tally, const char *path,
                                   const struct source_file *source)
{
    const char *normal = path_normalise(&tally->arena, path);
    return (struct spelling){.path = *normal ? normal : path, .source = source};
}

void join_objects(struct tally *tally)
{
    struct spellings rows = {0};
    for (uint32_t p = 0; p < tally->parts.count; p++) {
        struct part *part = &tally->parts.at[p];
        struct spellings own = {0};
        ARRAY_EACH (object, part->profile->objects)
            add_spelling(&own, spelling_of(tally, object->path, NULL));
        part->objects = arena_alloc(&tally->arena, own.all.count, sizeof *part->objects);
        join_part(&rows, &own, 1U << p, part->objects);
        for (uint32_t i = 0; i < own.all.count; i++)
            if (part->objects[i] == tally->objects.count)
                ARRAY_PUSH(tally->objects,
                           (struct tally_object){part->profile->objects.at[i].path});
        free_spellings(&own);
    }
    free_spellings(&rows);
}

static const char *last_components(const char *path, uint32_t count)
{
    const char *start = path + strlen(path);
    while (start > path && (start[-1] != '/' || --count))
        start--;
    return start;
}

static const char *label_for(const struct spellings *rows, const struct spelling *row)
{
    uint32_t shared = 0;
    for (uint32_t id = first_namesake(rows, row->path); id != NO_ID; id = rows->all.at[id].next)
        if (&rows->all.at[id] != row)
            shared = MAX(shared, path_common_suffix(rows->all.at[id].path, row->path));
    /* A line table's title is no path, though it may hold a slash. */
    bool is_title = has_text(row) && !*row->source->found_as;
    return is_title ? row->source->path : last_components(row->path, shared + 1);
}

void join_files(struct tally *tally)
{
    struct spellings rows = {0};
    for (uint32_t p = 0; p < tally->parts.count; p++) {
        struct part *part = &tally->parts.at[p];
        struct spellings own = {0};
        ARRAY_EACH (file, part->profile->files)
            add_spelling(&own, spelling_of(tally, file->path, file));
        part->files = arena_alloc(&tally->arena, own.all.count, sizeof *part->files);
        join_part(&rows, &own, 1U << p, part->files);
        for (uint32_t i = 0; i < own.all.count; i++) {
            const char *path = part->profile->files.at[i].path;
            if (part->files[i] == tally->files.count)
                ARRAY_PUSH(tally->files, (struct tally_file){.path = path});
            /* Shards of one tool must give the same result in any order. */
            struct tally_file *file = &tally->files.at[part->files[i]];
            if (rows.all.at[part->files[i]].claimed_by == 1U << p && strcmp(path, file->path) < 0)
                file->path = path;
        }
        free_spellings(&own);
    }
    for (uint32_t i = 0; i < rows.all.count; i++) {
        tally->files.at[i].source = rows.all.at[i].source;
        tally->files.at[i].label = label_for(&rows, &rows.all.at[i]);
    }
    free_spellings(&rows);
}
