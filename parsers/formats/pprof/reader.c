#include "parsers/formats/pprof/reader.h"

#include "parsers/formats/pprof/tables.h"
#include "parsers/model/labels.h"

#include <inttypes.h>

enum {
    MOST_LABEL_BYTES = 4096, /* Of one sample. */
};

struct type {
    const char *name, *unit;
};

struct pprof {
    struct pprof_tables tables;
    ARRAY(struct type) types;
    uint32_t first; /* The default type, which becomes the first event. */
    struct id_list stack;
    struct buffer others;
    bool labels_left_out;
};

static bool starts_record(struct span bytes)
{
    struct wire_field field;
    return wire_take_field(&bytes, &field) && field.number < WIRE_FIELDS;
}

/* There is no magic number. But the first fields are all known ones, and a record soon shows a
 * control character that text has no use for. */
bool pprof_recognise(struct span magic)
{
    enum {
        FIELDS_SEEN = 4,
        FIRST_KEY = '\b', /* Of a record's first field, as a number. */
    };
    struct wire_field field;
    bool telling = false;
    for (int seen = 0; seen < FIELDS_SEEN; seen++) {
        if (!wire_take_field(&magic, &field))
            return telling && (!magic.size || wire_is_unfinished(magic));
        bool is_record = field.number < PROFILE_STRING || field.number == PROFILE_PERIOD_TYPE;
        if (field.number >= WIRE_FIELDS)
            return telling && seen > 1;
        if ((field.number != PROFILE_COMMENT &&
             field.has_bytes != (is_record || field.number == PROFILE_STRING)) ||
            (is_record && field.bytes.size && !starts_record(field.bytes)))
            return false;
        telling |= field.number == PROFILE_STRING
                       ? !field.bytes.size
                       : is_record && field.bytes.size &&
                             (*field.bytes.at == FIRST_KEY || field.number == PROFILE_SAMPLE);
    }
    return telling;
}

static struct type read_type(struct pprof *pprof, struct span message)
{
    uint64_t type[WIRE_FIELDS];
    pprof_numbers(&pprof->tables, message, type);
    return (struct type){pprof_text(&pprof->tables, type[TYPE_NAME]),
                         pprof_text(&pprof->tables, type[TYPE_UNIT])};
}

static uint32_t event_of(const struct pprof *pprof, uint32_t type)
{
    return type == pprof->first ? 0 : type + (type < pprof->first);
}

/* A count of samples belongs to the type that has the period. With a period of 1, all was seen. */
static void describe_sampling(struct profile *profile, struct type sampled, int64_t period)
{
    uint32_t counter = profile_find_event(profile, SPAN("samples"));
    ARRAY_EACH (event, profile->events) {
        bool has_period = period > 1 && strcmp(event->unit, wire_unit_meant(sampled.unit)) == 0;
        if (counter != NO_ID || period > 1 || strcmp(event->unit, "ns") == 0)
            event->kind = EVENT_SAMPLED;
        if (counter != NO_ID && (profile->events.count <= 2 || event->name == sampled.name ||
                                 event == &profile->events.at[counter]))
            event->sample_counter = counter;
        else if (has_period)
            event->period = (double)period;
    }
}

/* An export writes fractions in steps such as "x 1e-2 count". */
static void set_unit(struct profile *profile, struct event *event, const char *word)
{
    struct span rest = span_of(word);
    if (span_take(&rest, WIRE_STEP) && is_digit(rest.at[0]) && rest.at[1] == ' ') {
        event->scale = *rest.at - '0';
        word = rest.at + 2;
    }
    event->unit = build_text(profile, span_of(wire_unit_meant(word)));
}

static bool declare_events(struct pprof *pprof)
{
    struct pprof_tables *tables = &pprof->tables;
    struct profile *profile = tables->reading->profile;
    struct type sampled = {"", ""};
    uint64_t head[WIRE_FIELDS];
    wire_numbers(tables->file, head);
    struct span rest = tables->file;
    for (struct wire_field field; !tables->failed && wire_take_field(&rest, &field);) {
        tables->at = field.bytes;
        if (field.number == PROFILE_SAMPLE_TYPE)
            ARRAY_PUSH(pprof->types, read_type(pprof, field.bytes));
        else if (field.number == PROFILE_PERIOD_TYPE)
            sampled = read_type(pprof, field.bytes);
        if (pprof->types.count > LIMIT_EVENTS)
            pprof_fail(tables, "there are more events than the limit of %d", LIMIT_EVENTS);
    }
    if (!pprof->types.count)
        return pprof_fail(tables, "the profile has no sample types");
    const char *wanted = pprof_text(tables, head[PROFILE_DEFAULT_TYPE]);
    pprof->first = pprof->types.count - 1;
    for (uint32_t i = 0; i < pprof->types.count; i++)
        if (*wanted && pprof->types.at[i].name == wanted)
            pprof->first = i;
    for (uint32_t id = 0; !tables->failed && id < pprof->types.count; id++) {
        struct type type = pprof->types.at[id ? id - (id <= pprof->first) : pprof->first];
        struct span name = span_of(*type.name ? type.name : *type.unit ? type.unit : "value");
        if (profile_find_event(profile, name) != NO_ID)
            return pprof_fail(tables, "the event '%.80s' is named twice", name.at);
        build_event(profile, name, EVENT_EXACT);
        set_unit(profile, &profile->events.at[id], type.unit);
    }
    describe_sampling(profile, sampled, (int64_t)head[PROFILE_PERIOD]);
    if (*pprof_text(tables, head[PROFILE_DROP_FRAMES]))
        diag_note(tables->reading->input->diag, tables->reading->input->name, 0,
                  "its drop_frames are not applied, so those functions keep the self cost that "
                  "pprof gives to their callers; --hide or --own moves it there");
    return !tables->failed;
}

static bool is_one_of(const char *key, const char *names)
{
    for (struct span rest = span_of(names); rest.size;)
        if (span_is_ignoring_case(span_take_field(&rest, ','), key))
            return true;
    return false;
}

static void read_label(struct pprof *pprof, struct span message, struct labels *labels)
{
    struct pprof_tables *tables = &pprof->tables;
    uint64_t label[WIRE_FIELDS];
    pprof_numbers(tables, message, label);
    const char *key = pprof_text(tables, label[LABEL_KEY]);
    const char *text = pprof_text(tables, label[LABEL_TEXT]);
    const char *unit = pprof_text(tables, label[LABEL_UNIT]);
    struct buffer *others = &pprof->others;
    if (others->size + strnlen(key, MOST_LABEL_BYTES) + strnlen(text, MOST_LABEL_BYTES) +
            strnlen(unit, MOST_LABEL_BYTES) >=
        MOST_LABEL_BYTES) {
        pprof->labels_left_out = true;
        return;
    }
    uint64_t number = label[LABEL_NUMBER];
    bool is_id = (!*text || span_to_unsigned(span_of(text), &number)) && number <= UINT32_MAX;
    if (is_id && is_one_of(key, "tid,thread id,thread_id,thread.id")) {
        labels->tid = (uint32_t)number;
    } else if (is_id && is_one_of(key, "pid,process_id,process.pid")) {
        labels->pid = (uint32_t)number;
    } else if (*text && is_one_of(key, "thread,thread name,thread_name,thread.name")) {
        labels->thread = text;
    } else {
        size_t start = others->size;
        buffer_printf(others, "%s=%s", key, text);
        if (!*text)
            buffer_printf(others, "%" PRId64 "%s%s", (int64_t)number, *unit ? " " : "", unit);
        for (size_t i = start; i < others->size; i++)
            others->at[i] = (char)(others->at[i] == '\n' ? ' ' : others->at[i]);
        buffer_add_char(others, '\n');
    }
}

static void add_frame(struct pprof *pprof, uint64_t id)
{
    uint32_t location = pprof_location(&pprof->tables, id, pprof->stack.count > 0);
    ARRAY_PUSH(pprof->stack, location);
    if (pprof->stack.count > LIMIT_STACK_FRAMES)
        pprof_fail(&pprof->tables, "the stack is deeper than the limit of %d frames",
                   LIMIT_STACK_FRAMES);
}

static void read_sample(struct pprof *pprof, struct span message)
{
    struct pprof_tables *tables = &pprof->tables;
    struct profile *profile = tables->reading->profile;
    int64_t costs[LIMIT_EVENTS];
    uint32_t values = 0;
    struct labels labels = {.time = LABELS_NO_TIME};
    pprof->stack.count = 0;
    pprof->others.size = 0;
    for (struct wire_field field; !tables->failed && wire_take_field(&message, &field);) {
        if (field.number == SAMPLE_LABEL && profile->labelling.wanted)
            read_label(pprof, field.bytes, &labels);
        if (field.number > SAMPLE_VALUE)
            continue;
        for (uint64_t number; !tables->failed && wire_take_number(&field.bytes, &number);) {
            if (field.number == SAMPLE_LOCATION)
                add_frame(pprof, number);
            else if (values++ < pprof->types.count)
                costs[event_of(pprof, values - 1)] = (int64_t)number;
        }
        if (field.bytes.size)
            pprof_fail(tables, "the sample is damaged");
    }
    if (message.size)
        pprof_fail(tables, "the sample is damaged");
    if (values != pprof->types.count)
        pprof_fail(tables, "the sample's values (%u) are not as many as the types (%u)", values,
                   pprof->types.count);
    pprof->others.size -= pprof->others.size > 0;
    labels.others = buffer_string(&pprof->others);
    if (!tables->failed && costs_any(costs, values) &&
        !(build_stack(profile, pprof->stack.at, pprof->stack.count, costs) &&
          (!profile->labelling.wanted ||
           labels_add(profile, pprof->stack.at, pprof->stack.count, labels, costs))))
        pprof_fail(tables, OVERFLOW_CAUSE);
}

/* "filter: --own" is what an export says of itself. */
static void read_comments(struct pprof *pprof, struct span indexes)
{
    struct profile *profile = pprof->tables.reading->profile;
    for (uint64_t index; wire_take_number(&indexes, &index);) {
        const char *whole = pprof_text(&pprof->tables, index);
        struct span text = {whole, strnlen(whole, MOST_LABEL_BYTES)};
        if (span_take(&text, FACT_FILTER ": "))
            build_fact(profile, 0, SPAN(FACT_FILTER), text);
        else if (span_take(&text, FACT_COMMAND ": "))
            build_fact(profile, 0, SPAN(FACT_COMMAND), text);
        else if (span_take(&text, "partial: ") && !profile_partial(profile))
            reading_cut_short(pprof->tables.reading, build_text(profile, text));
    }
}

bool pprof_read(struct reading *reading)
{
    AUTO(buffer) file = {0};
    if (!pprof_whole_input(reading->input, &file))
        return false;
    struct span rest = buffer_span(&file);
    struct pprof pprof = {.tables = {.reading = reading, .file = rest}};
    bool ok = pprof_gather(&pprof.tables) && declare_events(&pprof);
    for (struct wire_field field; ok && wire_take_field(&rest, &field); ok = !pprof.tables.failed) {
        pprof.tables.at = field.bytes;
        if (field.number == PROFILE_SAMPLE)
            read_sample(&pprof, field.bytes);
        else if (field.number == PROFILE_COMMENT)
            read_comments(&pprof, field.bytes);
    }
    if (ok && pprof.labels_left_out)
        diag_note(reading->input->diag, reading->input->name, 0,
                  "a sample's labels past the limit of %d bytes are left out", MOST_LABEL_BYTES);
    pprof_tables_free(&pprof.tables);
    free(pprof.types.at);
    free(pprof.stack.at);
    buffer_free(&pprof.others);
    return ok;
}
