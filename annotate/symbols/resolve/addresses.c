#include "annotate/symbols/resolve/addresses.h"

#include "annotate/host/parallel.h"
#include "annotate/symbols/elf/call_sites.h"
#include "annotate/symbols/elf/disassembler.h"
#include "annotate/symbols/names/demangle.h"
#include "annotate/symbols/names/spelling.h"
#include "annotate/symbols/resolve/chains.h"
#include "annotate/symbols/resolve/fold.h"
#include "annotate/symbols/resolve/locator.h"
#include "annotate/symbols/resolve/match.h"
#include "annotate/symbols/resolve/prune.h"
#include "parsers/model/builder.h"
#include "parsers/model/ownership.h"

/* The locations of one object. */
struct group {
    struct sightings spots;
    struct match match;
    bool had_lines; /* The profiler gave some. */
    bool got_lines;
    uint64_t weight;
};

struct resolution {
    struct symbols *symbols;
    struct profile *profile;
    struct group *groups; /* By object. */
    uint32_t group_count;
    uint32_t largest;   /* The object with the most spots to resolve, or UNKNOWN. */
    const char **stems; /* By function, as they were read. */
    struct arena arena;
};

static bool is_unknown_name(const char *name)
{
    return !*name || strcmp(name, "[unknown]") == 0;
}

/* Profilers make up "[unknown]", "0x00001139", "(below main)", "puts@plt" and "*ABS*+0x9f@plt". */
static const char *stem_of(struct resolution *resolution, uint32_t function)
{
    const char *name = resolution->profile->functions.at[function].name;
    if (!resolution->stems[function]) {
        struct span text = span_of(name);
        bool made_up = is_unknown_name(name) || span_starts(text, "0x") || *name == '?' ||
                       span_is(text, "(below main)") || span_ends(text, "@plt");
        struct arena *arena = &resolution->arena;
        resolution->stems[function] = made_up ? "" : name_stem(arena, name_readable(arena, name));
    }
    return *resolution->stems[function] ? resolution->stems[function] : NULL;
}

static bool has_cost(const struct profile *profile, uint32_t location)
{
    return costs_any(costs_read(&profile->self, location), profile->self.width);
}

/* The rest of an inline chain is left out, as it is made anew from its innermost location. */
static void gather_spots(struct resolution *resolution)
{
    const struct profile *profile = resolution->profile;
    bool *is_frame = arena_alloc(&resolution->arena, profile->locations.count, sizeof *is_frame);
    ARRAY_EACH (frame, profile->frames)
        is_frame[*frame] = true;
    ARRAY_EACH (arc, profile->arcs)
        is_frame[arc->site] = true;
    for (uint32_t id = 1; id < profile->locations.count; id++) {
        const struct location *location = &profile->locations.at[id];
        if (location->address_kind == ADDRESS_NONE || (!is_frame[id] && !has_cost(profile, id)))
            continue;
        uint32_t real = profile_outermost(profile, id)->function;
        const struct function *function = &profile->functions.at[real];
        struct group *group = &resolution->groups[function->object];
        struct sighting spot = {
            .location = id, .name = function->name, .stem = stem_of(resolution, real)};
        ARRAY_PUSH(group->spots, spot);
        group->had_lines |= location->line != 0;
        group->weight += decimal_magnitude(costs_read(&profile->self, id)[0]);
    }
}

/* A return address stands for its call. Not every caller's address is one: DWARF unwinding has
 * stepped back already, and the frame that a signal or the kernel interrupted made no call. */
static uint64_t address_to_ask(const struct binary *binary, const struct location *location,
                               uint64_t address)
{
    bool follows_call = (location->flags & LOCATION_RETURN_ADDRESS) &&
                        call_site_ending_at(binary, address).kind != CALL_NONE;
    return address - follows_call;
}

/* A symbol without a size also covers whatever follows it, such as the stubs after _init. */
static struct symbol *symbol_of(const struct binary *binary, const struct sighting *spot,
                                uint64_t address)
{
    struct symbol *symbol = binary_symbol_at(binary, address);
    return symbol && (symbol->size || spot->stem) ? symbol : NULL;
}

/* NULL for the symbol's own name. After a call that never returns, perf names the next function. */
static const char *name_for(const struct binary *binary, const struct sighting *spot,
                            const struct symbol *symbol)
{
    bool misnamed = spot->misnamed || binary_symbol_before(binary, spot->address) != symbol;
    return symbol && (misnamed || is_unknown_name(spot->name)) ? NULL : spot->name;
}

static void rewrite(struct locator *locator, const struct sighting *spot, bool has_dwarf)
{
    struct profile *profile = locator->profile;
    struct location old = profile->locations.at[spot->location];
    uint64_t asked = address_to_ask(locator->binary, &old, spot->address);
    struct symbol *symbol = symbol_of(locator->binary, spot, asked);
    bool is_nameless = !symbol && profile_has(profile, TRAIT_NEAREST_NAMES);
    const char *name = is_nameless ? UNKNOWN_SYMBOL : name_for(locator->binary, spot, symbol);
    struct location real = {
        .address = spot->address,
        .function = locator_function(locator, symbol, name),
        .address_kind = ADDRESS_LINKED,
        .flags = old.flags & (uint16_t)~LOCATION_HAS_SYMBOL_OFFSET,
    };
    struct location new = locator_locate(locator, real, asked);
    if (!has_dwarf && (old.line || old.inlined_at != UNKNOWN))
        return; /* The profiler knew more. */
    profile->locations.at[spot->location] = new;
}

static void resolve_group(struct resolution *resolution, uint32_t object)
{
    struct profile *profile = resolution->profile;
    struct group *group = &resolution->groups[object];
    struct binary *binary = group->match.binary;
    struct locator locator;
    locator_open(&locator, profile, binary, object);
    ARRAY_EACH (spot, group->spots) {
        if (!spot->placed)
            continue;
        const struct location *location = &profile->locations.at[spot->location];
        uint64_t asked = address_to_ask(binary, location, spot->address);
        locator_ask(&locator, asked, symbol_of(binary, spot, asked));
    }
    bool has_dwarf = locator_look_up(&locator, resolution->symbols->options.jobs);
    group->got_lines = has_dwarf && !locator.places.list.count;
    ARRAY_EACH (spot, group->spots) {
        if (spot->placed)
            rewrite(&locator, spot, has_dwarf);
        group->got_lines |= profile->locations.at[spot->location].line != 0;
    }
    locator_close(&locator);
}

static void disassemble_group(struct resolution *resolution, uint32_t object)
{
    struct profile *profile = resolution->profile;
    const struct group *group = &resolution->groups[object];
    struct disassembler *disassembler = disassembler_open(group->match.binary);
    ARRAY_EACH (spot, group->spots)
        if (disassembler && spot->placed && has_cost(profile, spot->location))
            disassembler_add(disassembler, profile, object, spot->address);
    disassembler_close(disassembler);
}

/* Whether the profile needs no more than the text of instructions from this object. */
static bool keeps_its_lines(const struct resolution *resolution, const struct group *group)
{
    const struct profile *profile = resolution->profile;
    const struct match *match = &group->match;
    if (!profile_has(profile, TRAIT_NEEDS_LINES))
        return true;
    return group->had_lines &&
           (!match->binary || (!match->certain && binaries_is_newer(match->binary, profile)));
}

/* Frames without an object come from 'perf script -F' without "dso", and from functions that perf
 * took for inlined ones. Each joins the group of a binary that has its symbol at its address. */
static void adopt_strays(struct resolution *resolution, struct binary *binary, uint32_t object)
{
    struct sightings *strays = &resolution->groups[UNKNOWN].spots;
    struct group *group = &resolution->groups[object];
    uint32_t kept = 0;
    ARRAY_EACH (spot, *strays) {
        struct fit fit = fit_spots(binary, resolution->profile, (struct sightings){spot, 1, 1});
        if (fit.confirmed && spot->placed)
            ARRAY_PUSH(group->spots, *spot);
        else
            strays->at[kept++] = *spot;
    }
    strays->count = kept;
}

static bool was_tried(const struct resolution *resolution, const struct binary *binary)
{
    for (uint32_t object = 1; object < resolution->profile->objects.count; object++) {
        const struct match *match = &resolution->groups[object].match;
        if (match->binary == binary || match->rejected == binary)
            return true;
    }
    return false;
}

/* For an object that no frame names, the named binaries are all that there is to go by. */
static void add_named_objects(struct resolution *resolution)
{
    struct profile *profile = resolution->profile;
    struct symbols *symbols = resolution->symbols;
    struct sightings *strays = &resolution->groups[UNKNOWN].spots;
    ARRAY_EACH (entry, symbols->binaries) {
        if (!entry->named || !strays->count || was_tried(resolution, entry->binary))
            continue;
        entry->wanted = true;
        /* Libraries have functions of their own, but one of the same name elsewhere is telling. */
        struct fit fit = fit_spots(entry->binary, profile, *strays);
        if (!fit.confirmed || fit.misplaced)
            continue;
        uint32_t object = build_object(profile, span_of(entry->binary->file.path));
        if (resolution->groups[object].spots.count)
            continue;
        resolution->groups[object].match.binary = entry->binary;
        resolution->groups[object].had_lines = resolution->groups[UNKNOWN].had_lines;
        binaries_mark_used(symbols, entry->binary);
        adopt_strays(resolution, entry->binary, object);
    }
}

/* Whether figures or instructions depend on binaries. If not, they only add inline chains. */
static bool needs_binaries(const struct resolution *resolution)
{
    return profile_has(resolution->profile, TRAIT_NEEDS_LINES) ||
           resolution->symbols->options.disassemble;
}

static void match_groups(struct resolution *resolution)
{
    struct profile *profile = resolution->profile;
    for (uint32_t object = 1; object < profile->objects.count; object++) {
        struct group *group = &resolution->groups[object];
        if (!group->spots.count || !match_path_is_file(profile->objects.at[object].path))
            continue;
        ARRAY_EACH (entry, resolution->symbols->binaries)
            entry->wanted |= entry->named && needs_binaries(resolution);
        group->match =
            match_object(resolution->symbols, profile, object, group->spots, &resolution->arena);
        if (group->match.binary && profile_has(profile, TRAIT_NEEDS_LINES))
            adopt_strays(resolution, group->match.binary, object);
    }
    if (profile_has(profile, TRAIT_NEEDS_LINES))
        add_named_objects(resolution);
}

static void warn_of_match(struct resolution *resolution, const struct group *group)
{
    const struct profile *profile = resolution->profile;
    const struct match *match = &group->match;
    if (match->rejected) {
        binaries_say(resolution->symbols, SEVERITY_WARNING, match->rejected->file.path,
                     "it does not match the binary that %s profiled: %s; %s; give the very build "
                     "that ran with %s, or profile this one",
                     profile->origin, match->cause,
                     keeps_its_lines(resolution, group) ? "its instructions are not shown"
                                                        : "its cost is shown by function only",
                     binaries_option(resolution->symbols));
        binaries_mark_reported(resolution->symbols, match->rejected);
    } else if (match->binary && !match->certain && binaries_is_newer(match->binary, profile)) {
        binaries_warn_newer(resolution->symbols, match->binary, profile);
    }
}

static void note_lack(struct resolution *resolution, uint32_t object)
{
    const struct group *group = &resolution->groups[object];
    if (group->match.binary)
        binaries_note_no_lines(resolution->symbols, group->match.binary);
    else
        binaries_say(
            resolution->symbols, SEVERITY_NOTE, resolution->profile->objects.at[object].path,
            "%s, so its cost has no %s; give the binary that ran, built with -g, with %s",
            group->match.cause, keeps_its_lines(resolution, group) ? "disassembly" : "source lines",
            binaries_option(resolution->symbols));
}

/* A few such frames are usual, so this is said only where they hold most of the cost. */
static void note_strays(struct resolution *resolution)
{
    const struct profile *profile = resolution->profile;
    const struct group *strays = &resolution->groups[UNKNOWN];
    uint64_t weight = 0;
    ARRAY_EACH (spot, strays->spots)
        if (spot->stem)
            weight += decimal_magnitude(costs_read(&profile->self, spot->location)[0]);
    if (profile_has(profile, TRAIT_NEEDS_LINES) && !strays->had_lines &&
        weight > profile->events.at[0].magnitude / 2)
        binaries_say(
            resolution->symbols, SEVERITY_NOTE, profile->origin,
            "most samples name no program or library, so they have no source lines; give the "
            "one that ran with %s, or use 'perf script --no-inline' with its usual fields",
            binaries_option(resolution->symbols));
}

/* Of the objects that lack something, only the costliest is mentioned. */
static void report(struct resolution *resolution)
{
    const struct profile *profile = resolution->profile;
    uint32_t lacking = UNKNOWN;
    for (uint32_t object = 1; object < profile->objects.count; object++) {
        const struct group *group = &resolution->groups[object];
        const struct match *match = &group->match;
        bool needs_lines = !keeps_its_lines(resolution, group);
        if (ownership_is_installed(profile->objects.at[object].path) ||
            (!needs_lines && !resolution->symbols->options.disassemble))
            continue;
        warn_of_match(resolution, group);
        if (match->binary && needs_lines)
            binaries_warn_of_fault(resolution->symbols, match->binary);
        bool lacks =
            match->binary ? needs_lines && !group->got_lines : match->cause && !match->rejected;
        if (lacks && (lacking == UNKNOWN || group->weight > resolution->groups[lacking].weight))
            lacking = object;
    }
    if (lacking != UNKNOWN)
        note_lack(resolution, lacking);
    else
        note_strays(resolution);
}

static bool is_resolvable(const struct resolution *resolution, uint32_t object)
{
    const struct group *group = &resolution->groups[object];
    return group->match.binary && !keeps_its_lines(resolution, group);
}

/* Task 0 resolves the largest object. Task 1 meanwhile unpacks the debug information of the rest,
 * which for the C library takes longer than all of its addresses. */
static bool start_resolving(void *context, uint32_t task)
{
    struct resolution *resolution = context;
    const struct binary *taken = resolution->groups[resolution->largest].match.binary;
    if (task == 0)
        resolve_group(resolution, resolution->largest);
    for (uint32_t object = 1; task == 1 && object < resolution->group_count; object++)
        if (resolution->groups[object].match.binary != taken && is_resolvable(resolution, object))
            places_unpack(resolution->groups[object].match.binary);
    return true;
}

static void resolve_groups(struct resolution *resolution)
{
    uint32_t most_spots = 0;
    for (uint32_t object = 1; object < resolution->group_count; object++) {
        if (is_resolvable(resolution, object) &&
            resolution->groups[object].spots.count > most_spots) {
            most_spots = resolution->groups[object].spots.count;
            resolution->largest = object;
        }
    }
    if (resolution->largest != UNKNOWN)
        parallel_for(2, resolution->symbols->options.jobs, start_resolving, resolution);
    for (uint32_t object = 1; object < resolution->group_count; object++)
        if (object != resolution->largest && is_resolvable(resolution, object))
            resolve_group(resolution, object);
}

/* Never a warning, as every self cost is right without them. */
static void chain_group(struct resolution *resolution, uint32_t object)
{
    struct symbols *symbols = resolution->symbols;
    const struct match *match = &resolution->groups[object].match;
    if (ownership_is_library_path(resolution->profile->objects.at[object].path))
        return;
    const struct binary *other = needs_binaries(resolution) ? NULL : match->rejected;
    if (match->binary && binary_dwarf_file(match->binary) &&
        !chains_add(resolution->profile, match->binary, resolution->groups[object].spots,
                    symbols->options.jobs))
        other = match->binary;
    if (other && !symbols->options.old_side)
        binaries_say(symbols, SEVERITY_NOTE, other->file.path,
                     "its code or lines are not those in %s, so inlined code is not traced to the "
                     "lines that call it; give the build that ran with %s, or profile this one",
                     resolution->profile->origin, binaries_option(symbols));
    else if (match->binary && match->binary->debug_fault)
        binaries_say(symbols, SEVERITY_NOTE, match->binary->file.path, "%s",
                     match->binary->debug_fault);
}

void symbols_resolve(struct symbols *symbols, struct profile *profile)
{
    bool disassemble = symbols->options.disassemble;
    bool needs_lines = profile_has(profile, TRAIT_NEEDS_LINES);
    bool needs_chains =
        profile_has(profile, TRAIT_EVERY_INSTRUCTION) && profile->detail != DETAIL_FUNCTIONS;
    if (profile->saved || !profile->events.count || (!needs_lines && !needs_chains))
        return;
    struct resolution resolution = {.symbols = symbols, .profile = profile};
    resolution.group_count = profile->objects.count + symbols->options.binaries.count;
    resolution.groups =
        arena_alloc(&resolution.arena, resolution.group_count, sizeof(struct group));
    resolution.stems = arena_alloc(&resolution.arena, profile->functions.count, sizeof(char *));
    gather_spots(&resolution);
    match_groups(&resolution);
    resolve_groups(&resolution);
    for (uint32_t object = 1; needs_chains && object < profile->objects.count; object++)
        chain_group(&resolution, object);
    for (uint32_t object = 1; disassemble && object < profile->objects.count; object++)
        if (resolution.groups[object].match.binary)
            disassemble_group(&resolution, object);
    report(&resolution);
    if (needs_lines)
        prune_profile(profile);
    for (uint32_t object = 0; object < resolution.group_count; object++)
        free(resolution.groups[object].spots.at);
    arena_free(&resolution.arena);
    if (needs_chains && profile->detail == DETAIL_LINES)
        fold_addresses(profile);
}
