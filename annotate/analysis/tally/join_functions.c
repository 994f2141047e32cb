/* Tools differ in how much of a name they print, and builds in their suffixes, so functions are
 * matched by stem, and then by whatever else both sides know. A doubtful match is no match. */
#include "annotate/analysis/tally/join_functions.h"

#include "annotate/analysis/tally/part.h"
#include "annotate/symbols/names/demangle.h"
#include "annotate/symbols/names/spelling.h"
#include "parsers/model/ownership.h"

enum {
    LONGEST_HEADING = 16,  /* In lines, from a declaration to its first instruction. */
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
    uint32_t id, stem, twin;
    const char *plain_name; /* Readable, without a clone's suffix. */
    const char *object_path;
    enum function_start start;
    struct tally_function function;

    uint32_t row, next; /* Once it is placed. `next` is the previous one with the same stem. */
};

struct row {
    uint32_t first;         /* In `placed`. */
    const char *plain_name; /* With parameters, if any part has them. */
    enum function_start start;
};

struct stem {
    uint32_t newest;              /* In `placed`. */
    const struct part *last_part; /* To have a function with it. */
};

struct row_start {
    uint32_t file, line; /* The key. */
    uint32_t row;        /* NO_ID if several start there. */
};

struct joiner {
    struct tally *tally;
    ARRAY(struct row) rows; /* Beside tally->functions. */
    ARRAY(struct candidate) placed;
    struct strings stem_names;
    ARRAY(struct stem) stems;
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

static bool is_clone(const char *name)
{
    struct arena arena = {0};
    bool clone = name_without_clone(&arena, name) != name;
    arena_free(&arena);
    return clone;
}

/* Two records of one profile are one function only if they differ in nothing that both know. */
static uint64_t score_within_part(const struct joiner *joiner, const struct candidate *placed,
                                  const struct candidate *candidate)
{
    const struct tally_function *other = &placed->function, *own = &candidate->function;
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
    return placed->twin == candidate->twin || is_copy ? UINT64_MAX : 0;
}

/* UINT32_MAX where the lines tell nothing. */
static uint32_t distance_of_starts(const struct joiner *joiner, const struct candidate *candidate,
                                   uint32_t id)
{
    const struct tally_function *row = &joiner->tally->functions.at[id],
                                *own = &candidate->function;
    if (row->file != own->file || !row->line || !own->line)
        return UINT32_MAX;
    bool own_is_later = own->line > row->line;
    enum function_start later = own_is_later ? candidate->start : joiner->rows.at[id].start;
    uint32_t distance = own_is_later ? own->line - row->line : row->line - own->line;
    bool precedes_declaration = distance && later == START_DECLARED;
    return precedes_declaration || distance > LONGEST_HEADING ? UINT32_MAX : distance;
}

static uint64_t score_across_parts(const struct joiner *joiner, const struct candidate *candidate,
                                   uint32_t id)
{
    const struct tally_function *row = &joiner->tally->functions.at[id],
                                *own = &candidate->function;
    const char *plain_name = joiner->rows.at[id].plain_name;
    bool is_numbered = candidate->twin & SIGNATURE_BIT;
    bool same_plain_name = is_numbered ? candidate->twin == name_signature_number(plain_name)
                                       : equal_but_for_spaces(plain_name, candidate->plain_name);
    bool same_file = row->file == own->file && own->file != UNKNOWN;
    /* Valgrind files a function under its first instruction, which may come from a header. */
    bool files_agree = same_file || row->file == UNKNOWN || own->file == UNKNOWN ||
                       has_pair(&joiner->row_files, (struct pair){id, own->file}) ||
                       has_pair(&joiner->own_files, (struct pair){candidate->id, row->file});
    bool are_overloads = !same_plain_name && has_parameters(plain_name) &&
                         (is_numbered || has_parameters(candidate->plain_name));
    if (!files_agree || are_overloads || (name_is_missing(own->name) && row->object != own->object))
        return 0;
    uint64_t score = 1;
    score = score << 1 | same_file;
    score = score << 1 | same_plain_name;
    score = score << 1 | (strcmp(row->name, own->name) == 0);
    score = score << 1 | (is_clone(row->name) == is_clone(own->name));
    score = score << 32 | (UINT32_MAX - distance_of_starts(joiner, candidate, id));
    return score << 1 | (row->object == own->object);
}

static uint32_t best_row(const struct joiner *joiner, const struct candidate *candidate,
                         uint64_t *best_score)
{
    uint32_t best = NO_ID;
    *best_score = 0;
    for (uint32_t id = joiner->stems.at[candidate->stem].newest; id != NO_ID;
         id = joiner->placed.at[id].next) {
        const struct candidate *placed = &joiner->placed.at[id];
        uint64_t score =
            part_set_has(joiner->tally->functions.at[placed->row].seen_by, joiner->part->place)
                ? score_within_part(joiner, placed, candidate)
                : score_across_parts(joiner, candidate, placed->row);
        if (score >= *best_score && (score > *best_score || placed->row != best))
            best = score > *best_score ? placed->row : NO_ID;
        *best_score = MAX(*best_score, score);
    }
    return best;
}

/* Whether the row is code of the candidate's file under a name that the part in hand lacks. */
static bool may_be_alias(const struct joiner *joiner, const struct candidate *candidate,
                         uint32_t id)
{
    const struct tally_function *row = &joiner->tally->functions.at[id];
    uint32_t stem = joiner->placed.at[joiner->rows.at[id].first].stem;
    return !part_set_has(row->seen_by, joiner->part->place) &&
           joiner->stems.at[stem].last_part != joiner->part && !row->only_inlined &&
           row->file == candidate->function.file &&
           (row->object == candidate->function.object || row->object == UNKNOWN);
}

/* The C library's own names for malloc and puts: __GI___libc_malloc, _IO_puts. */
static uint32_t alias_by_name(const struct joiner *joiner, const struct candidate *candidate)
{
    struct span name = span_of(candidate->plain_name);
    if (!span_starts(name, "__") && !span_starts(name, "_IO_"))
        return NO_ID;
    while (span_take_field(&name, '_'), name.size) {
        uint32_t stem = strings_find(&joiner->stem_names, name);
        for (uint32_t id = stem == NO_ID ? NO_ID : joiner->stems.at[stem].newest; id != NO_ID;
             id = joiner->placed.at[id].next)
            if (may_be_alias(joiner, candidate, joiner->placed.at[id].row))
                return joiner->placed.at[id].row;
    }
    return NO_ID;
}

/* The first row to start within the candidate's heading, and how far down; or NO_ID. */
static uint32_t next_start(const struct joiner *joiner, const struct candidate *candidate,
                           uint32_t *distance)
{
    for (*distance = 0; *distance <= LONGEST_HEADING; ++*distance) {
        uint32_t key[] = {candidate->function.file, candidate->function.line + *distance};
        uint32_t at = index_find(&joiner->start_index, KEYED(joiner->starts, sizeof key), key);
        if (at != NO_ID)
            return joiner->starts.at[at].row;
    }
    return NO_ID;
}

/* Only within one build: in another, a function can start with the inlined lines of this one. */
static uint32_t alias_by_start(const struct joiner *joiner, const struct candidate *candidate)
{
    uint32_t distance, id = next_start(joiner, candidate, &distance);
    if (id == NO_ID || !may_be_alias(joiner, candidate, id))
        return NO_ID;
    const struct candidate *other = &joiner->placed.at[joiner->rows.at[id].first];
    if (!ownership_is_installed(candidate->object_path))
        return !distance && strcmp(other->object_path, candidate->object_path) == 0 ? id : NO_ID;
    const char *stem = joiner->stem_names.texts.at[other->stem].at;
    bool is_akin = strstr(candidate->plain_name, stem) || strcmp(stem, "(below main)") == 0;
    return is_akin || distance <= SHORTEST_FUNCTION ? id : NO_ID;
}

/* Of several symbols at one address, Valgrind takes the shortest and perf often another. The
 * instances of a template share their lines too, so only plain names are considered. */
static uint32_t find_alias(const struct joiner *joiner, const struct candidate *candidate)
{
    if (candidate->start != START_DECLARED || candidate->function.only_inlined ||
        strpbrk(candidate->plain_name, "<:("))
        return NO_ID;
    uint32_t id = alias_by_name(joiner, candidate);
    return id != NO_ID ? id : alias_by_start(joiner, candidate);
}

static void index_starts(struct joiner *joiner)
{
    joiner->starts.count = 0;
    index_free(&joiner->start_index);
    for (uint32_t id = 1; id < joiner->rows.count; id++) {
        const struct tally_function *row = &joiner->tally->functions.at[id];
        uint32_t key[] = {row->file, row->line};
        uint32_t at = index_intern(&joiner->start_index, KEYED(joiner->starts, sizeof key), key);
        if (at == joiner->starts.count)
            ARRAY_PUSH(joiner->starts, (struct row_start){row->file, row->line, id});
        else
            joiner->starts.at[at].row = NO_ID;
    }
}

static void add_to_row(struct joiner *joiner, const struct candidate *candidate)
{
    struct row *state = &joiner->rows.at[candidate->row];
    struct tally_function *row = &joiner->tally->functions.at[candidate->row];
    const struct tally_function *own = &candidate->function;
    bool knows_better = candidate->start > state->start &&
                        (own->file == row->file || candidate->start == START_DECLARED);
    if (row->file == UNKNOWN || knows_better) {
        row->file = own->file;
        row->line = own->line;
        state->start = candidate->start;
    }
    if (row->object == UNKNOWN)
        row->object = own->object;
    if (!has_parameters(state->plain_name) && has_parameters(candidate->plain_name))
        state->plain_name = candidate->plain_name;
    row->only_inlined = row->only_inlined && own->only_inlined;
    part_add_to(joiner->tally, joiner->part, &row->seen_by);
}

static void place(struct joiner *joiner, struct candidate *candidate)
{
    uint64_t score;
    candidate->row = best_row(joiner, candidate, &score);
    if (!score)
        candidate->row = find_alias(joiner, candidate);
    if (candidate->row == NO_ID) {
        candidate->row = joiner->rows.count;
        ARRAY_PUSH(joiner->rows,
                   (struct row){joiner->placed.count, candidate->plain_name, candidate->start});
        ARRAY_PUSH(joiner->tally->functions, candidate->function);
    }
    add_to_row(joiner, candidate);
    joiner->part->functions[candidate->id] = candidate->row;
    candidate->next = joiner->stems.at[candidate->stem].newest;
    joiner->stems.at[candidate->stem].newest = joiner->placed.count;
    ARRAY_PUSH(joiner->placed, *candidate);
}

/* gprof's text names no object, and neither it nor cachegrind lists lines in the order of code. */
static enum function_start start_of(const struct profile *profile, const struct function *function)
{
    if (!function->line || function->file == UNKNOWN)
        return START_UNKNOWN;
    /* Without an object, it did not come through a binary. */
    enum function_start start = profile->producer->start;
    return start == START_DECLARED && function->object == UNKNOWN ? START_LOWEST : start;
}

static struct candidate candidate_for(struct joiner *joiner, uint32_t id, bool only_inlined)
{
    struct tally *tally = joiner->tally;
    const struct profile *profile = joiner->part->profile;
    const struct function *function = &profile->functions.at[id];
    const char *name = name_readable(&tally->arena, function->name);
    bool alone = tally->parts.count == 1;
    uint32_t stem =
        strings_id(&joiner->stem_names, span_of(alone ? name : name_stem(&tally->arena, name)));
    if (stem == joiner->stems.count)
        ARRAY_PUSH(joiner->stems, (struct stem){.newest = NO_ID});
    joiner->stems.at[stem].last_part = joiner->part;
    return (struct candidate){
        .part = joiner->part,
        .id = id,
        .stem = stem,
        .twin = function->twin,
        .plain_name = alone ? name : name_without_clone(&tally->arena, name),
        .object_path = profile->objects.at[function->object].path,
        .start = start_of(profile, function),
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
    /* In a sum of inputs, ids depend on their order. */
    int order = a->candidate.part->profile->merged ? by_identity(&a->candidate, &b->candidate) : 0;
    return order ? order : ORDER(a->candidate.id, b->candidate.id);
}

static void join_part(struct joiner *joiner)
{
    struct part *part = joiner->part;
    uint32_t count = part->profile->functions.count;
    part->functions = arena_alloc(&joiner->tally->arena, count, sizeof *part->functions);
    uint8_t *uses = find_uses(joiner);
    index_starts(joiner);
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

/* A row has the name and the object that the first input gives it, unless a later name says more.
 */
static void name_rows(struct joiner *joiner)
{
    struct tally *tally = joiner->tally;
    for (uint32_t p = tally->parts.count; p-- > 0;) {
        ARRAY_EACH (placed, joiner->placed) {
            struct tally_function *row = &tally->functions.at[placed->row];
            if (placed->part != &tally->parts.at[p])
                continue;
            if (placed->function.object != UNKNOWN)
                row->object = placed->function.object;
            if (has_parameters(placed->plain_name) ||
                !has_parameters(joiner->rows.at[placed->row].plain_name)) {
                row->raw_name = placed->function.raw_name;
                row->name = placed->function.name;
            }
        }
    }
    ARRAY_EACH (row, tally->functions)
        row->name =
            tally->flags & TALLY_RAW_NAMES
                ? row->raw_name
                : name_as_in_source(&tally->arena, row->name, tally->files.at[row->file].path);
}

/* The tools always take their turns in one order, so that any order of inputs gives the same rows.
 * perf, whose names say least, comes after those that give parameters. */
void join_functions(struct tally *tally)
{
    struct joiner joiner = {.tally = tally};
    ARRAY_PUSH(tally->functions, (struct tally_function){.raw_name = "", .name = ""});
    ARRAY_PUSH(joiner.rows, (struct row){.first = NO_ID});
    for (size_t i = 0; producer_at(i); i++) {
        ARRAY_EACH (part, tally->parts) {
            if (part->profile->producer != producer_at(i))
                continue;
            joiner.part = part;
            join_part(&joiner);
        }
    }
    name_rows(&joiner);
    free(joiner.rows.at);
    free(joiner.placed.at);
    free(joiner.stems.at);
    free(joiner.starts.at);
    strings_free(&joiner.stem_names);
    index_free(&joiner.start_index);
    free_pairs(&joiner.row_files);
}
