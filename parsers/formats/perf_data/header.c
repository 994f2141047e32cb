#include "parsers/formats/perf_data/header.h"

#include "parsers/base/buffer.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC UINT64_C(0x32454c4946524550) /* "PERFILE2", in the byte order of its writer. */

enum {
    PIPE_HEADER_BYTES = 16,
    MOST_SECTION_BYTES = 64 << 20,
    MOST_EVENTS = 4096,
    FEATURE_BITS = 256,
    BRANCHES_ARE_CALL_STACK = 1 << 11,
    SOFTWARE_BPF_OUTPUT = 10,
};

enum feature {
    FEATURE_BUILD_IDS = 2,
    FEATURE_RELEASE = 4,
    FEATURE_VERSION = 5,
    FEATURE_MACHINE = 6,
    FEATURE_CPU = 8,
    FEATURE_COMMAND = 11,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_FOLDER = 24,
};

struct section {
    uint64_t offset, size;
};

struct file_start {
    uint64_t magic, size, event_size;
    struct section events, data, unused;
    uint64_t features[FEATURE_BITS / 64]; /* For each bit, a section follows the data. */
};

struct perf_event_id {
    uint64_t id; /* The key. */
    uint32_t event;
};

bool perf_header_recognise(struct span magic)
{
    return span_starts(magic, "PERFILE2") || span_starts(magic, "2ELIFREP");
}

bool perf_header_damaged(const struct perf_header *header, const char *cause)
{
    return diag_error(header->diag, header->name, 0,
                      "this perf.data is damaged: %s; copy or record it again", cause);
}

static const char *find_unhandled(const struct perf_event_attr *event)
{
    if (event->sample_type & PERF_SAMPLE_READ)
        return "samples that read other counters";
    if (event->sample_type & PERF_SAMPLE_BRANCH_STACK &&
        event->branch_sample_type & BRANCHES_ARE_CALL_STACK)
        return "stacks from the CPU's branch records";
    if (event->type == PERF_TYPE_SOFTWARE && event->config == SOFTWARE_BPF_OUTPUT)
        return "the output of a BPF program";
    return NULL;
}

static bool add_event(struct perf_header *header, struct span settings, struct span ids)
{
    if (settings.size < PERF_ATTR_SIZE_VER0)
        return perf_header_damaged(header, "an event's description is too short");
    if (header->events.count == MOST_EVENTS)
        return diag_error(header->diag, header->name, 0,
                          "it describes more than the limit of %d events", MOST_EVENTS);
    struct perf_event event = {0};
    memcpy(&event.settings, settings.at, MIN(settings.size, sizeof event.settings));
    for (struct fields list = {.rest = ids}; list.rest.size >= sizeof(uint64_t);) {
        struct perf_event_id id = {fields_word(&list), header->events.count};
        ARRAY_INTERN(header->ids, &header->id_index, sizeof id.id, id);
    }
    header->is_timed = (header->is_timed || !header->events.count) &&
                       event.settings.sample_id_all &&
                       event.settings.sample_type & PERF_SAMPLE_TIME;
    if (!header->unhandled)
        header->unhandled = find_unhandled(&event.settings);
    ARRAY_PUSH(header->events, event);
    return true;
}

struct perf_event *perf_header_event(const struct perf_header *header, uint64_t id)
{
    uint32_t at = index_find(&header->id_index, KEYED(header->ids, sizeof id), &id);
    return at == NO_ID ? NULL : &header->events.at[header->ids.at[at].event];
}

const char *perf_header_event_name(struct perf_header *header, const struct perf_event *event)
{
    static const char *const generic[][7] = {
        [PERF_TYPE_HARDWARE] = {"cycles", "instructions", "cache-references", "cache-misses",
                                "branches", "branch-misses", "bus-cycles"},
        [PERF_TYPE_SOFTWARE] = {"cpu-clock", "task-clock", "page-faults", "context-switches",
                                "cpu-migrations", "minor-faults", "major-faults"},
    };
    const struct perf_event_attr *settings = &event->settings;
    if (event->name && *event->name)
        return event->name;
    const char *scope = settings->exclude_kernel ? ":u" : settings->exclude_user ? ":k" : "";
    if (settings->type < COUNT_OF(generic) && settings->config < COUNT_OF(generic[0]))
        return arena_printf(&header->arena, "%s%s", generic[settings->type][settings->config],
                            scope);
    return arena_printf(&header->arena, "type-%u-config-%#llx%s", settings->type,
                        (unsigned long long)settings->config, scope);
}

/* process, id[20], its size, padding[3], path */
static bool add_build_id(struct perf_header *header, const struct perf_record *record)
{
    enum {
        ID_BYTES = 20,
        SIZE_IS_STATED = 1 << 15
    };
    struct fields fields = {.rest = record->body};
    fields_half(&fields);
    struct span id = fields_take(&fields, ID_BYTES, 1);
    uint8_t size = (uint8_t)fields_half(&fields);
    if (fields.overrun)
        return false;
    id = span_head(id, record->head.misc & SIZE_IS_STATED ? size : ID_BYTES);
    if (strings_id(&header->built_paths, fields_text(fields.rest)) == header->build_ids.count)
        ARRAY_PUSH(header->build_ids, arena_hex(&header->arena, id));
    return true;
}

const char *perf_header_build_id(const struct perf_header *header, struct span path)
{
    uint32_t at = strings_find(&header->built_paths, path);
    return at == NO_ID ? "" : header->build_ids.at[at];
}

static const char *take_string(struct perf_header *header, struct fields *fields)
{
    uint32_t size = fields_half(fields);
    return arena_copy(&header->arena, fields_text(fields_take(fields, size, 1)));
}

static void take_command(struct perf_header *header, struct fields *fields)
{
    AUTO(buffer) words = {0};
    for (uint32_t left = fields_half(fields); left && !fields->overrun; left--)
        buffer_printf(&words, "%s ", take_string(header, fields));
    header->command = arena_copy(&header->arena, span_trim(buffer_span(&words)));
}

static void take_event_names(struct perf_header *header, struct fields *fields)
{
    uint32_t count = fields_half(fields), settings_size = fields_half(fields);
    for (uint32_t i = 0; i < MIN(count, header->events.count) && !fields->overrun; i++) {
        fields_take(fields, settings_size, 1);
        uint32_t ids = fields_half(fields);
        header->events.at[i].name = take_string(header, fields);
        fields_take(fields, ids, sizeof(uint64_t));
    }
}

static const char **text_of_feature(struct perf_header *header, uint64_t feature)
{
    return feature == FEATURE_RELEASE   ? &header->release
           : feature == FEATURE_VERSION ? &header->version
           : feature == FEATURE_MACHINE ? &header->machine
           : feature == FEATURE_CPU     ? &header->cpu
                                        : NULL;
}

static bool take_feature(struct perf_header *header, uint64_t feature, struct span bytes)
{
    struct fields fields = {.rest = bytes};
    const char **text = text_of_feature(header, feature);
    if (!bytes.size)
        return true;
    if (text)
        *text = take_string(header, &fields);
    else if (feature == FEATURE_COMMAND)
        take_command(header, &fields);
    else if (feature == FEATURE_EVENT_NAMES)
        take_event_names(header, &fields);
    for (struct perf_record record; feature == FEATURE_BUILD_IDS && bytes.size && !fields.overrun;)
        fields.overrun = !fields_take_record(&bytes, &record) || !add_build_id(header, &record);
    return !fields.overrun ||
           perf_header_damaged(header, "a description of the run is longer than its section");
}

/* count, then for each: id, buffer, CPU, thread */
static void count_buffers(struct perf_header *header, struct fields *fields)
{
    for (uint64_t left = fields_word(fields); left && !fields->overrun; left--) {
        fields_word(fields);
        uint64_t buffer = fields_word(fields);
        fields_take(fields, 2, sizeof(uint64_t));
        if (!fields->overrun && buffer < INT32_MAX)
            header->buffers = MAX(header->buffers, (uint32_t)buffer + 1);
    }
}

bool perf_header_take_record(struct perf_header *header, const struct perf_record *record)
{
    enum {
        UPDATE_OF_NAME = 2
    };
    struct fields fields = {.rest = record->body};
    if (record->head.type == RECORD_EVENT) {
        struct fields start = fields;
        fields_half(&start);
        struct span settings = fields_take(&fields, fields_half(&start), 1);
        return add_event(header, settings, fields.rest);
    }
    if (record->head.type == RECORD_BUILD_ID)
        return add_build_id(header, record) ||
               perf_header_damaged(header, "a build id's record is too short");
    if (record->head.type == RECORD_BUFFERS)
        count_buffers(header, &fields);
    uint64_t kind = fields_word(&fields);
    if (record->head.type == RECORD_FEATURE)
        return take_feature(header, kind, fields.rest);
    struct perf_event *event = perf_header_event(header, fields_word(&fields));
    if (record->head.type == RECORD_EVENT_UPDATE && kind == UPDATE_OF_NAME && event)
        event->name = arena_copy(&header->arena, fields_text(fields.rest));
    return true;
}

/* The first part is the whole file until its header has been read. */
static bool is_in_file(const struct perf_header *header, struct section section)
{
    uint64_t size = header->parts.at[0].end;
    return section.offset <= size && section.size <= size - section.offset;
}

static bool load(const struct perf_header *header, struct section section, struct buffer *into)
{
    if (!is_in_file(header, section))
        return perf_header_damaged(header, "its header was cut short, or points outside the file");
    if (section.size > MOST_SECTION_BYTES)
        return perf_header_damaged(header, "a section of its header is impossibly large");
    into->size = 0;
    char *bytes = buffer_reserve(into, section.size);
    into->size = section.size;
    errno = EIO;
    return pread(header->parts.at[0].fd, bytes, section.size, (off_t)section.offset) ==
               (ssize_t)section.size ||
           diag_error(header->diag, header->name, 0, "cannot read: %s", strerror(errno));
}

static bool read_events(struct perf_header *header, const struct file_start *start)
{
    AUTO(buffer) table = {0};
    AUTO(buffer) ids = {0};
    if (start->event_size < sizeof(struct section) || start->events.size % start->event_size)
        return perf_header_damaged(header, "its table of events has the wrong size");
    if (!load(header, start->events, &table))
        return false;
    uint64_t id_bytes = 0;
    for (struct fields fields = {.rest = buffer_span(&table)}; fields.rest.size;) {
        struct section place = {0};
        struct span settings = fields_take(&fields, start->event_size - sizeof place, 1);
        fields_copy(&fields, &place, sizeof place);
        if (!load(header, place, &ids) || !add_event(header, settings, buffer_span(&ids)))
            return false;
        if ((id_bytes += place.size) > header->parts.at[0].end)
            return perf_header_damaged(header, "its events have more ids than it has bytes");
    }
    return true;
}

static bool read_features(struct perf_header *header, const struct file_start *start)
{
    AUTO(buffer) bytes = {0};
    struct section entry = {start->data.offset + start->data.size, sizeof entry};
    for (unsigned feature = 0; feature < FEATURE_BITS; feature++) {
        if (!(start->features[feature / 64] >> feature % 64 & 1))
            continue;
        struct section place = entry;
        if (is_in_file(header, entry)) {
            if (!load(header, entry, &bytes))
                return false;
            memcpy(&place, bytes.at, sizeof place);
        }
        entry.offset += sizeof entry;
        if (!is_in_file(header, place))
            header->cut = "it ends within its description of the run";
        else if (feature <= FEATURE_EVENT_NAMES &&
                 (!load(header, place, &bytes) ||
                  !take_feature(header, feature, buffer_span(&bytes))))
            return false;
    }
    return true;
}

bool perf_header_read(struct perf_header *header, int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return diag_error(header->diag, header->name, 0, "cannot read: %s", strerror(errno));
    ARRAY_PUSH(header->parts, (struct perf_part){fd, PIPE_HEADER_BYTES, (uint64_t)status.st_size});
    AUTO(buffer) bytes = {0};
    struct file_start start = {0};
    if (!load(header, (struct section){0, PIPE_HEADER_BYTES}, &bytes))
        return false;
    memcpy(&start, bytes.at, bytes.size);
    if (start.magic != MAGIC)
        header->unhandled = "numbers in another machine's byte order";
    if (header->unhandled || start.size == PIPE_HEADER_BYTES)
        return true;
    if (start.size < sizeof start)
        return perf_header_damaged(header, "its header has the wrong size");
    if (!load(header, (struct section){0, sizeof start}, &bytes))
        return false;
    memcpy(&start, bytes.at, bytes.size);
    header->has_more_parts = start.features[0] >> FEATURE_FOLDER & 1;
    struct perf_part *part = &header->parts.at[0];
    if (!read_events(header, &start))
        return false;
    if (start.data.offset < sizeof start || start.data.offset > part->end)
        return perf_header_damaged(header, "its header puts its records outside the file");
    part->start = start.data.offset;
    if (!start.data.size)
        header->cut = "perf did not finish it, and may have been killed";
    else if (!is_in_file(header, start.data))
        header->cut = "it ends before its records do";
    else if (read_features(header, &start))
        part->end = start.data.offset + start.data.size;
    else
        return false;
    return true;
}

void perf_header_free(struct perf_header *header)
{
    free(header->parts.at);
    free(header->events.at);
    free(header->ids.at);
    free(header->build_ids.at);
    index_free(&header->id_index);
    strings_free(&header->built_paths);
    arena_free(&header->arena);
}
