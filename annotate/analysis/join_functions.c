/* Tools differ in how much of a name they print, and builds in their suffixes, so functions are
 * matched by stem, and then by whatever else both sides know. A doubtful match is no match. */
#include "annotate/analysis/join.h"

#include "annotate/symbols/names.h"

struct pair {
    uint32_t function, file;
};

/* The files in which each function has code. */
struct pair_set {
    ARRAY(struct pair) pairs;
    struct index index;
};

struct row {
    uint32_t next; /* The previous row with the same stem. */
    uint32_t twin;
    const char *plain_name;
};

struct joiner {
    struct tally *tally;
    ARRAY(struct row) rows; /* Beside tally->functions. */
    struct strings stems;
    struct id_list newest; /* By stem. */
    struct pair_set row_files;

    /* Of the part in hand. */
    struct part *part;
    uint8_t part_bit;
    struct pair_set own_files;
};

/* A function of the part in hand, in the tally's terms. */
struct candidate {
    uint32_t id, stem, twin;
    bool merged;            /* Its id depends on the order of the inputs. */
    const char *plain_name; /* Readable, without a clone's suffix. */
    struct tally_function function;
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

static bool is_nameless(const char *name)
{
    return *name == '[' || *name == '?' || span_starts(span_of(name), "0x");
}

static bool equal_but_for_spaces(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static bool has_parameters(const char *name)
{
    const char *close = strrchr(name, ')');
    return close && !strpbrk(close, ":>}") && !span_ends(span_of(name), "operator()");
}

/* Two records of one profile are one function only if they differ in nothing that both know. */
static uint64_t score_within_part(const struct joiner *joiner, const struct candidate *candidate,
                                  uint32_t id)
{
    const struct tally_function *row = &joiner->tally->functions.at[id],
                                *own = &candidate->function;
    if (strcmp(row->raw_name, own->raw_name) != 0 || row->object != own->object)
        return 0;
    if (row->file == own->file)
        return joiner->rows.at[id].twin == candidate->twin ? UINT64_MAX : 0;
    return own->file == UNKNOWN && !row->only_inlined;
}

static uint64_t score_across_parts(const struct joiner *joiner, const struct candidate *candidate,
                                   uint32_t id)
{
    const struct tally_function *row = &joiner->tally->functions.at[id],
                                *own = &candidate->function;
    const char *plain_name = joiner->rows.at[id].plain_name;
    bool same_plain_name = equal_but_for_spaces(plain_name, candidate->plain_name);
    bool same_file = row->file == own->file && own->file != UNKNOWN;
    /* Valgrind files a function under its first instruction, which may come from a header. */
    bool files_agree = same_file || row->file == UNKNOWN || own->file == UNKNOWN ||
                       has_pair(&joiner->row_files, (struct pair){id, own->file}) ||
                       has_pair(&joiner->own_files, (struct pair){candidate->id, row->file});
    bool are_overloads =
        !same_plain_name && has_parameters(plain_name) && has_parameters(candidate->plain_name);
    if (!files_agree || are_overloads || (is_nameless(own->name) && row->object != own->object))
        return 0;
    uint32_t distance = same_file && row->line && own->line
                            ? MAX(row->line, own->line) - MIN(row->line, own->line)
                            : UINT32_MAX;
    uint64_t score = 1;
    score = score << 1 | same_file;
    score = score << 1 | same_plain_name;
    score = score << 32 | (UINT32_MAX - distance);
    score = score << 1 | (strcmp(row->name, own->name) == 0);
    return score << 1 | (row->object == own->object);
}

static uint32_t best_row(const struct joiner *joiner, const struct candidate *candidate,
                         uint64_t *best_score)
{
    uint32_t best = NO_ID;
    *best_score = 0;
    for (uint32_t id = joiner->newest.at[candidate->stem]; id != NO_ID;
         id = joiner->rows.at[id].next) {
        uint64_t score = joiner->tally->functions.at[id].seen_by & joiner->part_bit
                             ? score_within_part(joiner, candidate, id)
                             : score_across_parts(joiner, candidate, id);
        if (score >= *best_score)
            best = score > *best_score ? id : NO_ID;
        *best_score = MAX(*best_score, score);
    }
    return best;
}

static uint32_t add_row(struct joiner *joiner, const struct candidate *candidate)
{
    uint32_t *newest = &joiner->newest.at[candidate->stem];
    ARRAY_PUSH(joiner->rows, (struct row){*newest, candidate->twin, candidate->plain_name});
    *newest = joiner->tally->functions.count;
    ARRAY_PUSH(joiner->tally->functions, candidate->function);
    return *newest;
}

static void place(struct joiner *joiner, const struct candidate *candidate)
{
    uint64_t score;
    uint32_t id = best_row(joiner, candidate, &score);
    if (id == NO_ID)
        id = add_row(joiner, candidate);
    struct tally_function *row = &joiner->tally->functions.at[id];
    const struct tally_function *own = &candidate->function;
    if (row->file == UNKNOWN)
        row->file = own->file;
    if (row->file == own->file && own->line && (!row->line || own->line < row->line))
        row->line = own->line;
    if (row->object == UNKNOWN)
        row->object = own->object;
    row->only_inlined = row->only_inlined && own->only_inlined;
    row->seen_by |= joiner->part_bit;
    joiner->part->functions[candidate->id] = id;
}

static struct candidate candidate_for(struct joiner *joiner, uint32_t id, bool only_inlined)
{
    struct tally *tally = joiner->tally;
    const struct function *function = &joiner->part->profile->functions.at[id];
    const char *name = name_readable(&tally->arena, function->name);
    bool alone = tally->parts.count == 1;
    uint32_t stem =
        strings_id(&joiner->stems, span_of(alone ? name : name_stem(&tally->arena, name)));
    if (stem == joiner->newest.count)
        ARRAY_PUSH(joiner->newest, NO_ID);
    return (struct candidate){
        .id = id,
        .stem = stem,
        .twin = function->twin,
        .merged = joiner->part->profile->merged,
        .plain_name = alone ? name : name_without_clone(&tally->arena, name),
        .function = {.raw_name = function->name,
                     .name = name,
                     .file = joiner->part->files[function->file],
                     .line = function->line,
                     .object = joiner->part->objects[function->object],
                     .only_inlined = only_inlined},
    };
}

enum use {
    USE_INLINED = 1,
    USE_REAL = 2,
};

/* Resolving addresses leaves behind function records that nothing refers to. */
static uint8_t *find_uses(struct joiner *joiner)
{
    const struct profile *profile = joiner->part->profile;
    uint8_t *uses = memory_zeroed(profile->functions.count, 1);
    ARRAY_EACH (location, profile->locations) {
        uses[location->function] |= location->inlined_at == UNKNOWN ? USE_REAL : USE_INLINED;
        if (joiner->tally->parts.count > 1)
            add_pair(&joiner->own_files,
                     (struct pair){location->function, joiner->part->files[location->file]});
    }
    ARRAY_EACH (arc, profile->arcs)
        uses[arc->callee] |= USE_REAL;
    return uses;
}

struct turn {
    uint64_t score;
    struct candidate candidate;
};

static int by_identity(const struct candidate *a, const struct candidate *b)
{
    if (a->function.file != b->function.file)
        return ORDER(a->function.file, b->function.file);
    if (a->function.object != b->function.object)
        return ORDER(a->function.object, b->function.object);
    int order = strcmp(a->function.raw_name, b->function.raw_name);
    return order ? order : ORDER(a->twin, b->twin);
}

/* The surest matches choose first, so that f.cold cannot take the row that f should have. */
static int surest_first(const void *left, const void *right)
{
    const struct turn *a = left, *b = right;
    bool a_unfiled = a->candidate.function.file == UNKNOWN;
    bool b_unfiled = b->candidate.function.file == UNKNOWN;
    if (a_unfiled != b_unfiled)
        return ORDER(a_unfiled, b_unfiled);
    if (a->score != b->score)
        return ORDER(b->score, a->score);
    int order = a->candidate.merged ? by_identity(&a->candidate, &b->candidate) : 0;
    return order ? order : ORDER(a->candidate.id, b->candidate.id);
}

static void join_part(struct joiner *joiner)
{
    struct part *part = joiner->part;
    uint32_t count = part->profile->functions.count;
    part->functions = arena_alloc(&joiner->tally->arena, count, sizeof *part->functions);
    uint8_t *uses = find_uses(joiner);
    ARRAY(struct turn) turns = {0};
    for (uint32_t id = 1; id < count; id++) {
        if (!uses[id])
            continue;
        struct turn turn = {.candidate = candidate_for(joiner, id, uses[id] == USE_INLINED)};
        best_row(joiner, &turn.candidate, &turn.score);
        ARRAY_PUSH(turns, turn);
    }
    ARRAY_SORT(turns, surest_first);
    ARRAY_EACH (turn, turns)
        place(joiner, &turn->candidate);
    ARRAY_EACH (pair, joiner->own_files.pairs)
        add_pair(&joiner->row_files, (struct pair){part->functions[pair->function], pair->file});
    free_pairs(&joiner->own_files);
    free(turns.at);
    free(uses);
}

void join_functions(struct tally *tally)
{
    struct joiner joiner = {.tally = tally};
    ARRAY_PUSH(tally->functions, (struct tally_function){.raw_name = "", .name = ""});
    ARRAY_PUSH(joiner.rows, (struct row){.next = NO_ID});
    for (uint32_t p = 0; p < tally->parts.count; p++) {
        joiner.part = &tally->parts.at[p];
        joiner.part_bit = (uint8_t)(1U << p);
        join_part(&joiner);
    }
    if (tally->flags & TALLY_RAW_NAMES)
        ARRAY_EACH (function, tally->functions)
            function->name = function->raw_name;
    free(joiner.rows.at);
    free(joiner.newest.at);
    strings_free(&joiner.stems);
    free_pairs(&joiner.row_files);
}
