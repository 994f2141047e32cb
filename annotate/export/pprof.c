#include "annotate/export/pprof.h"

#include "annotate/symbols/names/demangle.h"
#include "parsers/formats/pprof/wire.h"
#include "parsers/model/events.h"
#include "parsers/model/labels.h"
#include "parsers/model/ownership.h"

#include <math.h>
#define ZLIB_CONST
#include <zlib.h>

/* There, a function has one file, which is that of all its lines. */
struct piece {
    uint32_t function, file;
};

struct writer {
    const struct profile *profile;
    int64_t factors[LIMIT_EVENTS];
    struct strings strings;
    ARRAY(struct piece) pieces;
    struct index piece_index;
    bool *is_frame; /* By location. */
    struct buffer file, record, inner;
    struct arena arena;
};

static void put_text(struct writer *writer, struct buffer *to, unsigned field, struct span text)
{
    wire_put_number(to, field, strings_id(&writer->strings, text));
}

/* Empties `message`. */
static void put_message(struct buffer *to, unsigned field, struct buffer *message)
{
    wire_put_bytes(to, field, buffer_span(message));
    message->size = 0;
}

static bool is_fractional_time(const struct event *event)
{
    return event->scale && event_seconds_per(event->unit) * 1e9 >= pow(10, event->scale);
}

static const char *name_of(const struct event *event)
{
    return is_fractional_time(event) && strcmp(event->name, event->unit) == 0 ? "cpu" : event->name;
}

/* Values are whole, so a fraction of time is written in ns, and any other in its smallest step. */
static void put_type(struct writer *writer, unsigned field, const struct event *event)
{
    const char *unit = wire_unit_spelled(is_fractional_time(event) ? "ns" : event->unit);
    if (event->scale && !is_fractional_time(event))
        unit = arena_printf(&writer->arena, WIRE_STEP "%d %s", event->scale, unit);
    put_text(writer, &writer->record, TYPE_NAME, span_of(name_of(event)));
    put_text(writer, &writer->record, TYPE_UNIT, span_of(unit));
    put_message(&writer->file, field, &writer->record);
}

static bool choose_factors(struct writer *writer)
{
    for (uint32_t id = 0; id < writer->profile->events.count; id++) {
        const struct event *event = &writer->profile->events.at[id];
        int64_t *factor = &writer->factors[id], largest;
        *factor = is_fractional_time(event)
                      ? llround(event_seconds_per(event->unit) * pow(10, 9 - event->scale))
                      : 1;
        if (__builtin_mul_overflow(event->magnitude, *factor, &largest))
            return false;
    }
    return true;
}

static void put_comment(struct writer *writer, const char *key, const char *text)
{
    if (text)
        put_text(writer, &writer->file, PROFILE_COMMENT,
                 span_of(arena_printf(&writer->arena, "%s: %s", key, text)));
}

static void put_head(struct writer *writer, const struct event *first)
{
    const struct profile *profile = writer->profile;
    const struct event *sampled = profile->events.at;
    ARRAY_EACH (event, profile->events)
        if (!event->hidden)
            put_type(writer, PROFILE_SAMPLE_TYPE, event);
    put_text(writer, &writer->file, PROFILE_DEFAULT_TYPE, span_of(name_of(first)));
    put_type(writer, PROFILE_PERIOD_TYPE, sampled);
    double period = sampled->period * pow(10, sampled->scale) * (double)writer->factors[0];
    wire_put_number(&writer->file, PROFILE_PERIOD, (uint64_t)llround(fmin(period, 9e18)));
    put_comment(writer, FACT_COMMAND, profile_fact(profile, FACT_COMMAND));
    put_comment(writer, FACT_FILTER, profile_fact(profile, FACT_FILTER));
    put_comment(writer, "partial", profile_partial(profile));
}

static void put_label(struct writer *writer, struct span key, struct span text, uint64_t number)
{
    if (!text.size && !number)
        return;
    put_text(writer, &writer->inner, LABEL_KEY, key);
    put_text(writer, &writer->inner, LABEL_TEXT, text);
    wire_put_number(&writer->inner, LABEL_NUMBER, number);
    put_message(&writer->record, SAMPLE_LABEL, &writer->inner);
}

static void put_labels(struct writer *writer, const struct labels *labels)
{
    put_label(writer, SPAN("thread"), span_of(labels->thread), 0);
    put_label(writer, SPAN("pid"), SPAN(""), labels->pid);
    put_label(writer, SPAN("tid"), SPAN(""), labels->tid);
    for (struct span rest = span_of(labels->others), line; span_take_line(&rest, &line);) {
        struct span key = span_take_field(&line, '=');
        uint64_t number;
        bool is_number =
            !span_starts(line, "0") && span_to_unsigned(line, &number) && number <= INT64_MAX;
        put_label(writer, key, is_number ? SPAN("") : line, is_number ? number : 0);
    }
}

static void put_sample(struct writer *writer, struct labelled row, const int64_t *costs)
{
    const struct profile *profile = writer->profile;
    if (!costs_any(costs, profile->events.count))
        return;
    uint32_t depth;
    const uint32_t *frames = labels_frames(profile, &row, &depth);
    for (uint32_t i = 0; i < depth; i++) {
        writer->is_frame[frames[i]] = true;
        wire_add_number(&writer->inner, frames[i] + 1);
    }
    put_message(&writer->record, SAMPLE_LOCATION, &writer->inner);
    for (uint32_t id = 0; id < profile->events.count; id++)
        if (!profile->events.at[id].hidden)
            wire_add_number(&writer->inner, (uint64_t)costs[id] * (uint64_t)writer->factors[id]);
    put_message(&writer->record, SAMPLE_VALUE, &writer->inner);
    put_labels(writer, &profile->label_sets.at[row.labels]);
    put_message(&writer->file, PROFILE_SAMPLE, &writer->record);
}

static void put_samples(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    const struct costs *costs = profile->labelled.count ? &profile->labelled_costs
                                : profile->stacks.count ? &profile->stack_costs
                                                        : &profile->self;
    for (uint32_t i = 0; i < costs->rows; i++)
        put_sample(writer,
                   profile->labelled.count ? profile->labelled.at[i]
                                           : (struct labelled){.stack = i},
                   costs_read(costs, i));
}

static void put_location(struct writer *writer, uint32_t id)
{
    const struct profile *profile = writer->profile;
    wire_put_number(&writer->record, RECORD_ID, id + 1);
    wire_put_number(&writer->record, PLACE_MAPPING,
                    profile->functions.at[profile_real_function(profile, id)].object);
    for (; id != UNKNOWN; id = profile->locations.at[id].inlined_at) {
        const struct location *location = &profile->locations.at[id];
        struct piece piece = {location->function, location->file};
        if (piece.file == UNKNOWN)
            piece.file = profile->functions.at[piece.function].file;
        wire_put_number(
            &writer->inner, LINE_FUNCTION,
            1 + ARRAY_INTERN(writer->pieces, &writer->piece_index, sizeof piece, piece));
        wire_put_number(&writer->inner, LINE_NUMBER, location->file ? location->line : 0);
        put_message(&writer->record, PLACE_LINE, &writer->inner);
    }
    put_message(&writer->file, PROFILE_LOCATION, &writer->record);
}

static void put_function(struct writer *writer, uint32_t id)
{
    struct piece piece = writer->pieces.at[id];
    const struct function *function = &writer->profile->functions.at[piece.function];
    struct buffer *record = &writer->record;
    wire_put_number(record, RECORD_ID, id + 1);
    put_text(writer, record, FUNCTION_NAME, span_of(name_readable(&writer->arena, function->name)));
    /* Where both names are the same, pprof cuts the parameters off, and overloads run together. */
    if (name_readable(&writer->arena, function->name) != function->name)
        put_text(writer, record, FUNCTION_SYSTEM_NAME, span_of(function->name));
    put_text(writer, record, FUNCTION_FILE, span_of(writer->profile->files.at[piece.file].path));
    wire_put_number(record, FUNCTION_START, piece.file == function->file ? function->line : 0);
    put_message(&writer->file, PROFILE_FUNCTION, record);
}

/* The flags keep pprof from looking for the binary. */
static void put_mapping(struct writer *writer, uint32_t id)
{
    const struct object *object = &writer->profile->objects.at[id];
    wire_put_number(&writer->record, RECORD_ID, id);
    put_text(writer, &writer->record, MAPPING_FILE, span_of(object->path));
    put_text(writer, &writer->record, MAPPING_BUILD_ID, span_of(object->build_id));
    for (unsigned flag = MAPPING_HAS_FUNCTIONS; flag <= MAPPING_HAS_INLINING; flag++)
        wire_put_number(&writer->record, flag, 1);
    put_message(&writer->file, PROFILE_MAPPING, &writer->record);
}

/* pprof takes the first for the program. */
static void put_mappings(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    bool *used = arena_alloc(&writer->arena, profile->objects.count, sizeof *used);
    for (uint32_t id = 0; id < profile->locations.count; id++)
        used[profile->functions.at[profile_real_function(profile, id)].object] |=
            writer->is_frame[id];
    for (int installed = 0; installed < 2; installed++)
        for (uint32_t id = 1; id < profile->objects.count; id++)
            if (used[id] && ownership_is_installed(profile->objects.at[id].path) == installed)
                put_mapping(writer, id);
}

static bool add_gzip(struct buffer *out, struct span bytes)
{
    enum {
        WITH_GZIP_HEADER = 16,
        MEMORY_LEVEL = 8,
    };
    z_stream stream = {.next_in = (const Bytef *)bytes.at, .avail_in = (uInt)bytes.size};
    if (bytes.size > INT32_MAX)
        return false;
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + WITH_GZIP_HEADER,
                     MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        memory_exhausted();
    stream.avail_out = (uInt)deflateBound(&stream, bytes.size);
    stream.next_out = (Bytef *)buffer_reserve(out, stream.avail_out);
    bool whole = deflate(&stream, Z_FINISH) == Z_STREAM_END;
    out->size += stream.total_out;
    deflateEnd(&stream);
    return whole;
}

bool export_pprof(const struct profile *profile, const struct event *first, struct buffer *out,
                  struct diag *diag)
{
    struct writer writer = {.profile = profile};
    if (!choose_factors(&writer))
        return diag_error(diag, profile->origin, 0, "its time overflows a 64-bit count of ns");
    writer.is_frame = arena_alloc(&writer.arena, profile->locations.count, sizeof(bool));
    strings_id(&writer.strings, SPAN(""));
    put_head(&writer, first);
    put_samples(&writer);
    put_mappings(&writer);
    for (uint32_t id = 0; id < profile->locations.count; id++)
        if (writer.is_frame[id])
            put_location(&writer, id);
    for (uint32_t id = 0; id < writer.pieces.count; id++)
        put_function(&writer, id);
    ARRAY_EACH (text, writer.strings.texts)
        wire_put_bytes(&writer.file, PROFILE_STRING, *text);
    bool ok = add_gzip(out, buffer_span(&writer.file)) ||
              diag_error(diag, profile->origin, 0, "it is larger than pprof's limit of 2 GiB");
    strings_free(&writer.strings);
    free(writer.pieces.at);
    index_free(&writer.piece_index);
    buffer_free(&writer.file);
    buffer_free(&writer.record);
    buffer_free(&writer.inner);
    arena_free(&writer.arena);
    return ok;
}
