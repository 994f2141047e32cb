#include "annotate/symbols/resolve/match.h"

#include "annotate/symbols/elf/disassembler.h"
#include "annotate/symbols/resolve/builds.h"
#include "parsers/base/path.h"
#include "parsers/model/ownership.h"

struct matching {
    const struct profile *profile;
    const struct object *object;
    struct sightings spots;
    struct arena *arena;
    struct match match;
};

static bool starts_with_any(const char *path, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_starts(span_of(path), prefixes[i]))
            return true;
    return false;
}

bool match_path_is_file(const char *path)
{
    static const char *const others[] = {
        "[",         "???",    "//anon", "/memfd:",   "/anon_hugepage",
        "/dev/zero", "/proc/", "/SYSV",  "/tmp/perf-"};
    return *path && !starts_with_any(path, others, COUNT_OF(others));
}

static int compare_addresses(const void *a, const void *b)
{
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* How many of the instructions at the placed spots would run into the next one. Decoding is slow,
 * so a large program is judged by stretches of code that are spread evenly over it. */
static uint32_t count_overlaps(struct binary *binary, struct sightings spots)
{
    enum {
        ENOUGH_SPOTS = 16384,
        STRETCH_BYTES = 256,
    };
    uint32_t stride = MAX(spots.count / ENOUGH_SPOTS, 1U);
    ARRAY(uint64_t) addresses = {0};
    ARRAY_EACH (spot, spots)
        if (spot->placed && spot->address / STRETCH_BYTES % stride == 0)
            ARRAY_PUSH(addresses, spot->address);
    ARRAY_SORT(addresses, compare_addresses);
    struct disassembler *disassembler = disassembler_open(binary);
    uint32_t count = 0;
    for (uint32_t i = 1; disassembler && i < addresses.count; i++) {
        uint64_t gap = addresses.at[i] - addresses.at[i - 1];
        count += gap && disassembler_size(disassembler, addresses.at[i - 1]) > gap;
    }
    disassembler_close(disassembler);
    free(addresses.at);
    return count * stride;
}

/* Why the fit rules the binary out, or NULL. Callgrind gives every instruction that ran, but it
 * follows calls, not symbols, and misnames code that is entered by a jump: a few may be wrong. */
static const char *objection(struct matching *matching, struct binary *binary, struct fit fit)
{
    bool traced = profile_has(matching->profile, TRAIT_EVERY_INSTRUCTION);
    uint32_t tolerated = traced ? matching->spots.count / 100 : 0;
    if (fit.contradicted > tolerated)
        return arena_printf(matching->arena, "%s is not at the address where it ran", fit.example);
    if (traced && count_overlaps(binary, matching->spots) > tolerated)
        return "its instructions are not at the addresses that ran";
    return NULL;
}

/* `presumed` says that the binary has the object's name, so that it needs no proof. */
static bool try_binary(struct matching *matching, struct binary *binary, bool presumed)
{
    const char *wanted = matching->object->build_id, *own = binary->file.build_id, *cause = NULL;
    bool certain = elf_build_ids_agree(wanted, own);
    if (!certain && *wanted && *own) {
        cause = arena_printf(matching->arena, "its build id is %s, not %s", own, wanted);
    } else {
        struct fit fit = fit_spots(binary, matching->profile, matching->spots);
        if (!certain && !presumed && !fit.confirmed)
            return false;
        cause = certain ? NULL : objection(matching, binary, fit);
    }
    struct match *match = &matching->match;
    if (!cause)
        *match = (struct match){.binary = binary, .certain = certain};
    else if (presumed && !match->binary && !match->rejected)
        *match = (struct match){.rejected = binary, .cause = cause};
    return !cause;
}

static bool try_namesakes(struct matching *matching, struct symbols *symbols, const char *path)
{
    ARRAY_EACH (entry, symbols->binaries) {
        const struct elf_file *file = &entry->binary->file;
        bool alike = elf_build_ids_agree(file->build_id, matching->object->build_id) ||
                     strcmp(path_basename(file->path), path_basename(path)) == 0;
        /* A debug file is found through the binary that it belongs to, which has the code too. */
        bool has_code = entry->binary->segments.count && entry->binary->segments.at[0].stored;
        if (entry->named && alike && has_code && try_binary(matching, entry->binary, true))
            return true;
    }
    return false;
}

/* A profile from another machine names the same system libraries, so those must prove themselves.
 */
static bool try_own_path(struct matching *matching, struct symbols *symbols, const char *path)
{
    const char *problem = NULL;
    struct binary *binary = binaries_open(symbols, path, &problem);
    if (!binary && !matching->match.cause)
        matching->match.cause = problem;
    return binary && try_binary(matching, binary, !ownership_is_installed(path));
}

/* perf's copy is the very build, and may have what has been stripped from the file since. */
static bool try_cache(struct matching *matching, struct symbols *symbols)
{
    const struct binary *found = matching->match.binary;
    if (found && !found->stripped)
        return false;
    struct binary *cached = builds_find_cached(symbols, matching->object->build_id);
    return cached && (!found || !cached->stripped) && try_binary(matching, cached, true);
}

static bool try_others(struct matching *matching, struct symbols *symbols)
{
    ARRAY_EACH (entry, symbols->binaries)
        if (entry->named && try_binary(matching, entry->binary, false))
            return true;
    return false;
}

struct match match_object(struct symbols *symbols, const struct profile *profile, uint32_t object,
                          struct sightings spots, struct arena *arena)
{
    struct matching matching = {
        .profile = profile, .object = &profile->objects.at[object], .spots = spots, .arena = arena};
    struct span name = span_of(matching.object->path);
    span_take_suffix(&name, " (deleted)");
    const char *path = arena_copy(arena, name);
    bool found = try_namesakes(&matching, symbols, path) || try_own_path(&matching, symbols, path);
    found |= try_cache(&matching, symbols);
    struct match first = matching.match;
    /* A stripped file proves little, so a named one that does fit is the better choice. */
    bool settled = found && (!first.binary->stripped || first.certain);
    if (!settled && !try_others(&matching, symbols) && found)
        fit_spots(first.binary, profile, spots);
    if (matching.match.binary)
        binaries_mark_used(symbols, matching.match.binary);
    return matching.match;
}
