#include "annotate/analysis/query/instructions.h"

#include "annotate/analysis/tally/part.h"
#include "parsers/base/buffer.h"

struct gathering {
    const struct tally *tally;
    const bool *wanted_lines;
    struct code code;
    struct index index;
    struct strings binaries;
    struct buffer name;
};

static uint32_t binary_of(struct gathering *gathering, const struct object *object, uint16_t kind)
{
    gathering->name.size = 0;
    buffer_add_char(&gathering->name, (char)('0' + kind));
    buffer_add_string(&gathering->name, object->path);
    return strings_id(&gathering->binaries, buffer_span(&gathering->name));
}

/* NULL if the location has no address, or is not wanted. */
static struct code_row *row_for(struct gathering *gathering, const struct part *part, uint32_t id)
{
    const struct profile *profile = part->profile;
    const struct location *location = &profile->locations.at[id];
    uint32_t line = part_line(gathering->tally, part, id);
    if (location->address_kind == ADDRESS_NONE ||
        (gathering->wanted_lines && !gathering->wanted_lines[line]))
        return NULL;
    struct code *code = &gathering->code;
    uint32_t object = profile->functions.at[profile_outermost(profile, id)->function].object;
    struct code_row key = {
        .address = location->address,
        .line = line,
        .function = line == UNKNOWN ? part_real_function(part, id) : UNKNOWN,
        .binary = binary_of(gathering, &profile->objects.at[object], location->address_kind),
        .costs = code->rows.count,
        .object = part->objects[object],
    };
    uint32_t found =
        index_intern(&gathering->index, KEYED(code->rows, offsetof(struct code_row, costs)), &key);
    if (found == code->rows.count) {
        ARRAY_PUSH(code->rows, key);
        costs_extend(&code->costs, code->rows.count);
    }
    struct code_row *row = &code->rows.at[found];
    if (!row->text && location->address_kind == ADDRESS_LINKED)
        row->text = profile_instruction(profile, object, location->address);
    return row;
}

static void gather_part(struct gathering *gathering, const struct part *part)
{
    const struct profile *profile = part->profile;
    for (uint32_t id = 0; id < profile->self.rows; id++) {
        const int64_t *costs = costs_read(&profile->self, id);
        const struct code_row *row =
            costs_any(costs, profile->events.count) ? row_for(gathering, part, id) : NULL;
        if (row)
            tally_add_counts(tally_part_row(part, &gathering->code.costs, row->costs), costs,
                             profile->events.count);
    }
    ARRAY_EACH (jump, profile->jumps) {
        struct code_row *row = row_for(gathering, part, jump->site);
        if (!row)
            continue;
        row->jumps = true;
        row->conditional = row->conditional || jump->conditional;
        row->executed = decimal_saturating_add(row->executed, jump->executed);
        row->taken = decimal_saturating_add(row->taken, jump->taken);
    }
}

static int in_order(const void *left, const void *right)
{
    const struct code_row *a = left, *b = right;
    if (a->line != b->line)
        return ORDER(a->line, b->line);
    if (a->function != b->function)
        return ORDER(a->function, b->function);
    return a->binary != b->binary ? ORDER(a->binary, b->binary) : ORDER(a->address, b->address);
}

struct code instructions_of(const struct tally *tally, const bool *wanted_lines)
{
    struct gathering gathering = {
        .tally = tally, .wanted_lines = wanted_lines, .code.costs.width = tally->columns.count};
    ARRAY_EACH (part, tally->parts)
        gather_part(&gathering, part);
    ARRAY_SORT(gathering.code.rows, in_order);
    index_free(&gathering.index);
    strings_free(&gathering.binaries);
    buffer_free(&gathering.name);
    return gathering.code;
}

void instructions_free(struct code *code)
{
    free(code->rows.at);
    costs_free(&code->costs);
    *code = (struct code){0};
}

struct code_range instructions_at(const struct code *code, uint32_t line, uint32_t function)
{
    struct code_row first = {.line = line, .function = line == UNKNOWN ? function : UNKNOWN};
    uint32_t low = 0, high = code->rows.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (in_order(&code->rows.at[middle], &first) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < code->rows.count && code->rows.at[high].line == line &&
           code->rows.at[high].function == first.function)
        high++;
    return (struct code_range){low < high ? &code->rows.at[low] : NULL, high - low};
}
