#include "parsers/formats/gprof/gmon.h"

#include "parsers/base/buffer.h"
#include "parsers/base/bytes.h"

enum {
    HEADER_BYTES = 20, /* "gmon", the version, and padding. */
    VERSION = 1,
    DIMENSION_BYTES = 16, /* "seconds", padded, and its abbreviation. */
    BIN_BYTES = 2,
    PROFIL_ONE = 65536, /* The scale at which profil() has a bin for every 2 bytes. */
};

enum tag {
    TAG_HISTOGRAM,
    TAG_ARC,
    TAG_BLOCK_COUNTS,
};

struct parse {
    struct gmon gmon;
    struct span rest;
    size_t understood;   /* The bytes before the record being read. */
    const char *problem; /* Or NULL. */
};

bool gmon_probe(struct span magic)
{
    /* The version's bytes tell it from a text that starts with this word. */
    return span_take(&magic, "gmon") && (!magic.size || (uint8_t)*magic.at < '\t');
}

static uint64_t take_number(struct parse *parse, size_t size)
{
    parse->gmon.cut |= parse->rest.size < size;
    return bytes_take_number(&parse->rest, size, parse->gmon.big_endian);
}

static uint64_t take_address(struct parse *parse)
{
    return take_number(parse, parse->gmon.address_size);
}

/* A sample that lies `unit` steps of 2 bytes into the range is counted in the bin
 * unit * bins / units, rounded down. */
struct bin_scale {
    uint64_t bins, units;
};

/* glibc takes a bin for every 4 bytes, pads the table to whole pointers, and gives profil() the
 * ratio as a float cut to 16 bits. So its bins do not end where the range does, and gprof, which
 * assumes that they do, is up to 12 bytes out. Any other count of bins divides the range evenly. */
static struct bin_scale scale_of(uint64_t bytes, uint64_t count, unsigned address_size)
{
    uint64_t padded = (bytes / 2 + address_size - 1) / address_size * address_size;
    if (bytes % 4 || count * BIN_BYTES != padded || padded >= bytes)
        return (struct bin_scale){count, bytes / 2};
    float ratio = (float)padded / (float)bytes;
    return (struct bin_scale){(uint64_t)(ratio * PROFIL_ONE), PROFIL_ONE};
}

static uint64_t first_unit(struct bin_scale scale, uint64_t bin)
{
    return (bin * scale.units + scale.bins - 1) / scale.bins;
}

static void take_bins(struct parse *parse, uint64_t low, uint64_t high, uint64_t count)
{
    struct bin_scale scale = scale_of(high - low, count, parse->gmon.address_size);
    for (uint64_t i = 0; i < count && !parse->gmon.cut; i++) {
        uint64_t samples = take_number(parse, BIN_BYTES);
        if (!samples || parse->gmon.cut)
            continue;
        uint64_t first = low / 2 + first_unit(scale, i);
        uint64_t end = MAX(low / 2 + first_unit(scale, i + 1), first + 1);
        ARRAY_PUSH(parse->gmon.bins, (struct gmon_bin){2 * first, 2 * end, samples});
    }
}

/* The lowest and highest address, the number of bins, the rate, "seconds", and the bins. */
static void take_histogram(struct parse *parse)
{
    struct gmon *gmon = &parse->gmon;
    uint64_t low = take_address(parse), high = take_address(parse);
    uint64_t count = take_number(parse, 4);
    uint32_t rate = (uint32_t)take_number(parse, 4);
    struct span dimension = span_head(parse->rest, DIMENSION_BYTES);
    parse->rest = span_from(parse->rest, DIMENSION_BYTES);
    gmon->cut |= dimension.size < DIMENSION_BYTES;
    if (gmon->cut)
        return;
    if (low >= high || high - low > UINT32_MAX || high > UINT64_MAX - UINT32_MAX || !rate) {
        parse->problem = "a histogram has an impossible range or sampling rate";
    } else if (!span_starts(dimension, "seconds")) {
        parse->problem = "a histogram does not count seconds";
    } else if (gmon->rate && rate != gmon->rate) {
        parse->problem = "the histograms differ in their sampling rates";
    } else {
        gmon->low = gmon->rate ? MIN(gmon->low, low) : low;
        gmon->high = MAX(gmon->high, high);
        gmon->rate = rate;
        parse->understood += 1 + 2 * gmon->address_size + 8 + DIMENSION_BYTES;
        take_bins(parse, low, high, count);
    }
}

static void take_arc(struct parse *parse)
{
    struct gmon_arc arc;
    arc.from = take_address(parse);
    arc.to = take_address(parse);
    arc.count = (uint32_t)take_number(parse, 4);
    if (!parse->gmon.cut)
        ARRAY_PUSH(parse->gmon.arcs, arc);
}

/* Only compilers older than gcc 3 count basic blocks: an address and a count for each. */
static void skip_block_counts(struct parse *parse)
{
    uint64_t size = take_number(parse, 4) * 2 * parse->gmon.address_size;
    parse->gmon.cut |= size > parse->rest.size;
    parse->rest = span_from(parse->rest, (size_t)MIN(size, parse->rest.size));
}

static struct parse parse_records(struct span file, bool big_endian, unsigned address_size)
{
    static void (*const takers[])(struct parse *) = {[TAG_HISTOGRAM] = take_histogram,
                                                     [TAG_ARC] = take_arc,
                                                     [TAG_BLOCK_COUNTS] = skip_block_counts};
    struct parse parse = {.gmon = {.address_size = address_size, .big_endian = big_endian},
                          .rest = span_from(file, HEADER_BYTES)};
    while (!parse.problem && !parse.gmon.cut) {
        parse.understood = file.size - parse.rest.size;
        if (!parse.rest.size)
            break;
        uint64_t tag = take_number(&parse, 1);
        if (tag < COUNT_OF(takers))
            takers[tag](&parse);
        else
            parse.problem = "a record is of no known kind";
    }
    return parse;
}

static bool parse_file(struct input *input, struct span file, struct gmon *gmon)
{
    if (file.size < HEADER_BYTES)
        return diag_error(input->diag, input->name, 0, "this gmon.out ends within its header");
    bool big_endian = memcmp(file.at + 4, "\0\0\0\1", 4) == 0;
    if (!big_endian && memcmp(file.at + 4, "\1\0\0\0", 4) != 0)
        return diag_error(input->diag, input->name, 0,
                          "this gmon.out is not of version 1; bring the output of gprof instead");

    /* The size of an address is not stored. The right one gets further. */
    struct parse wide = parse_records(file, big_endian, 8);
    struct parse narrow = parse_records(file, big_endian, 4);
    bool is_narrow = narrow.understood > wide.understood;
    struct parse *parse = is_narrow ? &narrow : &wide;
    gmon_free(is_narrow ? &wide.gmon : &narrow.gmon);
    *gmon = parse->gmon;
    if (parse->understood == HEADER_BYTES)
        gmon->address_size = 0;
    gmon->cut |= input->cut;
    return !parse->problem ||
           diag_error(input->diag, input->name, 0,
                      "this gmon.out is damaged at byte %zu: %s; run the program again",
                      parse->understood, parse->problem);
}

bool gmon_parse(struct input *input, struct gmon *gmon)
{
    enum {
        STEP = 256 * 1024
    };
    *gmon = (struct gmon){0};
    struct buffer file = {0};
    for (size_t size; (size = input_bytes(input, buffer_reserve(&file, STEP), STEP));)
        file.size += size;
    bool ok = !input->failed && parse_file(input, buffer_span(&file), gmon);
    buffer_free(&file);
    return ok;
}

void gmon_free(struct gmon *gmon)
{
    free(gmon->bins.at);
    free(gmon->arcs.at);
    *gmon = (struct gmon){0};
}
