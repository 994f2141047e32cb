/* Each part's functions in turn take the row that is most like them, or else a new one. */
#include "annotate/analysis/tally/join_functions.h"

#include "annotate/analysis/matching/namesakes.h"
#include "annotate/analysis/tally/part.h"
#include "annotate/symbols/names/spelling.h"
#include "parsers/model/ownership.h"

enum {
    SHORTEST_FUNCTION = 4, /* In a system library, the next function starts further down. */
};

struct pair {
    uint32_t function, file;
};

/* The files in which each function has code. */
struct pair_set {
    ARRAY(struct pair) pairs;
    struct index index;
};

/* A function of one part, in the tally's terms. */
struct candidate {
    const struct part *part;
    uint32_t id, stem;
    struct identity is;
    uint64_t score; /* With the best row, before any function of its part is placed. */
    uint32_t row;
};

struct row {
    struct identity is; /* All that its functions know. Its names are those of the first. */
    uint32_t stem;
    const struct part_set *seen_by;
};

struct row_start {
    uint32_t file, line; /* The key. */
    uint32_t row;        /* NO_ID if several start there. */
};

struct joiner {
    struct tally *tally;
    ARRAY(struct row) rows;
    ARRAY(struct candidate) placed;
    struct namesakes namesakes; /* Beside `placed`. */
    struct strings stems;
    ARRAY(const struct part *) last_with_stem;
    struct pair_set row_files;

    /* Of the part in hand. */
    struct part *part;
    struct pair_set own_files;
    ARRAY(struct row_start) starts; /* Of the rows that came before it. */
    struct index start_index;
};

static void add_pair(struct pair_set *set, struct pair pair)
{
    if (index_intern(&set->index, KEYED(set->pairs, sizeof pair), &pair) == set->pairs.count)
        ARRAY_PUSH(set->pairs, pair);
}

static bool has_pair(const struct pair_set *set, struct pair pair)
{
    return index_find(&set->index, KEYED(set->pairs, sizeof pair), &pair) != NO_ID;
}

static void free_pairs(struct pair_set *set)
{
    free(set->pairs.at);
    index_free(&set->index);
    *set = (struct pair_set){0};
}

/* Two records of one profile are one function only if they differ in nothing that both know. */
static uint64_t score_within_part(const struct joiner *joiner, const struct candidate *placed,
                                  const struct candidate *candidate)
{
    const struct identity *other = &placed->is, *own = &candidate->is;
    if (placed->part != candidate->part || strcmp(other->raw_name, own->raw_name) != 0 ||
        other->object != own->object)
        return 0;
    /* Cachegrind lists a function again under each file that it inlines, as callgrind can show. */
    bool is_piece = profile_has(candidate->part->profile, TRAIT_SPLITS_FUNCTIONS) &&
                    has_pair(&joiner->row_files, (struct pair){placed->row, own->file});
    if (other->file != own->file)
        return own->file == UNKNOWN ? !other->only_inlined : is_piece;
    /* An inlined copy may not say which overload it is, except by its line. */
    bool is_copy =
        other->only_inlined != own->only_inlined && own->line && other->line == own->line;
    return other->twin == own->twin || is_copy ? UINT64_MAX : 0;
}

static uint64_t score_across_parts(const struct joiner *joiner, const struct candidate *candidate,
                                   uint32_t id)
{
    const struct identity *row = &joiner->rows.at[id].is, *own = &candidate->is;
    /* Valgrind files a function under its first instruction, which may come from a header. */
    bool files_agree = row->file == own->file || row->file == UNKNOWN || own->file == UNKNOWN ||
                       has_pair(&joiner->row_files, (struct pair){id, own->file}) ||
                       has_pair(&joiner->own_files, (struct pair){candidate->id, row->file});
    return files_agree ? identity_likeness(row, own) : 0;
}

static bool is_taken(const struct joiner *joiner, uint32_t row)
{
    return part_set_has(joiner->rows.at[row].seen_by, joiner->part->place);
}

/* Sets the candidate's score, and its row: NO_ID unless one is better than all others. */
static void find_best_row(struct joiner *joiner, struct candidate *candidate)
{
    candidate->row = NO_ID;
    candidate->score = 0;
    struct id_list near = namesakes_find(&joiner->namesakes, candidate->stem, &candidate->is);
    ARRAY_EACH (id, near) {
        const struct candidate *placed = &joiner->placed.at[*id];
        uint64_t score = is_taken(joiner, placed->row)
                             ? score_within_part(joiner, placed, candidate)
                             : score_across_parts(joiner, candidate, placed->row);
        if (score > candidate->score)
            candidate->row = placed->row;
        else if (score == candidate->score && placed->row != candidate->row)
            candidate->row = NO_ID;
        candidate->score = MAX(candidate->score, score);
    }
}

/* Whether the row is code of the candidate's file under a name that the part in hand lacks. */
static bool may_be_alias(const struct joiner *joiner, const struct identity *own, uint32_t id)
{
    const struct row *row = &joiner->rows.at[id];
    return !is_taken(joiner, id) && joiner->last_with_stem.at[row->stem] != joiner->part &&
           !row->is.only_inlined && row->is.file == own->file &&
           (row->is.object == own->object || row->is.object == UNKNOWN);
}

/* The C library's own names for malloc and puts: __GI___libc_malloc, _IO_puts. */
static uint32_t alias_by_name(struct joiner *joiner, const struct identity *own)
{
    struct span name = span_of(own->plain_name);
    if (!span_starts(name, "__") && !span_starts(name, "_IO_"))
        return NO_ID;
    while (span_take_field(&name, '_'), name.size) {
        struct id_list near =
            namesakes_find(&joiner->namesakes, strings_find(&joiner->stems, name), own);
        ARRAY_EACH (id, near)
            if (may_be_alias(joiner, own, joiner->placed.at[*id].row))
                return joiner->placed.at[*id].row;
    }
    return NO_ID;
}

/* The first row to start within the function's heading, and how far down; or NO_ID. */
static uint32_t next_start(const struct joiner *joiner, const struct identity *own,
                           uint32_t *distance)
{
    for (*distance = 0; *distance <= IDENTITY_LONGEST_HEADING; ++*distance) {
        uint32_t key[] = {own->file, own->line + *distance};
        uint32_t at = index_find(&joiner->start_index, KEYED(joiner->starts, sizeof key), key);
        if (at != NO_ID)
            return joiner->starts.at[at].row;
    }
    return NO_ID;
}

/* Only within one build: in another, a function can start with the inlined lines of this one. */
static uint32_t alias_by_start(const struct joiner *joiner, const struct identity *own)
{
    uint32_t distance, id = next_start(joiner, own, &distance);
    if (id == NO_ID || !may_be_alias(joiner, own, id))
        return NO_ID;
    const struct row *row = &joiner->rows.at[id];
    if (!ownership_is_installed(own->object_path))
        return !distance && strcmp(row->is.object_path, own->object_path) == 0 ? id : NO_ID;
    const char *stem = joiner->stems.texts.at[row->stem].at;
    bool is_akin = strstr(own->plain_name, stem) || strcmp(stem, "(below main)") == 0;
    return is_akin || distance <= SHORTEST_FUNCTION ? id : NO_ID;
}

/* Of several symbols at one address, Valgrind takes the shortest and perf often another. The
 * instances of a template share their lines too, so only plain names are considered. */
static uint32_t find_alias(struct joiner *joiner, const struct identity *own)
{
    if (own->start != START_DECLARED || own->only_inlined || strpbrk(own->plain_name, "<:("))
        return NO_ID;
    uint32_t id = alias_by_name(joiner, own);
    return id != NO_ID ? id : alias_by_start(joiner, own);
}

static void index_starts(struct joiner *joiner)
{
    joiner->starts.count = 0;
    index_free(&joiner->start_index);
    for (uint32_t id = 1; id < joiner->rows.count; id++) {
        const struct identity *row = &joiner->rows.at[id].is;
        uint32_t key[] = {row->file, row->line};
        uint32_t at = index_intern(&joiner->start_index, KEYED(joiner->starts, sizeof key), key);
        if (at == joiner->starts.count)
            ARRAY_PUSH(joiner->starts, (struct row_start){row->file, row->line, id});
        else
            joiner->starts.at[at].row = NO_ID;
    }
}

static void place(struct joiner *joiner, struct candidate *candidate)
{
    find_best_row(joiner, candidate);
    if (!candidate->score)
        candidate->row = find_alias(joiner, &candidate->is);
    if (candidate->row == NO_ID) {
        candidate->row = joiner->rows.count;
        ARRAY_PUSH(joiner->rows, (struct row){.is = candidate->is, .stem = candidate->stem});
    }
    struct row *row = &joiner->rows.at[candidate->row];
    identity_learn(&row->is, &candidate->is);
    part_add_to(joiner->tally, joiner->part, &row->seen_by);
    joiner->part->functions[candidate->id] = candidate->row;
    namesakes_add(&joiner->namesakes, candidate->stem, &candidate->is);
    ARRAY_PUSH(joiner->placed, *candidate);
}

static struct candidate candidate_for(struct joiner *joiner, uint32_t id, bool only_inlined)
{
    struct tally *tally = joiner->tally;
    struct identity is = identity_of(&tally->arena, joiner->part->profile, id);
    is.file = joiner->part->files[is.file];
    is.object = joiner->part->objects[is.object];
    is.only_inlined = only_inlined;
    const char *name = tally->parts.count == 1 ? is.raw_name : name_stem(&tally->arena, is.name);
    uint32_t stem = strings_id(&joiner->stems, span_of(name));
    if (stem == joiner->last_with_stem.count)
        ARRAY_PUSH(joiner->last_with_stem, NULL);
    joiner->last_with_stem.at[stem] = joiner->part;
    struct candidate candidate = {.part = joiner->part, .id = id, .stem = stem, .is = is};
    find_best_row(joiner, &candidate);
    return candidate;
}

static int by_identity(const struct identity *a, const struct identity *b)
{
    if (a->file != b->file)
        return ORDER(a->file, b->file);
    if (a->object != b->object)
        return ORDER(a->object, b->object);
    int order = strcmp(a->raw_name, b->raw_name);
    return order ? order : ORDER(a->twin, b->twin);
}

/* The surest matches choose first, so that f.cold cannot take the row that f should have. */
static int surest_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    int order = ORDER(a->is.file == UNKNOWN, b->is.file == UNKNOWN);
    order = order ? order : ORDER(b->score, a->score);
    /* In a sum of inputs, ids depend on their order. */
    if (!order && a->part->profile->merged)
        order = by_identity(&a->is, &b->is);
    return order ? order : ORDER(a->id, b->id);
}

static void join_part(struct joiner *joiner)
{
    struct part *part = joiner->part;
    uint32_t count = part->profile->functions.count;
    part->functions = arena_alloc(&joiner->tally->arena, count, sizeof *part->functions);
    AUTO_FREE uint8_t *uses = identity_uses(part->profile);
    if (joiner->tally->parts.count > 1)
        ARRAY_EACH (location, part->profile->locations)
            add_pair(&joiner->own_files,
                     (struct pair){location->function, part->files[location->file]});
    index_starts(joiner);
    AUTO_FREE ARRAY(struct candidate) candidates = {0};
    for (uint32_t id = 1; id < count; id++)
        if (uses[id])
            ARRAY_PUSH(candidates, candidate_for(joiner, id, uses[id] == USE_INLINED));
    ARRAY_SORT(candidates, surest_first);
    ARRAY_EACH (candidate, candidates)
        place(joiner, candidate);
    ARRAY_EACH (pair, joiner->own_files.pairs)
        add_pair(&joiner->row_files, (struct pair){part->functions[pair->function], pair->file});
    free_pairs(&joiner->own_files);
}

/* A row has the name and the object that the first input gives it, unless a later name says more.
 */
static void list_rows(struct joiner *joiner)
{
    struct tally *tally = joiner->tally;
    for (uint32_t p = tally->parts.count; p-- > 0;) {
        ARRAY_EACH (placed, joiner->placed) {
            struct identity *row = &joiner->rows.at[placed->row].is;
            if (placed->part->place != p)
                continue;
            if (placed->is.object != UNKNOWN)
                row->object = placed->is.object;
            if (identity_has_parameters(&placed->is) || !identity_has_parameters(row)) {
                row->raw_name = placed->is.raw_name;
                row->name = placed->is.name;
            }
        }
    }
    ARRAY_EACH (row, joiner->rows) {
        const struct identity *is = &row->is;
        const char *name =
            tally->flags & TALLY_RAW_NAMES
                ? is->raw_name
                : name_as_in_source(&tally->arena, is->name, tally->files.at[is->file].path);
        ARRAY_PUSH(tally->functions,
                   (struct tally_function){is->raw_name, name, is->file, is->line, is->object,
                                           is->only_inlined, .seen_by = row->seen_by});
    }
}

/* The tools always take their turns in one order, so that any order of inputs gives the same rows.
 * perf, whose names say least, comes after those that give parameters. */
void join_functions(struct tally *tally)
{
    struct joiner joiner = {.tally = tally};
    ARRAY_PUSH(joiner.rows, (struct row){.is = {.raw_name = "", .name = ""}});
    for (size_t i = 0; producer_at(i); i++) {
        ARRAY_EACH (part, tally->parts) {
            if (part->profile->producer != producer_at(i))
                continue;
            joiner.part = part;
            join_part(&joiner);
        }
    }
    list_rows(&joiner);
    free(joiner.rows.at);
    free(joiner.placed.at);
    free(joiner.last_with_stem.at);
    namesakes_free(&joiner.namesakes);
    free(joiner.starts.at);
    strings_free(&joiner.stems);
    index_free(&joiner.start_index);
    free_pairs(&joiner.row_files);
}
