#include "annotate/archive/xml/profile_read.h"

#include "annotate/archive/xml/provenance.h"
#include "annotate/archive/xml/tables_read.h"
#include "parsers/model/builder.h"
#include "parsers/model/vocabulary.h"

#include <inttypes.h>

struct profile_reader {
    struct table_reader tables;
    struct xml_in *in;
    struct profile *profile;
    const struct source_texts *sources;
    int64_t totals[LIMIT_EVENTS], magnitudes[LIMIT_EVENTS]; /* As the file states them. */
};

void xml_expect_id(struct xml_in *in, uint32_t id)
{
    if (xml_get_integer(in, "id", 0, UINT32_MAX, -1) != id)
        xml_fail(in, "expected id=\"%u\" here", id);
}

static const char *get_text(struct profile_reader *reader, const char *name)
{
    return build_text(reader->profile, xml_get(reader->in, name));
}

static uint32_t get_small(struct profile_reader *reader, const char *name)
{
    return (uint32_t)xml_get_integer(reader->in, name, 0, UINT32_MAX, 0);
}

static uint64_t get_large(struct profile_reader *reader, const char *name)
{
    return (uint64_t)xml_get_integer(reader->in, name, 0, INT64_MAX, 0);
}

static uint32_t get_id(struct profile_reader *reader, const char *name, const struct id_list *ids)
{
    int64_t id = xml_get_integer(reader->in, name, 0, (int64_t)ids->count - 1, -1);
    return id < 0 || !ids->at ? UNKNOWN : ids->at[id];
}

/* <doubt kind="lost-samples" count="460" whole="1000"/> */
static void read_doubt(struct profile_reader *reader)
{
    xml_require(reader->in, "kind");
    struct doubt doubt = {.kind = (enum doubt_kind)xml_get_word(reader->in, "kind", doubt_words)};
    doubt.text = get_text(reader, "text");
    doubt.count = get_large(reader, "count");
    doubt.whole = get_large(reader, "whole");
    build_doubt(reader->profile, doubt);
}

/* <profile partial="its last line is unfinished" skipped-lines="3"> */
static void read_version_1_doubts(struct profile_reader *reader)
{
    if (xml_has(reader->in, "partial"))
        build_partial(reader->profile, get_text(reader, "partial"));
    uint64_t skipped = get_large(reader, "skipped-lines");
    if (skipped)
        build_doubt(reader->profile, (struct doubt){.kind = DOUBT_SKIPPED_LINES, .count = skipped});
}

/* Version 1 has only the sentence. */
static enum source_doubt version_1_source_doubt(struct span problem)
{
    if (span_contains(problem, "shorter than the profile"))
        return SOURCE_SHORTER;
    return span_starts(problem, "newer") ? SOURCE_NEWER : SOURCE_UNLIKE;
}

/* <labels id="1" thread="worker" pid="40" tid="42" time="20000000"/> */
static void read_labels(struct profile_reader *reader)
{
    xml_expect_id(reader->in, reader->tables.label_sets.count);
    struct labels labels = {.thread = get_text(reader, "thread")};
    labels.others = get_text(reader, "others");
    labels.pid = get_small(reader, "pid");
    labels.tid = get_small(reader, "tid");
    labels.time = get_large(reader, "time");
    ARRAY_PUSH(reader->tables.label_sets, build_labels(reader->profile, labels));
}

/* <fact key="command" value="./grid 512"/> */
static void read_fact(struct profile_reader *reader)
{
    uint32_t run = get_small(reader, "run");
    const char *key = get_text(reader, "key");
    build_fact(reader->profile, run, span_of(key), xml_get(reader->in, "value"));
}

/* <counter name="task-clock" unit="msec" state="counted" value="1234" scale="2"/> */
static void read_counter(struct profile_reader *reader)
{
    struct xml_in *in = reader->in;
    /* Runs are numbered without gaps, and views make room for as many as the highest number. */
    int64_t run =
        xml_get_integer(in, "run", 1, reader->profile->counters.count + INT64_C(65536), 1);
    const char *name = get_text(reader, "name");
    struct counter *counter =
        build_counter(reader->profile, (uint32_t)run, span_of(name), xml_get(in, "unit"));
    counter->state = (enum counter_state)xml_get_word(in, "state", counter_state_words);
    xml_require(in, "value");
    counter->value.units = xml_get_integer(in, "value", -INT64_MAX, INT64_MAX, 0);
    counter->value.scale = (int)xml_get_integer(in, "scale", 0, DECIMAL_MAX_SCALE, 0);
    counter->running_percent = xml_get_real(in, "running-percent", 100);
    counter->repeats = (uint32_t)xml_get_integer(in, "repeats", 0, INT32_MAX, 0);
    counter->error_percent = xml_get_real(in, "error-percent", 0);
}

/* <event id="0" name="seconds" unit="s" kind="sampled" scale="2" period="0.01" total="125"/> */
static void read_event(struct profile_reader *reader)
{
    struct xml_in *in = reader->in;
    xml_expect_id(in, reader->profile->events.count);
    if (reader->tables.locations.count)
        xml_unexpected(in);
    enum event_kind kind = (enum event_kind)xml_get_word(in, "kind", event_kind_words);
    uint32_t id = build_event(reader->profile, xml_get(in, "name"), kind);
    if (id == NO_ID) {
        xml_fail(in, "there are more events than the limit of %d", LIMIT_EVENTS);
        return;
    }
    struct event *event = &reader->profile->events.at[id];
    event->unit = get_text(reader, "unit");
    event->scale = (int)xml_get_integer(in, "scale", 0, DECIMAL_MAX_SCALE, 0);
    event->sample_counter = (uint32_t)xml_get_integer(in, "sample-counter", 0, LIMIT_EVENTS, NO_ID);
    event->period = xml_get_real(in, "period", 0);
    event->hidden = xml_get_flag(in, "hidden");
    xml_require(in, "total");
    reader->totals[id] = xml_get_integer(in, "total", -INT64_MAX, INT64_MAX, 0);
    reader->magnitudes[id] = xml_get_integer(in, "magnitude", 0, INT64_MAX, 0);
}

/* <object id="1" path="/opt/grid" build-id="5f1c0b"/> */
static void read_object(struct profile_reader *reader)
{
    xml_expect_id(reader->in, reader->tables.objects.count);
    uint32_t id = build_object(reader->profile, xml_get(reader->in, "path"));
    const char *build_id = get_text(reader, "build-id");
    if (build_id[strspn(build_id, "0123456789abcdef")])
        xml_fail(reader->in, "a build id must be lower-case hexadecimal");
    reader->profile->objects.at[id].build_id = build_id;
    ARRAY_PUSH(reader->tables.objects, id);
}

/* <file id="2" path="/opt/grid.c" state="found" source="0" found-as="grid.c"/> */
static void read_file_record(struct profile_reader *reader)
{
    struct xml_in *in = reader->in;
    xml_expect_id(in, reader->tables.files.count);
    uint32_t id = build_file(reader->profile, xml_get(in, "path"));
    ARRAY_PUSH(reader->tables.files, id);
    struct source_file *file = &reader->profile->files.at[id];
    file->state = (enum source_state)xml_get_word(in, "state", source_state_words);
    file->lines_above = get_small(reader, "lines-above");
    file->found_as = get_text(reader, "found-as");
    file->problem = get_text(reader, "problem");
    file->doubt = (enum source_doubt)xml_get_word(in, "doubt", source_doubt_words);
    if (file->state == SOURCE_FOUND && *file->problem && !xml_has(in, "doubt"))
        file->doubt = version_1_source_doubt(span_of(file->problem));
    int64_t source = xml_get_integer(in, "source", 0, (int64_t)reader->sources->count - 1, -1);
    if ((source >= 0) != (file->state == SOURCE_FOUND))
        xml_fail(in, "a file has a 'source' if it was found, and only then");
    else if (source >= 0)
        build_source_text(reader->profile, id, reader->sources->at[source]);
}

/* <function id="4" name="column_sum" file="2" line="9" object="1"/> */
static void read_function(struct profile_reader *reader)
{
    xml_expect_id(reader->in, reader->tables.functions.count);
    struct function function = {.name = get_text(reader, "name")};
    function.file = get_id(reader, "file", &reader->tables.files);
    function.object = get_id(reader, "object", &reader->tables.objects);
    function.twin = get_small(reader, "twin");
    function.line = get_small(reader, "line");
    if (xml_has(reader->in, "build"))
        function.build = (uint8_t)xml_get_word(reader->in, "build", function_build_words);
    ARRAY_PUSH(reader->tables.functions, build_function_from(reader->profile, function));
}

static void read_child(struct profile_reader *reader)
{
    static const struct {
        const char *element;
        void (*read)(struct profile_reader *reader);
    } records[] = {
        {"function", read_function}, {"file", read_file_record}, {"object", read_object},
        {"event", read_event},       {"counter", read_counter},  {"fact", read_fact},
        {"labels", read_labels},     {"doubt", read_doubt},
    };
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        if (xml_is(reader->in, records[i].element)) {
            records[i].read(reader);
            return;
        }
    }
    if (!tables_read(&reader->tables))
        xml_unexpected(reader->in);
}

static void check_events(struct profile_reader *reader)
{
    struct profile *profile = reader->profile;
    for (uint32_t i = 0; i < profile->events.count; i++) {
        struct event *event = &profile->events.at[i];
        if (event->sample_counter != NO_ID && event->sample_counter >= profile->events.count)
            xml_fail(reader->in, "the sample counter of '%s' is not an event", event->name);
        if (event->total != reader->totals[i])
            xml_fail(reader->in,
                     "the costs of '%s' add up to %" PRId64 ", but its total is %" PRId64,
                     event->name, event->total, reader->totals[i]);
        if (profile->labelled.count && reader->tables.labelled_totals[i] != event->total)
            xml_fail(reader->in, "the labelled costs of '%s' do not add up to its total",
                     event->name);
        /* Costs of opposite sign that met in one location no longer show their sizes. */
        event->magnitude = MAX(event->magnitude, (uint64_t)reader->magnitudes[i]);
    }
}

/* <profile tool="callgrind" detail="instructions" origin="callgrind.out" arc-costs="true"> */
struct profile *profile_read_xml(struct xml_in *in, const struct source_texts *sources,
                                 bool skips_code)
{
    const struct producer *producer = xml_get_producer(in, "tool");
    enum detail detail = (enum detail)xml_get_word(in, "detail", detail_words);
    struct profile *profile = profile_new(producer, detail, "");
    struct profile_reader reader = {
        .tables = {.in = in,
                   .profile = profile,
                   .arcs_have_costs = xml_get_flag(in, "arc-costs"),
                   .skips_code = skips_code},
        .in = in,
        .profile = profile,
        .sources = sources,
    };
    profile->saved = true;
    profile->origin = get_text(&reader, "origin");
    profile->recorded_at = xml_get_integer(in, "recorded-at", INT64_MIN, INT64_MAX, 0);
    profile->time_step = get_large(&reader, "time-step");
    read_version_1_doubts(&reader);
    profile->inclusive_is_estimated = xml_get_flag(in, "inclusive-estimated");
    uint64_t line = in->line;
    while (xml_next_child(in, 1))
        read_child(&reader);
    in->line = line;
    check_events(&reader);
    table_reader_free(&reader.tables);
    return profile;
}
