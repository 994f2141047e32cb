#include "annotate/symbols/resolve/chains.h"

#include "annotate/symbols/dwarf/places.h"
#include "annotate/symbols/names/demangle.h"
#include "annotate/symbols/resolve/binaries.h"
#include "annotate/symbols/resolve/locator.h"
#include "parsers/base/path.h"
#include "parsers/model/builder.h"

/* Records of the profile, by a text. */
struct directory {
    struct strings keys;
    struct id_list ids;
};

/* Many inlined copies share a declaration, and with it the addresses of its texts. */
struct declared {
    const char *name, *file; /* The key, with `line`. */
    uint32_t line;
    uint32_t function;
};

/* One inlined copy, as it ran in a real function. */
struct copy {
    const struct inline_scope *scope; /* The key, with `host` and `flags`. */
    uint32_t host, flags;
    uint32_t function, call; /* `call` is a location. */
};

struct chaining {
    struct profile *profile;
    struct binary *binary;
    struct sightings spots;
    struct places places;
    uint32_t *asked; /* By spot: its place. */
    struct directory files, real_functions;
    ARRAY(struct declared) declared;
    ARRAY(struct copy) copies;
    struct index declared_index, copy_index;
    ARRAY(const struct inline_scope *) pending;
    struct arena arena;
};

#define COPIES(chaining) KEYED((chaining)->copies, offsetof(struct copy, function))

static void directory_add(struct directory *directory, const char *key, uint32_t id)
{
    if (strings_id(&directory->keys, span_of(key)) == directory->ids.count)
        ARRAY_PUSH(directory->ids, id);
}

static uint32_t directory_find(const struct directory *directory, const char *key)
{
    uint32_t at = strings_find(&directory->keys, span_of(key));
    return at < directory->ids.count ? directory->ids.at[at] : NO_ID;
}

static void directory_free(struct directory *directory)
{
    strings_free(&directory->keys);
    free(directory->ids.at);
}

static struct location *location_of(const struct chaining *chaining, const struct sighting *spot)
{
    return &chaining->profile->locations.at[spot->location];
}

static const struct place *place_of(const struct chaining *chaining, const struct sighting *spot)
{
    static const struct place nowhere;
    uint32_t asked = chaining->asked[spot - chaining->spots.at];
    return spot->placed ? &chaining->places.list.at[asked] : &nowhere;
}

/* The profiler read the same table of lines, so they tell a rebuilt program even where no code has
 * moved, and show how it spells each path. Valgrind misreads a few, as of code that was dropped. */
static bool match_lines(struct chaining *chaining)
{
    uint32_t compared = 0, differing = 0;
    const char *last_path = NULL;
    ARRAY_EACH (spot, chaining->spots) {
        const struct location *location = location_of(chaining, spot);
        const struct place *place = place_of(chaining, spot);
        if (!location->line || !place->line)
            continue;
        compared++;
        differing += location->line != place->line;
        const char *spelled = chaining->profile->files.at[location->file].path;
        if (location->line == place->line && place->file != last_path &&
            strcmp(path_basename(spelled), path_basename(place->file)) == 0) {
            directory_add(&chaining->files, place->file, location->file);
            last_path = place->file;
        }
    }
    return differing <=
           (binaries_is_newer(chaining->binary, chaining->profile) ? 0 : compared / 100);
}

static uint32_t file_of(struct chaining *chaining, const char *path)
{
    uint32_t known = directory_find(&chaining->files, path);
    return known != NO_ID ? known : build_file(chaining->profile, span_of(path));
}

/* Without symbols, callgrind names a function after the address that was called. */
static const struct symbol *start_of(const struct chaining *chaining, const struct sighting *spot)
{
    if (spot->stem)
        return binary_symbol_at(chaining->binary, spot->address);
    uint64_t called = strtoull(spot->name, NULL, 16);
    const struct symbol *symbol = binary_symbol_at(chaining->binary, called);
    return symbol && symbol->address == called ? symbol : NULL;
}

/* What the profiler would have written, had it found the debug file. */
static void supply_lines(struct chaining *chaining)
{
    struct profile *profile = chaining->profile;
    ARRAY_EACH (spot, chaining->spots) {
        const struct place *place = place_of(chaining, spot);
        if (!place->line)
            continue;
        struct location *location = location_of(chaining, spot);
        location->file = file_of(chaining, place->file);
        location->line = place->line;
        struct function *function = &profile->functions.at[location->function];
        const struct symbol *symbol = function->line ? NULL : start_of(chaining, spot);
        if (!symbol)
            continue;
        const struct place *start = places_answer(&chaining->places, symbol->address);
        if (!spot->stem)
            function->name =
                build_text(profile, span_of(name_readable(&chaining->arena, symbol->name)));
        function->file = file_of(chaining, start->file);
        function->line = start->line;
    }
}

/* Not the whole name, as DWARF has no parameters for a function that is private to its unit. */
static const char *identity(struct chaining *chaining, const char *readable,
                            const struct inline_scope *scope)
{
    return arena_printf(&chaining->arena, "%s\n%s\n%u", name_stem(&chaining->arena, readable),
                        scope->file, scope->line);
}

/* A function that is both called and inlined has one record. A clone keeps its own. */
static void list_real_functions(struct chaining *chaining)
{
    const struct profile *profile = chaining->profile;
    bool *seen = arena_alloc(&chaining->arena, profile->functions.count, sizeof *seen);
    ARRAY_EACH (spot, chaining->spots) {
        uint32_t id = location_of(chaining, spot)->function;
        const struct inline_scope *scope = seen[id] ? NULL : place_of(chaining, spot)->scope;
        if (!scope)
            continue;
        seen[id] = true;
        while (scope->caller)
            scope = scope->caller;
        profile->functions.at[id].build = locator_build(chaining->binary, scope);
        const char *name = name_readable(&chaining->arena, profile->functions.at[id].name);
        if (name_without_clone(&chaining->arena, name) == name)
            directory_add(&chaining->real_functions, identity(chaining, name, scope), id);
    }
}

static uint32_t add_function(struct chaining *chaining, const struct inline_scope *scope,
                             uint32_t object)
{
    struct profile *profile = chaining->profile;
    const char *name = name_readable(&chaining->arena, scope->name);
    uint32_t id = directory_find(&chaining->real_functions, identity(chaining, name, scope));
    if (id != NO_ID)
        return id;
    struct function function = {.name = build_text(profile, span_of(name)),
                                .file = file_of(chaining, scope->file),
                                .object = object,
                                .twin = places_twin(scope)};
    id = build_function_from(profile, function);
    if (!profile->functions.at[id].line)
        profile->functions.at[id].line = scope->line;
    return id;
}

static uint32_t function_of(struct chaining *chaining, const struct inline_scope *scope,
                            uint32_t host)
{
    struct declared key = {.name = scope->name, .file = scope->file, .line = scope->line};
    uint32_t at =
        index_intern(&chaining->declared_index,
                     KEYED(chaining->declared, offsetof(struct declared, function)), &key);
    if (at == chaining->declared.count) {
        key.function = add_function(chaining, scope, chaining->profile->functions.at[host].object);
        ARRAY_PUSH(chaining->declared, key);
    }
    return chaining->declared.at[at].function;
}

/* The calls of a chain have no address, so all instructions of a copy share them. */
static struct copy copy_of(struct chaining *chaining, const struct inline_scope *scope,
                           struct location real)
{
    struct copy key = {.host = real.function, .flags = real.flags};
    struct copy copy = {.function = real.function};
    for (key.scope = scope; key.scope && key.scope->caller; key.scope = key.scope->caller) {
        uint32_t at = index_find(&chaining->copy_index, COPIES(chaining), &key);
        if (at < chaining->copies.count) {
            copy = chaining->copies.at[at];
            break;
        }
        ARRAY_PUSH(chaining->pending, key.scope);
    }
    while (chaining->pending.count) {
        key.scope = chaining->pending.at[--chaining->pending.count];
        struct location call = {.function = copy.function,
                                .file = file_of(chaining, key.scope->call_file),
                                .line = key.scope->call_line,
                                .inlined_at = copy.call,
                                .flags = real.flags};
        copy = key;
        copy.call = build_location(chaining->profile, call);
        copy.function = function_of(chaining, key.scope, real.function);
        index_intern(&chaining->copy_index, COPIES(chaining), &copy);
        ARRAY_PUSH(chaining->copies, copy);
    }
    return copy;
}

static void add_chains(struct chaining *chaining)
{
    list_real_functions(chaining);
    ARRAY_EACH (spot, chaining->spots) {
        struct copy copy =
            copy_of(chaining, place_of(chaining, spot)->scope, *location_of(chaining, spot));
        location_of(chaining, spot)->function = copy.function;
        location_of(chaining, spot)->inlined_at = copy.call;
    }
}

bool chains_add(struct profile *profile, struct binary *binary, struct sightings spots,
                unsigned jobs)
{
    struct chaining chaining = {.profile = profile, .binary = binary, .spots = spots};
    chaining.asked = arena_alloc(&chaining.arena, spots.count, sizeof *chaining.asked);
    bool has_lines = false;
    ARRAY_EACH (spot, spots)
        has_lines |= location_of(&chaining, spot)->line != 0;
    ARRAY_EACH (spot, spots) {
        const struct symbol *start = has_lines ? NULL : start_of(&chaining, spot);
        if (spot->placed)
            chaining.asked[spot - spots.at] = places_ask(&chaining.places, spot->address);
        if (start)
            places_ask(&chaining.places, start->address);
    }
    places_look_up(&chaining.places, binary, jobs);
    bool fits = match_lines(&chaining);
    if (!has_lines)
        supply_lines(&chaining);
    if (fits)
        add_chains(&chaining);

    places_free(&chaining.places);
    directory_free(&chaining.files);
    directory_free(&chaining.real_functions);
    free(chaining.declared.at);
    free(chaining.copies.at);
    free(chaining.pending.at);
    index_free(&chaining.declared_index);
    index_free(&chaining.copy_index);
    arena_free(&chaining.arena);
    return fits;
}
