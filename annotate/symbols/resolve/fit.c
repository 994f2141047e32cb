#include "annotate/symbols/resolve/fit.h"

#include "annotate/symbols/names/demangle.h"

#include "annotate/symbols/elf/call_sites.h"

/* A binary is loaded at a multiple of this, so the low bits of an address survive. */
#define PAGE_BYTES 4096U

enum verdict {
    VERDICT_NONE,
    VERDICT_CONFIRMS,
    VERDICT_ABSENT,
    VERDICT_MISPLACED,
};

/* What the spots with symbols show about how to read the addresses of those without. */
struct loading {
    uint32_t biases; /* How many different ones were seen: 0, 1, or more. */
    uint64_t bias;   /* A run-time address less the linked one. */
};

/* A name that has lost its parameters already may lose more on the way to its stem. */
static bool is_as_in_perf(const struct symbol *symbol, const struct sighting *spot)
{
    AUTO(arena) arena = {0};
    return strcmp(name_as_in_perf(&arena, symbol->name), spot->name) == 0;
}

static bool has_name(struct binary *binary, struct symbol *symbol, const struct sighting *spot)
{
    for (; symbol; symbol = binary_next_alias(binary, symbol))
        if (strcmp(binary_stem(binary, symbol), spot->stem) == 0 || is_as_in_perf(symbol, spot))
            return true;
    return false;
}

/* Where DWARF has no linker's name for a function, perf prints its bare name from there:
 * "_M_run" for std::thread::_State_impl<...>::_M_run, "sort<long int>" for std::sort<long>. */
static bool has_bare_name(struct binary *binary, struct symbol *symbol, const struct sighting *spot)
{
    struct span bare = {spot->stem, strcspn(spot->stem, "<(")};
    const char *stem = binary_stem(binary, symbol);
    for (const char *at = stem; bare.size && *at; at++)
        if ((at == stem || at[-1] == ':') && strncmp(at, bare.at, bare.size) == 0 &&
            (span_is(span_of(at + bare.size), "_") || strchr("<(.", at[bare.size])))
            return true;
    return false;
}

static bool may_be_offset(const struct location *location)
{
    return location->address_kind == ADDRESS_FILE_OFFSET ||
           location->address_kind == ADDRESS_EITHER;
}

static bool may_be_run_time(const struct location *location)
{
    return location->address_kind == ADDRESS_RUN_TIME || location->address_kind == ADDRESS_EITHER;
}

static bool has_symbol_offset(const struct location *location)
{
    return location->flags & LOCATION_HAS_SYMBOL_OFFSET;
}

/* The symbol that the profiler would have named, had the location been at this address. */
static struct symbol *symbol_if_at(const struct binary *binary, const struct location *location,
                                   uint64_t address)
{
    if (!has_symbol_offset(location))
        return binary_symbol_at(binary, address);
    uint64_t start = address - location->symbol_offset;
    struct symbol *symbol = binary_symbol_before(binary, start);
    bool holds = symbol && symbol->address == start &&
                 (!symbol->size || location->symbol_offset <= symbol->size);
    return holds ? symbol : NULL;
}

/* The linked address, where the kind of address gives it without the help of symbols. */
static bool convert(const struct binary *binary, const struct location *location, uint64_t *address)
{
    if (may_be_offset(location) && binary_address_of_offset(binary, location->address, address))
        return true;
    *address = location->address;
    bool unmoved = location->address_kind == ADDRESS_LINKED ||
                   (may_be_run_time(location) && binary->file.header.e_type == ET_EXEC);
    return unmoved && binary_segment_at(binary, *address);
}

/* Whether only a symbol can tell the linked address: the binary was loaded at an unknown place, or
 * it is a debug file, whose layout differs. */
static bool needs_symbols(const struct binary *binary, const struct location *location)
{
    if (may_be_run_time(location) && binary->file.header.e_type != ET_EXEC)
        return true;
    return may_be_offset(location) && binary->segments.count && !binary->segments.at[0].stored;
}

/* Counts the places within symbols of the spot's name that agree with the address's low bits.
 * `exists` says whether there is any such symbol. */
static uint32_t place_by_name(struct binary *binary, const struct location *location,
                              struct sighting *spot, bool *exists)
{
    uint32_t count = 0;
    struct stem_search search = binary_search_stem(binary, spot->stem);
    for (const struct symbol *symbol; (symbol = binary_next_with_stem(&search));) {
        *exists = true;
        bool stated = has_symbol_offset(location);
        uint64_t offset =
            stated ? location->symbol_offset : (location->address - symbol->address) % PAGE_BYTES;
        uint64_t address = symbol->address + offset;
        if (!needs_symbols(binary, location) || (location->address - address) % PAGE_BYTES ||
            (symbol->size && offset > symbol->size) || (count && address == spot->address))
            continue;
        spot->address = address;
        count += !stated && symbol->size > offset + PAGE_BYTES ? 2 : 1;
    }
    return count;
}

/* Every demangler spells such a name alike, so a binary that lacks it lacks the function. */
static bool is_plain_name(const char *stem)
{
    return !strpbrk(stem, "<({[ .$");
}

static enum verdict place_named(struct binary *binary, const struct location *location,
                                struct sighting *spot)
{
    struct symbol *symbol = convert(binary, location, &spot->address)
                                ? symbol_if_at(binary, location, spot->address)
                                : NULL;
    bool named = has_name(binary, symbol, spot);
    spot->misnamed =
        !named && symbol && has_symbol_offset(location) && has_bare_name(binary, symbol, spot);
    spot->placed = named || spot->misnamed;
    if (spot->placed)
        return VERDICT_CONFIRMS;
    bool exists = false;
    uint32_t count = place_by_name(binary, location, spot, &exists);
    spot->placed = count == 1;
    if (count)
        return VERDICT_CONFIRMS;
    if (exists)
        return VERDICT_MISPLACED;
    /* A name from DWARF may have nothing in common with the symbol. */
    if (symbol && has_symbol_offset(location))
        return VERDICT_NONE;
    return !binary->stripped && is_plain_name(spot->stem) ? VERDICT_ABSENT : VERDICT_NONE;
}

/* Such a name vouches for the binary, but only the binary knows whose code the address is. */
static enum verdict place_near_name(struct binary *binary, struct location location,
                                    struct sighting *spot)
{
    uint32_t distance = location.symbol_offset;
    location.address -= distance;
    location.symbol_offset = 0;
    enum verdict verdict = place_named(binary, &location, spot);
    spot->address += distance;
    spot->misnamed = true;
    return verdict;
}

static void learn(struct loading *loading, const struct binary *binary,
                  const struct location *location, uint64_t address)
{
    uint64_t converted, bias = location->address - address;
    if (convert(binary, location, &converted) && converted == address)
        return;
    if (!loading->biases || bias != loading->bias) {
        loading->biases++;
        loading->bias = bias;
    }
}

static bool place_unnamed(const struct binary *binary, const struct location *location,
                          struct loading loading, uint64_t *address)
{
    if (convert(binary, location, address))
        return true;
    *address = location->address - loading.bias;
    return loading.biases == 1 && needs_symbols(binary, location) &&
           binary_segment_at(binary, *address);
}

/* Where nothing has a name, it tells that the callers' addresses all follow calls, or all lie on
 * their last bytes. */
static uint32_t count_calls(const struct binary *binary, const struct profile *profile,
                            struct sightings spots)
{
    uint32_t callers = 0, fits[2] = {0};
    ARRAY_EACH (spot, spots) {
        if (spot->stem || !spot->placed)
            return 0;
        if (!(profile->locations.at[spot->location].flags & LOCATION_RETURN_ADDRESS))
            continue;
        callers++;
        for (unsigned back = 0; back < COUNT_OF(fits); back++)
            fits[back] += call_site_ending_at(binary, spot->address + back).kind >= CALL_DIRECT;
    }
    uint32_t calls = MAX(fits[0], fits[1]);
    return calls > 1 && calls >= callers - callers / 10 ? calls : 0;
}

struct fit fit_spots(struct binary *binary, const struct profile *profile, struct sightings spots)
{
    struct fit fit = {0};
    struct loading loading = {0};
    ARRAY_EACH (spot, spots) {
        const struct location *location = &profile->locations.at[spot->location];
        spot->placed = false;
        enum verdict verdict = !spot->stem ? VERDICT_NONE
                               : profile_has(profile, TRAIT_NEAREST_NAMES)
                                   ? place_near_name(binary, *location, spot)
                                   : place_named(binary, location, spot);
        /* Callgrind takes the end of vfork, which returns by a jump, for a part of its caller. */
        if (location->address_kind == ADDRESS_LINKED &&
            !binary_segment_at(binary, location->address) &&
            location->file != profile->functions.at[location->function].file)
            verdict = VERDICT_NONE;
        fit.confirmed += verdict == VERDICT_CONFIRMS;
        fit.misplaced += verdict == VERDICT_MISPLACED;
        if (verdict >= VERDICT_ABSENT && !fit.contradicted++)
            fit.example = spot->name;
        if (spot->placed)
            learn(&loading, binary, location, spot->address);
    }
    ARRAY_EACH (spot, spots)
        if (!spot->placed)
            spot->placed = place_unnamed(binary, &profile->locations.at[spot->location], loading,
                                         &spot->address);
    fit.confirmed += count_calls(binary, profile, spots);
    return fit;
}
