#include "annotate/symbols/dwarf/unit.h"

#include "annotate/symbols/dwarf/entry.h"
#include "annotate/symbols/dwarf/inlined_names.h"
#include "annotate/symbols/dwarf/line_program.h"
#include "annotate/symbols/dwarf/optimisation.h"
#include "parsers/base/path.h"

#include <dwarf.h>

/* libdw keeps each file's name at one address, so the address is the key. */
struct known_path {
    const char *given, *whole;
};

/* An entry whose children are being visited, and the function that they belong to. */
struct level {
    Dwarf_Die entry;
    const struct inline_scope *scope;
};

struct unit_reading {
    struct place_run places;
    struct arena *arena;
    const char *folder; /* Where the compiler ran, or NULL. */
    ARRAY(struct known_path) paths;
    struct index path_index;
    struct debug_names names;
    Dwarf_Files *files;
    uint32_t next_place; /* The first at or after `next_address`. */
    uint64_t next_address;
};

static uint32_t count_below(struct place_run places, uint64_t address)
{
    uint32_t low = 0, high = places.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (places.at[middle]->address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct place_run unit_places_within(struct place_run places, uint64_t low, uint64_t high)
{
    if (low == 0 || low >= high)
        return (struct place_run){0};
    uint32_t first = count_below(places, low);
    return (struct place_run){places.at + first, count_below(places, high) - first};
}

/* libdw puts the compiler's folder before some names already, which shows if that is relative. */
static const char *join_path(const struct unit_reading *reading, const char *path)
{
    struct span rest = span_of(path);
    if (*path != '/' && reading->folder && *reading->folder &&
        !(span_take(&rest, reading->folder) && span_starts(rest, "/")))
        path = arena_printf(reading->arena, "%s/%s", reading->folder, path);
    return path_normalise(reading->arena, path);
}

static const char *whole_path(struct unit_reading *reading, const char *given)
{
    if (!given || strcmp(given, "???") == 0)
        return "";
    uint32_t id = index_intern(&reading->path_index, KEYED(reading->paths, sizeof given), &given);
    if (id == reading->paths.count)
        ARRAY_PUSH(reading->paths, (struct known_path){given, join_path(reading, given)});
    return reading->paths.at[id].whole;
}

static uint32_t number_of(Dwarf_Attribute *attribute)
{
    Dwarf_Word number;
    return dwarf_formudata(attribute, &number) == 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
}

/* The attribute may come from another unit, whose table of files it then refers to. libdw's own
 * dwarf_decl_file rejects file 0, which clang uses in DWARF 5. */
static const char *file_of(struct unit_reading *reading, Dwarf_Attribute *attribute)
{
    Dwarf_Die unit;
    Dwarf_Files *files;
    size_t count;
    if (!attribute || !dwarf_cu_die(attribute->cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, &count) != 0)
        return "";
    return whole_path(reading, dwarf_filesrc(files, number_of(attribute), NULL, NULL));
}

static void note_declaration(struct unit_reading *reading, Dwarf_Die *entry,
                             struct inline_scope *scope)
{
    Dwarf_Attribute attribute;
    scope->file = file_of(reading, entry_attribute(entry, DW_AT_decl_file, &attribute));
    scope->line = number_of(entry_attribute(entry, DW_AT_decl_line, &attribute));
}

static const struct inline_scope *new_scope(struct unit_reading *reading, Dwarf_Die *entry,
                                            const struct inline_scope *caller)
{
    Dwarf_Attribute attribute;
    struct inline_scope *scope = arena_alloc(reading->arena, 1, sizeof *scope);
    scope->name = "";
    note_declaration(reading, entry, scope);
    if (caller) {
        struct debug_name name = inlined_name_of(&reading->names, entry, reading->arena);
        scope->name = name.text;
        if (!scope->line &&
            name.owner.addr) /* gcc gives the place of a lambda only for its class. */
            note_declaration(reading, &name.owner, scope);
    }
    scope->unoptimised = !caller && optimisation_was_off(entry);
    scope->caller = caller;
    scope->call_file = file_of(reading, dwarf_attr(entry, DW_AT_call_file, &attribute));
    scope->call_line = number_of(dwarf_attr(entry, DW_AT_call_line, &attribute));
    return scope;
}

/* Gives the function the places that it covers, which its children may take over. NULL if none. */
static const struct inline_scope *claim_places(struct unit_reading *reading, Dwarf_Die *entry,
                                               const struct inline_scope *caller)
{
    /* Most entries only declare a function, and this finds that out without reading them. */
    if (!dwarf_hasattr(entry, DW_AT_low_pc) && !dwarf_hasattr(entry, DW_AT_ranges))
        return NULL;
    const struct inline_scope *scope = NULL;
    Dwarf_Addr base, low, high;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &low, &high)) > 0;) {
        struct place_run covered = unit_places_within(reading->places, low, high);
        if (covered.count && !scope)
            scope = new_scope(reading, entry, caller);
        for (uint32_t i = 0; i < covered.count; i++)
            covered.at[i]->scope = scope;
    }
    return scope;
}

/* Whether the entry's children can hold code. Sets `scope` to theirs. */
static bool visit(struct unit_reading *reading, Dwarf_Die *entry, const struct inline_scope **scope)
{
    switch (dwarf_tag(entry)) {
    case DW_TAG_subprogram: /* It may hold nested functions, whose code lies elsewhere. */
        *scope = claim_places(reading, entry, NULL);
        return true;
    case DW_TAG_inlined_subroutine:
        *scope = *scope ? claim_places(reading, entry, *scope) : NULL;
        return *scope != NULL;
    case DW_TAG_lexical_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
    case DW_TAG_namespace:
    case DW_TAG_module:
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
    case DW_TAG_enumeration_type:
        return true;
    default:
        return false;
    }
}

static void find_scopes(struct unit_reading *reading, Dwarf_Die *unit)
{
    ARRAY(struct level) levels = {0};
    struct level level = {0};
    if (dwarf_child(unit, &level.entry) == 0)
        ARRAY_PUSH(levels, level);
    while (levels.count) {
        struct level *top = &levels.at[levels.count - 1];
        level.scope = top->scope;
        bool descends = visit(reading, &top->entry, &level.scope) &&
                        dwarf_child(&top->entry, &level.entry) == 0;
        if (dwarf_siblingof(&top->entry, &top->entry) != 0)
            levels.count--;
        if (descends)
            ARRAY_PUSH(levels, level);
    }
    free(levels.at);
}

static void give_line(void *context, const struct address_range *range)
{
    struct unit_reading *reading = context;
    struct place_run places = reading->places;
    uint32_t at =
        range->low == reading->next_address ? reading->next_place : count_below(places, range->low);
    for (; at < places.count && places.at[at]->address < range->high; at++) {
        places.at[at]->file =
            whole_path(reading, dwarf_filesrc(reading->files, range->file, NULL, NULL));
        places.at[at]->line = *places.at[at]->file ? range->line : 0;
    }
    reading->next_place = at;
    reading->next_address = range->high;
}

static void find_lines(struct unit_reading *reading, Dwarf_Die *unit, struct line_section lines)
{
    Dwarf_Attribute attribute;
    Dwarf_Word offset;
    size_t count;
    if (dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset) == 0 &&
        dwarf_getsrcfiles(unit, &reading->files, &count) == 0)
        line_program_run(span_from(lines.bytes, offset), lines.big_endian, give_line, reading);
}

static const char *split_name(struct unit_reading *reading, Dwarf_Die *unit)
{
    const char *name = entry_text(unit, DW_AT_dwo_name);
    return whole_path(reading, name ? name : entry_text(unit, DW_AT_GNU_dwo_name));
}

const char *unit_read(Dwarf_Die *unit, struct line_section lines, struct place_run places,
                      struct arena *arena)
{
    Dwarf_Attribute attribute;
    struct unit_reading reading = {
        .places = places,
        .arena = arena,
        .folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute)),
    };
    find_lines(&reading, unit, lines);
    /* With -gsplit-dwarf the functions are in a file of their own, but clang can leave a copy. */
    uint8_t type;
    Dwarf_Die split;
    bool is_split = dwarf_cu_info(unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
                    type == DW_UT_skeleton;
    find_scopes(&reading, is_split && split.addr ? &split : unit);
    bool is_missing = is_split && !split.addr && !dwarf_haschildren(unit);
    const char *missing = is_missing ? split_name(&reading, unit) : NULL;
    inlined_names_free(&reading.names);
    free(reading.paths.at);
    index_free(&reading.path_index);
    return missing;
}

void unit_list_files(Dwarf_Die *unit, bool with_table, struct strings *paths)
{
    AUTO(arena) arena = {0};
    Dwarf_Attribute attribute;
    struct unit_reading reading = {
        .arena = &arena, .folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute))};
    if (dwarf_diename(unit))
        strings_id(paths, span_of(join_path(&reading, dwarf_diename(unit))));
    size_t count = 0;
    if (!with_table || dwarf_getsrcfiles(unit, &reading.files, &count) != 0)
        return;
    for (size_t i = 0; i < count; i++) {
        const char *name = dwarf_filesrc(reading.files, i, NULL, NULL);
        if (name)
            strings_id(paths, span_of(join_path(&reading, name)));
    }
}
