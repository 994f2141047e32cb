/* DHAT's JSON, from Valgrind and from Rust's dhat crate: a record for each stack that allocated. */
#include "parsers/formats/heap/dhat.h"

#include "parsers/formats/heap/frames.h"
#include "parsers/formats/heap/json_walk.h"
#include "parsers/model/events.h"

enum figure {
    BYTES,
    BLOCKS,
    PEAK_BYTES,
    END_BYTES,
    END_BLOCKS,
    LIFETIMES, /* Their sum, from which the short-lived blocks are told. */
    READ_BYTES,
    WRITTEN_BYTES,
    FIGURES,
};

static const struct {
    const char *key, *event, *unit;
    const char *flag; /* The member that says whether the file has it, or NULL. */
    bool hidden;
} figures[FIGURES] = {
    [BYTES] = {"tb", "bytes", .unit = "bytes"},
    [BLOCKS] = {"tbk", "blocks", .unit = ""},
    [PEAK_BYTES] = {"gb", "peak-bytes", .unit = "bytes", .flag = "bklt"},
    [END_BYTES] = {"eb", "end-bytes", .unit = "bytes", .flag = "bklt"},
    [END_BLOCKS] = {"ebk", EVENT_END_BLOCKS, .unit = "", .flag = "bklt", .hidden = true},
    [LIFETIMES] = {"tl", EVENT_SHORT_LIVED_BLOCKS, .unit = "", .flag = "bklt", .hidden = true},
    [READ_BYTES] = {"rb", "read-bytes", .unit = "bytes", .flag = "bkacc"},
    [WRITTEN_BYTES] = {"wb", "written-bytes", .unit = "bytes", .flag = "bkacc"},
};

/* The part of the run that a stack's blocks may live on average, to be short-lived. */
static const double SHORT_LIFE = 0.01;

struct point {
    int64_t figures[FIGURES]; /* -1 where absent. */
    struct stack stack;       /* In `indexes`. */
    const char *text;
};

struct dhat {
    struct reading *reading;
    struct json_walk walk;
    json_t *head; /* The members other than the two tables. */
    bool has_points;
    ARRAY(struct point) points;
    struct id_list indexes;
    struct heap_frames table;
    struct id_list events; /* The figure of each. */
};

enum bid dhat_probe(struct span start)
{
    struct span rest = start, line = SPAN("");
    while (span_take_line(&rest, &line) && !span_trim(line).size)
        continue;
    return span_starts(span_trim(line), "{") && span_contains(start, "\"dhatFileVersion\"")
               ? BID_CERTAIN
               : BID_NONE;
}

static bool is_count(const json_t *value)
{
    return json_is_integer(value) && json_integer_value(value) >= 0;
}

/* {"tb":152,"tbk":1,"tl":281,"gb":0,"eb":0,"ebk":0,"rb":24,"wb":16,"fs":[1,5]} */
static bool read_point(struct dhat *dhat, const json_t *record)
{
    struct json_walk *walk = &dhat->walk;
    const json_t *frames = json_object_get(record, "fs");
    if (!json_is_array(frames))
        return json_walk_fail(walk, "a record of \"pps\" has no list \"fs\"");
    if (json_array_size(frames) > LIMIT_STACK_FRAMES)
        return json_walk_fail(walk, "the stack is deeper than the limit of %d frames",
                              LIMIT_STACK_FRAMES);
    struct point point = {.stack = {dhat->indexes.count, (uint32_t)json_array_size(frames)},
                          .text = walk->latest};
    for (int i = 0; i < FIGURES; i++) {
        const json_t *value = json_object_get(record, figures[i].key);
        if (value && !is_count(value))
            return json_walk_fail(walk, "\"%s\" is not a count", figures[i].key);
        point.figures[i] = value ? json_integer_value(value) : -1;
    }
    for (uint32_t i = 0; i < point.stack.depth; i++) {
        const json_t *index = json_array_get(frames, i);
        ARRAY_PUSH(dhat->indexes,
                   is_count(index) ? (uint32_t)MIN(json_integer_value(index), NO_ID) : NO_ID);
    }
    ARRAY_PUSH(dhat->points, point);
    return true;
}

static bool read_frame(struct dhat *dhat, const json_t *text)
{
    if (!json_is_string(text))
        return json_walk_fail(&dhat->walk, "a frame of \"ftbl\" is not text");
    struct span frame = span_of(json_string_value(text));
    ARRAY_PUSH(dhat->table,
               heap_frame_of(dhat->reading->profile, span_is(frame, "[root]") ? SPAN("") : frame));
    return true;
}

static void read_list(struct dhat *dhat, bool (*read)(struct dhat *dhat, const json_t *item))
{
    for (uint32_t count = 0; json_walk_next(&dhat->walk, "[]", &count);) {
        json_auto_t *item = json_walk_value(&dhat->walk);
        if (item)
            read(dhat, item);
    }
}

static bool read_members(struct dhat *dhat)
{
    struct json_walk *walk = &dhat->walk;
    for (uint32_t count = 0; json_walk_next(walk, "{}", &count);) {
        json_auto_t *key = json_walk_key(walk);
        struct span name = span_of(json_string_value(key));
        dhat->has_points |= span_is(name, "pps");
        if (span_is(name, "pps") || span_is(name, "ftbl")) {
            read_list(dhat, span_is(name, "pps") ? read_point : read_frame);
            continue;
        }
        json_auto_t *value = json_walk_value(walk);
        if (span_is(name, "dhatFileVersion") && json_integer_value(value) != 2)
            json_walk_fail(walk, "only version 2 of DHAT's format is read, from Valgrind 3.17 on");
        if (value && !json_is_array(value) && !json_is_object(value))
            json_object_set(dhat->head, name.at, value);
    }
    if (span_contains(walk->rest, "\"dhatFileVersion\"")) {
        walk->latest = span_trim_left(walk->rest).at;
        return json_walk_fail(walk, "a second profile starts here; give each as a file of its own");
    }
    if (!dhat->has_points || !json_object_get(dhat->head, "dhatFileVersion"))
        return json_walk_fail(walk, "expected DHAT's \"dhatFileVersion\" and \"pps\"");
    return !walk->failed;
}

static struct span text_at(const struct dhat *dhat, const char *key)
{
    return span_of(json_string_value(json_object_get(dhat->head, key)));
}

/* The mode "ad-hoc" counts what the program chooses, and has its own words for that. */
static void declare_events(struct dhat *dhat)
{
    struct profile *profile = dhat->reading->profile;
    bool renamed = !span_equal(text_at(dhat, "bsu"), text_at(dhat, "bksu")) &&
                   text_at(dhat, "bsu").size && text_at(dhat, "bksu").size &&
                   !json_is_true(json_object_get(dhat->head, "bklt")) &&
                   !json_is_true(json_object_get(dhat->head, "bkacc"));
    for (uint32_t i = 0; i < FIGURES; i++) {
        if (figures[i].flag && !json_is_true(json_object_get(dhat->head, figures[i].flag)))
            continue;
        struct span name =
            renamed ? text_at(dhat, i == BYTES ? "bsu" : "bksu") : span_of(figures[i].event);
        uint32_t id = build_event(profile, name, EVENT_EXACT);
        profile->events.at[id].hidden = figures[i].hidden;
        if (span_is(name, figures[i].event))
            profile->events.at[id].unit = build_text(profile, span_of(figures[i].unit));
        ARRAY_PUSH(dhat->events, i);
    }
    build_fact(profile, 0, SPAN(FACT_COMMAND), text_at(dhat, "cmd"));
    build_fact(profile, 0, SPAN("mode"), text_at(dhat, "mode"));
}

static int64_t short_lived_blocks(const struct dhat *dhat, const struct point *point)
{
    double run = json_number_value(json_object_get(dhat->head, "te"));
    const int64_t *of = point->figures;
    bool brief = (double)of[LIFETIMES] <= (double)of[BLOCKS] * run * SHORT_LIFE;
    return brief ? MAX(of[BLOCKS] - of[END_BLOCKS], 0) : 0;
}

static bool add_point(struct dhat *dhat, const struct point *point)
{
    dhat->walk.latest = point->text;
    int64_t costs[FIGURES];
    for (uint32_t i = 0; i < dhat->events.count; i++) {
        uint32_t figure = dhat->events.at[i];
        if (point->figures[figure] < 0)
            return json_walk_fail(&dhat->walk, "the record lacks \"%s\"", figures[figure].key);
        costs[i] = figure == LIFETIMES ? short_lived_blocks(dhat, point) : point->figures[figure];
    }
    AUTO_FREE struct heap_frames frames = {0};
    for (uint32_t i = 0; i < point->stack.depth; i++) {
        uint32_t index = dhat->indexes.at[point->stack.first + i];
        if (index >= dhat->table.count)
            return json_walk_fail(&dhat->walk, "\"fs\" names a frame that \"ftbl\" does not have");
        ARRAY_PUSH(frames, dhat->table.at[index]);
    }
    return heap_add_stack(dhat->reading, frames, costs);
}

bool dhat_read(struct reading *reading)
{
    struct dhat dhat = {.reading = reading,
                        .walk = json_walk_of(reading->input),
                        .head = memory_checked(json_object())};
    bool ok = read_members(&dhat);
    if (ok)
        declare_events(&dhat);
    ARRAY_EACH (point, dhat.points)
        ok = ok && add_point(&dhat, point);
    if (ok)
        heap_note_base_names(reading);
    json_walk_free(&dhat.walk);
    json_decref(dhat.head);
    free(dhat.points.at);
    free(dhat.indexes.at);
    free(dhat.table.at);
    free(dhat.events.at);
    return ok;
}
