#include "annotate/symbols/gmon/reader.h"

#include "annotate/symbols/elf/call_sites.h"
#include "annotate/symbols/elf/disassembler.h"
#include "annotate/symbols/gmon/program.h"
#include "annotate/symbols/gmon/propagate.h"
#include "annotate/symbols/resolve/locator.h"
#include "parsers/formats/reading.h"

#include <limits.h>

enum {
    TIME_SCALE = 6,
    MICROSECONDS = 1000000,
    UNIT_BYTES = 2,  /* gprof shares a bin's time out in units of this size. */
    MOST_UNITS = 64, /* A bin that is wider is shared out in longer steps. */
};

/* A share of a bin's time. */
struct piece {
    uint64_t address;
    struct symbol *symbol; /* Or NULL. */
    int64_t time;
};

struct site {
    uint64_t return_address;
    struct symbol *caller; /* Or NULL. */
    struct symbol *callee;
    uint32_t count;
};

struct conversion {
    const struct gmon *gmon;
    struct binary *binary;
    struct profile *profile;
    struct locator locator;
    struct disassembler *disassembler; /* Or NULL. */
    uint64_t instruction;              /* The start of the one last found. */
    ARRAY(struct piece) pieces;
    ARRAY(struct site) sites;
};

/* As in gprof, a unit goes with its last byte, and a function reaches up to the next one. */
static void add_pieces(struct conversion *conversion, const struct gmon_bin *bin, int64_t time)
{
    uint64_t width = bin->high - bin->low;
    uint64_t step = UNIT_BYTES * MAX(width / UNIT_BYTES / MOST_UNITS, 1U);
    for (uint64_t start = bin->low, end; start < bin->high; start = end) {
        struct piece piece = {.address = start + UNIT_BYTES - 1};
        uint64_t next = binary_next_start(conversion->binary, piece.address);
        end = MIN(start + MIN(step, bin->high - start), next - next % UNIT_BYTES);
        piece.symbol = binary_symbol_before(conversion->binary, piece.address);
        piece.time = decimal_share(time, start - bin->low, end - bin->low, width);
        ARRAY_PUSH(conversion->pieces, piece);
        locator_ask(&conversion->locator, piece.address, piece.symbol);
    }
}

static bool share_out_bins(struct conversion *conversion)
{
    const struct gmon *gmon = conversion->gmon;
    uint64_t samples = 0, passed = 0;
    ARRAY_EACH (bin, gmon->bins)
        samples += bin->samples;
    int64_t total;
    if (__builtin_mul_overflow(samples, MICROSECONDS, &total))
        return false;
    ARRAY_EACH (bin, gmon->bins) {
        int64_t time = decimal_share(total / gmon->rate, passed, passed + bin->samples, samples);
        add_pieces(conversion, bin, time);
        passed += bin->samples;
    }
    return true;
}

/* Higher is likelier. A call of another function can still be the one, if that ends in a jump. */
static int likelihood(const struct binary *binary, uint64_t address, const struct gmon_arc *arc,
                      const struct symbol *callee)
{
    struct call_site call = call_site_ending_at(binary, address);
    if (call.kind == CALL_DIRECT && call.target == callee->address)
        return 3;
    if (call.kind != CALL_DIRECT && call.kind != CALL_INDIRECT)
        return 0;
    struct call_site mcount = call_site_ending_at(binary, arc->to);
    if (call.target && call.target == mcount.target)
        return 0;
    return call.kind == CALL_INDIRECT ? 2 : 1;
}

/* The return address was rounded down to twice the size of a pointer, which spans several lines. */
static uint64_t find_return_address(const struct conversion *conversion, const struct gmon_arc *arc,
                                    const struct symbol *callee)
{
    uint64_t best = arc->from + 1;
    int best_likelihood = 0;
    for (unsigned offset = 0; offset < 2 * conversion->gmon->address_size; offset++) {
        int own = likelihood(conversion->binary, arc->from + offset, arc, callee);
        if (own > best_likelihood) {
            best = arc->from + offset;
            best_likelihood = own;
        }
    }
    return best;
}

static void find_sites(struct conversion *conversion)
{
    const struct binary *binary = conversion->binary;
    ARRAY_EACH (arc, conversion->gmon->arcs) {
        struct site site = {.callee = binary_symbol_at(binary, arc->to), .count = arc->count};
        if (!site.callee || !site.count)
            continue;
        site.return_address = find_return_address(conversion, arc, site.callee);
        if (binary_segment_at(binary, site.return_address - 1))
            site.caller = binary_symbol_before(binary, site.return_address - 1);
        ARRAY_PUSH(conversion->sites, site);
        locator_ask(&conversion->locator, site.return_address - 1, site.caller);
        locator_ask(&conversion->locator, site.callee->address, NULL);
    }
}

/* Where the piece is shown: at the instruction that holds it, if that can be told. */
static uint64_t address_of(struct conversion *conversion, const struct piece *piece)
{
    uint64_t start = piece->symbol->address, *at = &conversion->instruction;
    if (*at < start || *at > piece->address)
        *at = start;
    for (size_t size;
         conversion->disassembler && (size = disassembler_size(conversion->disassembler, *at));
         *at += size) {
        if (*at + size > piece->address) {
            disassembler_add(conversion->disassembler, conversion->profile,
                             conversion->locator.object, *at);
            return *at;
        }
    }
    return MAX(piece->address - (UNIT_BYTES - 1), start);
}

static uint32_t add_location(struct conversion *conversion, struct symbol *symbol, uint64_t address,
                             uint64_t asked, uint16_t flags)
{
    struct location real = {
        .address = address,
        .function = locator_function(&conversion->locator, symbol, NULL),
        .address_kind = ADDRESS_LINKED,
        .flags = flags,
    };
    return build_location(conversion->profile, locator_locate(&conversion->locator, real, asked));
}

static bool add_costs(struct conversion *conversion)
{
    struct profile *profile = conversion->profile;
    ARRAY_EACH (piece, conversion->pieces) {
        uint32_t location = UNKNOWN;
        if (piece->symbol)
            location = add_location(conversion, piece->symbol, address_of(conversion, piece),
                                    piece->address, 0);
        if (!build_self(profile, location, &piece->time))
            return false;
    }
    ARRAY_EACH (site, conversion->sites) {
        struct arc arc = {.callee = locator_function(&conversion->locator, site->callee, NULL),
                          .count = site->count};
        if (site->caller)
            arc.site = add_location(conversion, site->caller, site->return_address,
                                    site->return_address - 1, LOCATION_RETURN_ADDRESS);
        arc.reenters = profile_outermost(profile, arc.site)->function == arc.callee;
        if (!build_arc(profile, arc, NULL))
            return false;
    }
    return true;
}

static bool has_lines(const struct profile *profile)
{
    ARRAY_EACH (location, profile->locations)
        if (location->line)
            return true;
    return false;
}

static bool convert(struct symbols *symbols, const struct gmon *gmon, struct binary *binary,
                    struct profile *profile)
{
    /* Other profilers name an object by its whole path. */
    char path[PATH_MAX];
    const char *name = realpath(binary->file.path, path) ? path : binary->file.path;
    uint32_t object = build_object(profile, span_of(name));
    profile->objects.at[object].build_id = build_text(profile, span_of(binary->file.build_id));

    struct conversion conversion = {.gmon = gmon, .binary = binary, .profile = profile};
    locator_open(&conversion.locator, profile, binary, object);
    if (symbols->options.disassemble)
        conversion.disassembler = disassembler_open(binary);
    bool ok = share_out_bins(&conversion);
    find_sites(&conversion);
    locator_look_up(&conversion.locator, symbols->options.jobs);
    ok = ok && add_costs(&conversion);
    disassembler_close(conversion.disassembler);
    locator_close(&conversion.locator);
    free(conversion.pieces.at);
    free(conversion.sites.at);
    return ok;
}

static struct profile *new_profile(const struct gmon *gmon, struct input *input)
{
    struct profile *profile =
        profile_new(producer_named("gprof"), DETAIL_INSTRUCTIONS, input->name);
    profile->recorded_at = input->modified_at;
    uint32_t id = build_event(profile, SPAN("seconds"), EVENT_SAMPLED);
    struct event *event = &profile->events.at[id];
    event->unit = build_text(profile, SPAN("seconds"));
    event->scale = TIME_SCALE;
    event->period = gmon->rate ? 1.0 / gmon->rate : 0;
    if (gmon->cut || (!gmon->rate && !gmon->arcs.count))
        reading_cut_short(&(struct reading){.input = input, .profile = profile},
                          gmon->cut ? "its last record is unfinished" : "it has no records");
    return profile;
}

static struct profile *make_profile(struct symbols *symbols, const struct gmon *gmon,
                                    struct binary *binary, struct input *input)
{
    struct profile *profile = new_profile(gmon, input);
    if (!convert(symbols, gmon, binary, profile)) {
        diag_report(input->diag, SEVERITY_ERROR, input->name, 0, OVERFLOW_CAUSE);
        profile_free(profile);
        return NULL;
    }
    propagate_time(profile);
    if (binaries_is_newer(binary, profile))
        binaries_warn_newer(symbols, binary, profile);
    binaries_warn_of_fault(symbols, binary);
    if (profile->locations.count > 1 && !has_lines(profile))
        binaries_note_no_lines(symbols, binary);
    return profile;
}

struct profile *gmon_read(struct symbols *symbols, struct input *input, const char *path)
{
    struct gmon gmon;
    struct binary *binary =
        gmon_parse(input, &gmon) ? gmon_find_program(symbols, &gmon, input, path) : NULL;
    struct profile *profile = binary ? make_profile(symbols, &gmon, binary, input) : NULL;
    gmon_free(&gmon);
    return profile;
}
