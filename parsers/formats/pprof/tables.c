#include "parsers/formats/pprof/tables.h"

#include "parsers/formats/heap/frames.h"

#include <inttypes.h>
#include <limits.h>

enum {
    MOST_INLINED = 1000,
    MOST_SHARED_BYTES = 1000, /* Of a mapping or a function, which is decoded at each use. */
};

bool pprof_whole_input(struct input *input, struct buffer *bytes)
{
    enum {
        BLOCK = 256 * 1024
    };
    for (size_t size = BLOCK; size == BLOCK; bytes->size += size) {
        if (bytes->size >= LIMIT_WHOLE_PROFILE_BYTES)
            return diag_error(input->diag, input->name, 0, "larger than the limit of %d MiB",
                              LIMIT_WHOLE_PROFILE_BYTES >> 20);
        size = input_bytes(input, buffer_reserve(bytes, BLOCK), BLOCK);
    }
    return !input->failed;
}

bool pprof_fail(struct pprof_tables *tables, const char *format, ...)
{
    if (tables->failed)
        return false;
    tables->failed = true;
    AUTO(arena) arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vprintf(&arena, format, arguments);
    va_end(arguments);
    return reading_error(tables->reading, "at byte %zu of the profile: %s",
                         (size_t)(tables->at.at - tables->file.at), cause);
}

void pprof_numbers(struct pprof_tables *tables, struct span message, uint64_t numbers[WIRE_FIELDS])
{
    if (!wire_numbers(message, numbers))
        pprof_fail(tables, "the record is damaged");
}

static void add_record(struct pprof_tables *tables, struct pprof_records *records)
{
    uint64_t numbers[WIRE_FIELDS];
    pprof_numbers(tables, tables->at, numbers);
    struct pprof_record record = {numbers[RECORD_ID], tables->at, {NO_ID, NO_ID}};
    if (records != &tables->locations && tables->at.size > MOST_SHARED_BYTES)
        pprof_fail(tables, "the record is larger than the limit of %d bytes", MOST_SHARED_BYTES);
    uint32_t count = records->count;
    if (ARRAY_INTERN(*records, &records->index, sizeof record.id, record) != count)
        pprof_fail(tables,
                   "the id %" PRIu64 " is used twice; if files were joined, give each on its own",
                   record.id);
}

bool pprof_gather(struct pprof_tables *tables)
{
    struct span rest = tables->file;
    for (struct wire_field field; !tables->failed && wire_take_field(&rest, &field);) {
        tables->at = field.bytes;
        if (!field.has_bytes && field.number <= PROFILE_STRING)
            pprof_fail(tables, "a number stands where a record must");
        else if (field.number == PROFILE_STRING)
            ARRAY_PUSH(tables->strings, (struct pprof_string){field.bytes, NULL, NO_ID, NO_ID});
        else if (field.number == PROFILE_MAPPING)
            add_record(tables, &tables->mappings);
        else if (field.number == PROFILE_LOCATION)
            add_record(tables, &tables->locations);
        else if (field.number == PROFILE_FUNCTION)
            add_record(tables, &tables->functions);
    }
    tables->at = rest;
    if (rest.size && !wire_is_unfinished(rest))
        pprof_fail(tables, "the data is damaged; was it saved or sent as text?");
    if (!tables->strings.count)
        pprof_fail(tables, "the file was cut short before its names; record it again");
    else if (tables->strings.at->bytes.size)
        pprof_fail(tables, "the first of its strings is not the empty one");
    if (rest.size && !tables->failed)
        reading_cut_short(tables->reading, "its last record is unfinished");
    return !tables->failed;
}

void pprof_tables_free(struct pprof_tables *tables)
{
    struct pprof_records *all[] = {&tables->mappings, &tables->locations, &tables->functions};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        free(all[i]->at);
        index_free(&all[i]->index);
    }
    free(tables->strings.at);
}

static void fail_as_missing(struct pprof_tables *tables, const char *noun, uint64_t id)
{
    pprof_fail(tables, "there is no %s %" PRIu64 ", so the file was cut short or is damaged", noun,
               id);
}

static struct pprof_string *string_at(struct pprof_tables *tables, uint64_t index)
{
    if (index >= tables->strings.count)
        fail_as_missing(tables, "string", index);
    return &tables->strings.at[index < tables->strings.count ? index : 0];
}

const char *pprof_text(struct pprof_tables *tables, uint64_t index)
{
    struct pprof_string *string = string_at(tables, index);
    if (!string->text)
        string->text = build_text(tables->reading->profile, string->bytes);
    return string->text;
}

static uint32_t file_named(struct pprof_tables *tables, uint64_t index)
{
    struct pprof_string *string = string_at(tables, index);
    if (string->file == NO_ID)
        string->file = build_file(tables->reading->profile, string->bytes);
    return string->file;
}

/* NULL, with a message, if there is none. */
static struct pprof_record *find(struct pprof_tables *tables, struct pprof_records *records,
                                 const char *noun, uint64_t id)
{
    uint32_t found = index_find(&records->index, KEYED(*records, sizeof id), &id);
    if (found == NO_ID)
        fail_as_missing(tables, noun, id);
    return found == NO_ID ? NULL : &records->at[found];
}

static uint32_t object_of(struct pprof_tables *tables, const uint64_t mapping[WIRE_FIELDS])
{
    struct profile *profile = tables->reading->profile;
    struct pprof_string *path = string_at(tables, mapping[MAPPING_FILE]);
    if (path->object != NO_ID)
        return path->object;
    path->object = build_object(profile, path->bytes);
    /* Go's own build ids are not the linker's. */
    struct span id = span_head(string_at(tables, mapping[MAPPING_BUILD_ID])->bytes, 128);
    const char *text = build_text(profile, id);
    if (path->object != UNKNOWN && !text[strspn(text, "0123456789abcdef")])
        profile->objects.at[path->object].build_id = text;
    return path->object;
}

/* Some writers have only names, such as "parse (app/main.py:12)". */
static uint32_t place_in_name(struct pprof_tables *tables, struct pprof_record *function,
                              const char *name)
{
    struct profile *profile = tables->reading->profile;
    if (function->made[0] == NO_ID) {
        struct span text = {name, strnlen(name, PATH_MAX)};
        uint32_t place = span_ends(text, ")") ? heap_frame_of(profile, text).location : UNKNOWN;
        function->made[0] = profile->locations.at[place].file != UNKNOWN ? place : UNKNOWN;
    }
    return function->made[0];
}

static struct location read_line(struct pprof_tables *tables, struct span message, uint32_t object)
{
    struct profile *profile = tables->reading->profile;
    uint64_t line[WIRE_FIELDS], of[WIRE_FIELDS];
    pprof_numbers(tables, message, line);
    struct pprof_record *record =
        line[LINE_FUNCTION] ? find(tables, &tables->functions, "function", line[LINE_FUNCTION])
                            : NULL;
    if (!record)
        return (struct location){0};
    pprof_numbers(tables, record->bytes, of);
    const char *name = pprof_text(tables, of[FUNCTION_NAME]);
    struct function function = {
        .name = *name ? name : pprof_text(tables, of[FUNCTION_SYSTEM_NAME]),
        .file = file_named(tables, of[FUNCTION_FILE]),
        .object = object,
        .line = of[FUNCTION_START] <= INT32_MAX ? (uint32_t)of[FUNCTION_START] : 0,
    };
    if (function.file == UNKNOWN && place_in_name(tables, record, function.name) != UNKNOWN)
        return profile->locations.at[record->made[0]];
    /* Java writes negative lines for native code. */
    bool has_line = function.file != UNKNOWN && line[LINE_NUMBER] <= UINT32_MAX;
    return (struct location){.function = build_function_from(profile, function),
                             .file = function.file,
                             .line = has_line ? (uint32_t)line[LINE_NUMBER] : 0};
}

static struct location at_address(struct location location, uint32_t object, uint64_t offset,
                                  bool is_caller)
{
    location.address = offset;
    location.address_kind = object != UNKNOWN ? ADDRESS_FILE_OFFSET : ADDRESS_RUN_TIME;
    location.flags = is_caller ? LOCATION_RETURN_ADDRESS : 0;
    return location;
}

uint32_t pprof_bare_location(struct profile *profile, uint32_t object, uint64_t offset,
                             bool is_caller)
{
    struct location bare = {.function =
                                build_function(profile, SPAN(UNKNOWN_SYMBOL), UNKNOWN, object)};
    return build_location(profile, at_address(bare, object, offset, is_caller));
}

/* The first mapping is the program's. As an object, it can be matched with --binary. */
static uint32_t in_unnamed_program(struct profile *profile, const uint64_t mapping[WIRE_FIELDS],
                                   uint64_t address, bool is_caller)
{
    uint32_t object = build_object(profile, SPAN("(program)"));
    struct location bare = {.function =
                                build_function(profile, SPAN(UNKNOWN_SYMBOL), UNKNOWN, object)};
    bare = at_address(bare, object, address + mapping[MAPPING_OFFSET] - mapping[MAPPING_START],
                      is_caller);
    bare.address_kind = mapping[MAPPING_START] ? ADDRESS_FILE_OFFSET : ADDRESS_RUN_TIME;
    return build_location(profile, bare);
}

/* Its lines are innermost first. An address is kept only where the binary has more to tell. */
static uint32_t read_location(struct pprof_tables *tables, struct span message, bool is_caller)
{
    struct profile *profile = tables->reading->profile;
    uint64_t place[WIRE_FIELDS], mapping[WIRE_FIELDS] = {0};
    pprof_numbers(tables, message, place);
    const struct pprof_record *record =
        place[PLACE_MAPPING] ? find(tables, &tables->mappings, "mapping", place[PLACE_MAPPING])
                             : NULL;
    if (record)
        pprof_numbers(tables, record->bytes, mapping);
    uint32_t object = object_of(tables, mapping), chain = UNKNOWN;
    uint64_t address = place[PLACE_ADDRESS];
    if (address && object != UNKNOWN)
        address += mapping[MAPPING_OFFSET] - mapping[MAPPING_START];

    AUTO_FREE ARRAY(struct location) lines = {0};
    for (struct wire_field field; !tables->failed && wire_take_field(&message, &field);) {
        if (field.number == PLACE_LINE)
            ARRAY_PUSH(lines, read_line(tables, field.bytes, object));
        if (lines.count > MOST_INLINED)
            pprof_fail(tables, "a location has more lines than the limit of %d", MOST_INLINED);
    }
    if (!lines.count && address && object == UNKNOWN && (!record || record == tables->mappings.at))
        return in_unnamed_program(profile, mapping, address, is_caller);
    if (!lines.count)
        return address ? pprof_bare_location(profile, object, address, is_caller) : UNKNOWN;
    if (lines.count == 1 && !lines.at->line && address)
        *lines.at = at_address(*lines.at, object, address, is_caller);
    while (lines.count--) {
        lines.at[lines.count].inlined_at = chain;
        chain = build_location(profile, lines.at[lines.count]);
    }
    return chain;
}

uint32_t pprof_location(struct pprof_tables *tables, uint64_t id, bool is_caller)
{
    struct pprof_record *record = find(tables, &tables->locations, "location", id);
    if (record && record->made[is_caller] == NO_ID)
        record->made[is_caller] = read_location(tables, record->bytes, is_caller);
    return record ? record->made[is_caller] : UNKNOWN;
}
