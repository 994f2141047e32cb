#include "annotate/archive/xml/tables_read.h"

#include "parsers/model/builder.h"

enum {
    KNOWN_FLAGS = LOCATION_RETURN_ADDRESS | LOCATION_REENTERED | LOCATION_HAS_SYMBOL_OFFSET,
};

static struct span take_cell(struct table_reader *reader)
{
    struct span row = reader->row;
    size_t size = 0;
    while (size < row.size && row.at[size] != ' ')
        size++;
    reader->row = span_from(row, size + 1);
    return span_head(row, size);
}

static void refuse_cell(struct table_reader *reader, struct span cell, const char *what)
{
    if (cell.size)
        xml_fail(reader->in, "'%.*s' is not a possible %s here", SPAN_ARG(span_head(cell, 40)),
                 what);
    else
        xml_fail(reader->in, "the row lacks its %s", what);
}

/* Nearly every cell is a few digits, which cannot overflow. False, taking nothing, for any other.
 */
static inline bool take_short_number(struct table_reader *reader, int64_t most, int64_t *number)
{
    enum {
        MOST_DIGITS = 18
    };
    struct span row = reader->row;
    size_t size = 0;
    int64_t sum = 0;
    for (; size < MIN(row.size, (size_t)MOST_DIGITS) && is_digit(row.at[size]); size++)
        sum = sum * 10 + (row.at[size] - '0');
    if (!size || sum > most || (size < row.size && row.at[size] != ' '))
        return false;
    reader->row = span_from(row, size + 1);
    *number = sum;
    return true;
}

/* From 0 to `most`; and 0 after a fault. */
static inline int64_t take_number(struct table_reader *reader, const char *what, int64_t most)
{
    int64_t short_number;
    if (take_short_number(reader, most, &short_number))
        return short_number;
    struct span cell = take_cell(reader);
    uint64_t number;
    if (span_to_unsigned(cell, &number) && most >= 0 && number <= (uint64_t)most)
        return (int64_t)number;
    refuse_cell(reader, cell, what);
    return 0;
}

static uint32_t take_small(struct table_reader *reader, const char *what, uint32_t most)
{
    return (uint32_t)take_number(reader, what, most);
}

static uint32_t take_id(struct table_reader *reader, const char *what, const struct id_list *ids)
{
    int64_t id = take_number(reader, what, (int64_t)ids->count - 1);
    return ids->count ? ids->at[id] : UNKNOWN;
}

static uint64_t take_address(struct table_reader *reader)
{
    struct span cell = take_cell(reader);
    uint64_t address = 0;
    if (!span_to_hex(cell, &address))
        refuse_cell(reader, cell, "address");
    return address;
}

static const int64_t *take_costs(struct table_reader *reader)
{
    for (uint32_t i = 0; i < reader->profile->events.count; i++) {
        reader->costs[i] = 0;
        if (!reader->row.size || take_short_number(reader, INT64_MAX, &reader->costs[i]))
            continue;
        struct span cell = take_cell(reader);
        if (!xml_parse_integer(cell, &reader->costs[i]) || reader->costs[i] == INT64_MIN)
            refuse_cell(reader, cell, "cost");
    }
    return reader->costs;
}

/* Adds the sizes of the costs last taken to a table's. False if that passes 63 bits. */
static bool stay_in_bounds(const struct table_reader *reader, uint64_t *magnitudes)
{
    for (uint32_t i = 0; i < reader->profile->events.count; i++) {
        magnitudes[i] += decimal_magnitude(reader->costs[i]);
        if (magnitudes[i] > INT64_MAX)
            return false;
    }
    return true;
}

/* Each of the following reads one row, and is false if a sum overflows. */

/* 17 4 2 14 0 1 11a9 0 0 2097152 1048576 */
static bool read_location(struct table_reader *reader)
{
    uint32_t id = reader->locations.count;
    if (take_small(reader, "location id", UINT32_MAX) != id)
        xml_fail(reader->in, "expected location %u here", id);
    struct location location = {0};
    location.function = take_id(reader, "function", &reader->functions);
    location.file = take_id(reader, "file", &reader->files);
    location.line = take_small(reader, "line", UINT32_MAX);
    /* Only an earlier row will do, so every chain ends. */
    uint32_t outer = take_small(reader, "inlining location", id ? id - 1 : 0);
    uint32_t depth = outer ? reader->inline_depths.at[outer] + 1 : 0;
    if (depth > LIMIT_STACK_FRAMES)
        xml_fail(reader->in, "an inline chain is longer than the limit of %d", LIMIT_STACK_FRAMES);
    location.inlined_at = outer ? reader->locations.at[outer] : UNKNOWN;
    location.address_kind = (uint16_t)take_small(reader, "address kind", ADDRESS_EITHER);
    location.address = take_address(reader);
    location.symbol_offset = take_small(reader, "symbol offset", UINT32_MAX);
    location.flags = (uint16_t)take_small(reader, "set of flags", KNOWN_FLAGS);
    uint32_t built = build_location(reader->profile, location);
    ARRAY_PUSH(reader->locations, built);
    ARRAY_PUSH(reader->inline_depths, depth);
    return !reader->row.size || build_self(reader->profile, built, take_costs(reader));
}

/* 21 5 0 1 2523 */
static bool read_arc(struct table_reader *reader)
{
    struct arc arc = {0};
    arc.site = take_id(reader, "location", &reader->locations);
    arc.callee = take_id(reader, "function", &reader->functions);
    arc.reenters = take_small(reader, "re-entry mark", 1);
    arc.count = take_number(reader, "call count", INT64_MAX);
    return build_arc(reader->profile, arc, reader->arcs_have_costs ? take_costs(reader) : NULL);
}

/* 4 1250 */
static bool read_inclusive(struct table_reader *reader)
{
    uint32_t function = take_id(reader, "function", &reader->functions);
    return build_stated_inclusive(reader->profile, function, take_costs(reader));
}

/* 3 17 21 2 77500000 310 */
static bool read_stack(struct table_reader *reader)
{
    uint32_t depth = take_small(reader, "stack depth", LIMIT_STACK_FRAMES);
    reader->frames.count = 0;
    while (reader->frames.count < depth && !reader->in->failed)
        ARRAY_PUSH(reader->frames, take_id(reader, "location", &reader->locations));
    const int64_t *costs = take_costs(reader);
    ARRAY_PUSH(reader->stacks,
               build_stack_id(reader->profile, reader->frames.at, reader->frames.count));
    return stay_in_bounds(reader, reader->stack_magnitudes) &&
           build_stack_only(reader->profile, reader->frames.at, reader->frames.count, costs);
}

/* 3 1 2500000 10 */
static bool read_labelled(struct table_reader *reader)
{
    struct labelled part = {.stack = reader->stacks.count
                                         ? take_id(reader, "stack", &reader->stacks)
                                         : take_id(reader, "location", &reader->locations)};
    part.labels = take_id(reader, "set of labels", &reader->label_sets);
    const int64_t *costs = take_costs(reader);
    if (!stay_in_bounds(reader, reader->labelled_magnitudes))
        return false;
    for (uint32_t i = 0; i < reader->profile->events.count; i++)
        reader->labelled_totals[i] += costs[i];
    return build_labelled(reader->profile, part, costs);
}

/* 183204 4508096 */
static bool read_snapshot(struct table_reader *reader)
{
    struct snapshot snapshot = {.time = take_number(reader, "time", INT64_MAX)};
    snapshot.value = take_number(reader, "size", INT64_MAX);
    ARRAY_PUSH(reader->profile->snapshots, snapshot);
    return true;
}

/* 18 11a0 1 1049600 1048576 */
static bool read_jump(struct table_reader *reader)
{
    struct jump jump = {0};
    jump.site = take_id(reader, "location", &reader->locations);
    jump.target = take_address(reader);
    jump.conditional = take_small(reader, "condition mark", 1);
    jump.executed = take_number(reader, "jump count", INT64_MAX);
    jump.taken = take_number(reader, "jump count", INT64_MAX);
    return build_jump(reader->profile, jump);
}

/* 1 11a9 add eax, dword ptr [rdx] */
static bool read_instruction(struct table_reader *reader)
{
    uint32_t object = take_id(reader, "object", &reader->objects);
    uint64_t address = take_address(reader);
    build_instruction(reader->profile, object, address, reader->row);
    reader->row.size = 0;
    return true;
}

static void read_rows(struct table_reader *reader, bool (*read_row)(struct table_reader *reader))
{
    struct xml_in *in = reader->in;
    struct span rows = xml_content(in);
    if (reader->skips_code && (read_row == read_jump || read_row == read_instruction))
        return;
    for (; !in->failed && span_take_line(&rows, &reader->row); in->line++) {
        reader->row = span_trim_left(reader->row);
        if (!reader->row.size)
            continue;
        if (!read_row(reader))
            xml_fail(in, OVERFLOW_CAUSE);
        if (reader->row.size)
            xml_fail(in, "the row has more numbers than its table has columns");
    }
}

bool tables_read(struct table_reader *reader)
{
    static const struct {
        const char *element;
        bool (*read_row)(struct table_reader *reader);
    } tables[] = {
        {"locations", read_location},  {"arcs", read_arc},
        {"inclusive", read_inclusive}, {"stacks", read_stack},
        {"jumps", read_jump},          {"instructions", read_instruction},
        {"labelled", read_labelled},   {"snapshots", read_snapshot},
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (xml_is(reader->in, tables[i].element)) {
            read_rows(reader, tables[i].read_row);
            return true;
        }
    }
    return false;
}

void table_reader_free(struct table_reader *reader)
{
    struct id_list *lists[] = {&reader->objects,   &reader->files,         &reader->functions,
                               &reader->locations, &reader->inline_depths, &reader->frames,
                               &reader->stacks,    &reader->label_sets};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        free(lists[i]->at);
}
