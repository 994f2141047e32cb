/* Objects and files: both are known by paths, which each tool and build spells in its own way. */
#include "annotate/analysis/tally/join_paths.h"

#include "parsers/base/path.h"

/* A path of one part, or a joined row. Those with one base name are chained through `next`. */
struct spelling {
    const char *path;  /* Normalised. */
    const char *given; /* As the profile has it. */
    uint32_t id;       /* In the profile. */
    const struct source_file *source;
    uint32_t next;
    unsigned claimed_by; /* A bit for each part. */
};

struct spelling_list {
    struct spelling *at;
    uint32_t count, capacity;
};

struct spellings {
    struct spelling_list all;
    struct strings base_names;
    struct id_list newest; /* By base name. */
};

static uint32_t first_namesake(const struct spellings *spellings, const char *path)
{
    uint32_t name = strings_find(&spellings->base_names, span_of(path_basename(path)));
    return name < spellings->newest.count ? spellings->newest.at[name] : NO_ID;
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

static struct spelling *find_same(const struct spellings *rows, const struct spelling *wanted)
{
    uint32_t id = first_namesake(rows, wanted->path);
    while (id != NO_ID && !are_certainly_same(&rows->all.at[id], wanted))
        id = rows->all.at[id].next;
    return id == NO_ID ? NULL : &rows->all.at[id];
}

/* A guess must be each side's only best choice. Failing that, the row is a new one. */
static struct spelling *guess_row(struct spellings *rows, const struct spellings *own,
                                  uint32_t position, unsigned part_bit)
{
    uint32_t row = most_alike(rows, &own->all.at[position], part_bit);
    if (row == NO_ID || most_alike(own, &rows->all.at[row], part_bit) != position)
        row = add_spelling(rows, own->all.at[position]);
    return &rows->all.at[row];
}

static void claim(struct spelling *row, struct spelling *own, unsigned part_bit)
{
    row->claimed_by |= part_bit;
    own->claimed_by |= part_bit;
    if (has_text(own) && !has_text(row))
        row->source = own->source;
}

/* Fills `map` with the row of each of a part's own spellings, by id. */
static void join_spellings(struct spellings *rows, struct spellings *own, unsigned part_bit,
                           uint32_t *map)
{
    for (int guessing = 0; guessing < 2; guessing++) {
        for (uint32_t i = 0; i < own->all.count; i++) {
            struct spelling *spelling = &own->all.at[i];
            if (spelling->claimed_by)
                continue;
            struct spelling *row = find_same(rows, spelling);
            if (!row && guessing)
                row = guess_row(rows, own, i, part_bit);
            if (!row)
                continue;
            claim(row, spelling, part_bit);
            map[spelling->id] = (uint32_t)(row - rows->all.at);
        }
    }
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
    struct spellings own = {0};
    ARRAY_EACH (spelling, paths) {
        const char *normal = path_normalise(&tally->arena, spelling->given);
        spelling->path = *normal ? normal : spelling->given;
        add_spelling(&own, *spelling);
    }
    uint32_t *map = arena_alloc(&tally->arena, paths.count, sizeof *map);
    join_spellings(rows, &own, 1U << (part - tally->parts.at), map);
    free_spellings(&own);
    free(paths.at);
    return map;
}

void join_objects(struct tally *tally)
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
    ARRAY_EACH (part, tally->parts) {
        struct spelling_list paths = {0};
        ARRAY_EACH (file, part->profile->files)
            list_path(&paths, file->path, file);
        part->files = join_part(tally, &rows, part, paths);
    }
    ARRAY_EACH (row, rows.all)
        ARRAY_PUSH(tally->files, (struct tally_file){.path = row->given,
                                                     .label = label_for(&rows, row),
                                                     .source = row->source});
    free_spellings(&rows);
}
