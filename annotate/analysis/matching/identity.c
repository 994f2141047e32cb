#include "annotate/analysis/matching/identity.h"

#include "annotate/symbols/names/demangle.h"
#include "annotate/symbols/names/spelling.h"
#include "parsers/base/path.h"

uint8_t *identity_uses(const struct profile *profile)
{
    uint8_t *uses = memory_zeroed(profile->functions.count, 1);
    ARRAY_EACH (location, profile->locations)
        uses[location->function] |= location->inlined_at == UNKNOWN ? USE_REAL : USE_INLINED;
    ARRAY_EACH (arc, profile->arcs)
        uses[arc->callee] |= USE_CALLED;
    return uses;
}

static enum function_start start_of(const struct profile *profile, const struct function *function)
{
    if (!function->line || function->file == UNKNOWN)
        return START_UNKNOWN;
    /* Without an object, it did not come through a binary. */
    enum function_start start = profile->producer->start;
    return start == START_DECLARED && function->object == UNKNOWN ? START_LOWEST : start;
}

struct identity identity_of(struct arena *arena, const struct profile *profile, uint32_t function)
{
    const struct function *record = &profile->functions.at[function];
    const char *name = name_readable(arena, record->name);
    const char *plain_name = name_without_clone(arena, name);
    return (struct identity){
        .raw_name = record->name,
        .name = name,
        .plain_name = plain_name,
        .object_path = profile->objects.at[record->object].path,
        .file = record->file,
        .object = record->object,
        .line = record->line,
        .twin = record->twin,
        .start = start_of(profile, record),
        .is_clone = plain_name != name,
    };
}

uint32_t identity_signature(const struct identity *identity)
{
    return identity->twin & SIGNATURE_BIT ? identity->twin
                                          : name_signature_number(identity->plain_name);
}

bool identity_has_parameters(const struct identity *identity)
{
    const char *close = strrchr(identity->plain_name, ')');
    return close && !strpbrk(close, ":>}") &&
           !span_ends(span_of(identity->plain_name), "operator()");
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

/* UINT32_MAX where the lines tell nothing. */
static uint32_t distance_of_starts(const struct identity *a, const struct identity *b)
{
    if (a->file != b->file || !a->line || !b->line)
        return UINT32_MAX;
    const struct identity *later = a->line > b->line ? a : b;
    uint32_t distance = later->line - MIN(a->line, b->line);
    bool precedes_declaration = distance && later->start == START_DECLARED;
    return precedes_declaration || distance > IDENTITY_LONGEST_HEADING ? UINT32_MAX : distance;
}

uint64_t identity_likeness(const struct identity *known, const struct identity *other)
{
    bool is_numbered = other->twin & SIGNATURE_BIT;
    bool same_plain_name = is_numbered ? other->twin == name_signature_number(known->plain_name)
                                       : equal_but_for_spaces(known->plain_name, other->plain_name);
    bool are_overloads = !same_plain_name && identity_has_parameters(known) &&
                         (is_numbered || identity_has_parameters(other));
    if (are_overloads || (name_is_missing(other->name) && known->object != other->object))
        return 0;
    uint64_t score = 1;
    score = score << 1 | (known->file == other->file && other->file != UNKNOWN);
    score = score << 1 | same_plain_name;
    score = score << 1 | (strcmp(known->name, other->name) == 0);
    score = score << 1 | (known->is_clone == other->is_clone);
    score = score << 32 | (UINT32_MAX - distance_of_starts(known, other));
    return score << 1 | (known->object == other->object);
}

void identity_learn(struct identity *known, const struct identity *other)
{
    bool knows_better = other->start > known->start &&
                        (other->file == known->file || other->start == START_DECLARED);
    if (known->file == UNKNOWN || knows_better) {
        known->file = other->file;
        known->line = other->line;
        known->start = other->start;
    }
    if (known->object == UNKNOWN)
        known->object = other->object;
    if (!identity_has_parameters(known) && identity_has_parameters(other))
        known->plain_name = other->plain_name;
    known->only_inlined = known->only_inlined && other->only_inlined;
}

struct span identity_key(const struct identity *identity, unsigned round, struct buffer *key)
{
    static const struct {
        bool file, object, parameters;
    } rounds[IDENTITY_ROUNDS] = {
        {.file = true, .object = true, .parameters = true},
        {.file = true, .parameters = true},
        {.object = true, .parameters = true},
        {.parameters = true},
        {.file = true},
    };
    AUTO(arena) arena = {0};
    key->size = 0;
    buffer_printf(key, "%u %s/%s", rounds[round].file ? identity->file : 0,
                  rounds[round].object ? path_basename(identity->object_path) : "",
                  rounds[round].parameters ? identity->plain_name
                                           : name_stem(&arena, identity->plain_name));
    return buffer_span(key);
}
