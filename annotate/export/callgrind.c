#include "annotate/export/callgrind.h"

#include "annotate/export/callgrind_graph.h"
#include "parsers/formats/valgrind/remarks.h"
#include "parsers/model/vocabulary.h"

#include <inttypes.h>

enum entry_kind {
    ENTRY_SELF,
    ENTRY_CALL,
    ENTRY_JUMP,
    ENTRY_NONE, /* It only gives a callee a block of its own. */
};

/* What takes one cost line in the file. */
struct entry {
    struct location place;
    bool inlined; /* It is not in its function's file. */
    enum entry_kind kind;
    uint32_t id; /* Of the location, arc or jump in the flat profile. */
};

struct exporter {
    const struct profile *profile;
    struct callgrind_graph graph;
    ARRAY(struct entry) entries;
    struct buffer *out;
    bool has_addresses;
    /* Whether the name has been spelled out. Functions have two names each: f and f'2. */
    bool *spelled_objects, *spelled_files, *spelled_functions;
};

/* The format has no escapes. */
static void add_text(struct buffer *out, const char *text)
{
    for (; *text; text++)
        buffer_add_char(out, (char)((unsigned char)*text < ' ' ? ' ' : *text));
}

static void add_line(struct buffer *out, const char *start, const char *text)
{
    buffer_add_string(out, start);
    add_text(out, text);
    buffer_add_char(out, '\n');
}

/* Ends the line. */
static void add_counts(const struct exporter *exporter, const int64_t *costs)
{
    for (uint32_t i = 0; i < exporter->profile->events.count; i++) {
        char digits[DECIMAL_TEXT_SIZE];
        buffer_add_char(exporter->out, ' ');
        buffer_add(exporter->out, decimal_format((struct decimal){costs[i], 0}, digits));
    }
    buffer_add_char(exporter->out, '\n');
}

static void add_totals(const struct exporter *exporter, const char *key)
{
    int64_t totals[LIMIT_EVENTS] = {0};
    for (uint32_t i = 0; i < exporter->profile->events.count; i++)
        totals[i] = exporter->profile->events.at[i].total;
    buffer_add_string(exporter->out, key);
    add_counts(exporter, totals);
}

static void add_facts(const struct profile *profile, struct buffer *out)
{
    const char *command = profile_fact(profile, FACT_COMMAND);
    if (command)
        add_line(out, "cmd: ", command);
    ARRAY_EACH (fact, profile->facts) {
        if (strcmp(fact->key, FACT_COMMAND) == 0)
            continue;
        buffer_add_string(out, "desc: ");
        add_text(out, strcmp(fact->key, FACT_CREATOR) == 0 ? "Recorded by" : fact->key);
        add_line(out, ": ", fact->value);
    }
}

/* Each is one word, and unlike the others. */
static void name_events(const struct profile *profile, struct strings *words)
{
    struct buffer word = {0};
    ARRAY_EACH (event, profile->events) {
        word.size = 0;
        for (const char *at = event->name; *at; at++)
            buffer_add_char(&word, (char)((unsigned char)*at <= ' ' ? '_' : *at));
        if (event->hidden)
            buffer_add_string(&word, "_samples");
        while (!word.size || strings_find(words, buffer_span(&word)) != NO_ID)
            buffer_add_char(&word, '_');
        strings_id(words, buffer_span(&word));
    }
    buffer_free(&word);
}

static void add_events(const struct profile *profile, struct buffer *out)
{
    struct strings words = {0};
    name_events(profile, &words);
    for (uint32_t i = 0; i < words.texts.count; i++) {
        char digits[DECIMAL_TEXT_SIZE];
        struct decimal step = {1, profile->events.at[i].scale};
        if (step.scale)
            buffer_printf(out, "desc: Scale: %s is counted in steps of %s\n", words.texts.at[i].at,
                          decimal_format(step, digits).at);
    }
    /* callgrind_annotate takes this for the last line of the header. */
    buffer_add_string(out, "events:");
    ARRAY_EACH (word, words.texts)
        buffer_printf(out, " %s", word->at);
    buffer_add_char(out, '\n');
    for (uint32_t i = 0; i < words.texts.count; i++) {
        const struct event *event = &profile->events.at[i];
        buffer_printf(out, REMARK REMARK_EVENT "%" PRIu32 " %d %d %d %" PRIu32 " %.17g\t", i,
                      event->kind == EVENT_SAMPLED, event->hidden, event->scale,
                      event->sample_counter, event->period);
        add_text(out, event->unit);
        add_line(out, "\t", *event->name ? event->name : words.texts.at[i].at);
    }
    strings_free(&words);
}

static void add_header(const struct exporter *exporter)
{
    const struct profile *profile = exporter->profile;
    struct buffer *out = exporter->out;
    buffer_add_string(out, "# callgrind format\nversion: 1\n");
    add_line(out, "creator: linelight ", LINELIGHT_VERSION);
    add_facts(profile, out);
    add_line(out, "positions: ", exporter->has_addresses ? "instr line" : "line");
    add_events(profile, out);
    if (profile_partial(profile))
        add_line(out, REMARK REMARK_PARTIAL, profile_partial(profile));
    ARRAY_EACH (doubt, profile->doubts) {
        if (doubt->kind == DOUBT_PARTIAL)
            continue;
        buffer_printf(out, REMARK REMARK_DOUBT "%s %llu %llu", doubt_words[doubt->kind],
                      (unsigned long long)doubt->count, (unsigned long long)doubt->whole);
        add_line(out, " ", doubt->text);
    }
    if (profile->inclusive_is_estimated)
        add_line(out, REMARK, REMARK_ESTIMATED);
    if (!profile->arc_costs.rows && !profile->stacks.count)
        add_line(out, REMARK REMARK_SELF_ONLY, profile->producer->name);
    add_totals(exporter, "summary:");
}

/* Starts the line "key=(number)". True if the name must follow, as this is its first use. */
static bool add_number(struct buffer *out, const char *key, size_t id, bool *spelled)
{
    bool first = !spelled[id];
    spelled[id] = true;
    buffer_printf(out, "%s=(%zu)%c", key, id + 1, first ? ' ' : '\n');
    return first;
}

static void add_object(struct exporter *exporter, const char *key, uint32_t id)
{
    if (add_number(exporter->out, key, id, exporter->spelled_objects))
        add_line(exporter->out, "", id ? exporter->profile->objects.at[id].path : "???");
}

static void add_file(struct exporter *exporter, const char *key, uint32_t id)
{
    if (add_number(exporter->out, key, id, exporter->spelled_files))
        add_line(exporter->out, "", id ? exporter->profile->files.at[id].path : "???");
}

static bool looks_decorated(const char *name)
{
    const char *apostrophe = strrchr(name, '\'');
    return strcmp(name, "???") == 0 ||
           (apostrophe && (is_digit(apostrophe[1]) || apostrophe[1] == '#'));
}

static void add_function(struct exporter *exporter, const char *key, uint32_t id, bool reentered)
{
    struct buffer *out = exporter->out;
    const struct function *function = &exporter->profile->functions.at[id];
    if (!add_number(out, key, (size_t)id * 2 + reentered, exporter->spelled_functions))
        return;
    add_text(out, *function->name ? function->name : "???");
    if (looks_decorated(function->name))
        buffer_add_string(out, "'1");
    if (function->twin)
        buffer_printf(out, "'#%" PRIu32, function->twin);
    buffer_add_string(out, reentered ? "'2\n" : "\n");
}

/* Never relative: readers disagree on which lines move the base. */
static void add_position(const struct exporter *exporter, uint64_t address, uint32_t line)
{
    if (exporter->has_addresses)
        buffer_printf(exporter->out, "0x%" PRIx64 " ", address);
    buffer_printf(exporter->out, "%" PRIu32, line);
}

/* All but the cost line. `remark` says why the count is made up, if it is 0. */
static void add_call(struct exporter *exporter, const struct arc *arc, const char *remark)
{
    const struct function *callee = &exporter->profile->functions.at[arc->callee];
    add_object(exporter, "cob", callee->object);
    add_file(exporter, "cfi", callee->file);
    add_function(exporter, "cfn", arc->callee, arc->reenters);
    if (!arc->count)
        add_line(exporter->out, REMARK, remark);
    buffer_printf(exporter->out, "calls=%" PRId64 " ", MAX(arc->count, 1));
    add_position(exporter, 0, callee->line);
    buffer_add_char(exporter->out, '\n');
}

static void add_jump(const struct exporter *exporter, const struct entry *entry)
{
    const struct jump *jump = &exporter->graph.flat->jumps.at[entry->id];
    if (jump->conditional)
        buffer_printf(exporter->out, "jcnd=%" PRId64 "/%" PRId64 " ", jump->taken, jump->executed);
    else
        buffer_printf(exporter->out, "jump=%" PRId64 " ", jump->executed);
    add_position(exporter, jump->target, entry->place.line);
    buffer_add_char(exporter->out, '\n');
    add_position(exporter, entry->place.address, entry->place.line);
    /* callgrind_annotate wants a blank after every position. */
    buffer_add_string(exporter->out, " \n");
}

static void add_entry(struct exporter *exporter, const struct entry *entry)
{
    const struct profile *flat = exporter->graph.flat;
    if (entry->kind == ENTRY_JUMP)
        add_jump(exporter, entry);
    if (entry->kind == ENTRY_CALL)
        add_call(exporter, &flat->arcs.at[entry->id], REMARK_UNCOUNTED);
    if (entry->kind == ENTRY_CALL || entry->kind == ENTRY_SELF) {
        add_position(exporter, entry->place.address, entry->place.line);
        add_counts(exporter, costs_read(entry->kind == ENTRY_SELF ? &flat->self : &flat->arc_costs,
                                        entry->id));
    }
}

static void start_block(struct exporter *exporter, const struct location *place)
{
    const struct profile *profile = exporter->profile;
    const struct function *function = &profile->functions.at[place->function];
    bool reentered = place->flags & LOCATION_REENTERED;
    buffer_add_char(exporter->out, '\n');
    add_object(exporter, "ob", function->object);
    add_file(exporter, "fl", function->file);
    add_function(exporter, "fn", place->function, reentered);
    buffer_printf(exporter->out, REMARK REMARK_FUNCTION "%" PRIu32 "\n", function->line);
    if (!reentered && place->function < profile->stated_inclusive.rows) {
        buffer_add_string(exporter->out, REMARK REMARK_INCLUSIVE);
        add_counts(exporter, costs_read(&profile->stated_inclusive, place->function));
    }
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    const uint64_t keys[][2] = {
        {a->place.function, b->place.function},
        {a->place.flags, b->place.flags},
        {a->inlined, b->inlined},
        {a->place.file, b->place.file},
        {a->place.line, b->place.line},
        {a->place.address, b->place.address},
        {a->kind, b->kind},
        {a->id, b->id},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return ORDER(keys[i][0], keys[i][1]);
    return 0;
}

static void list_entry(struct exporter *exporter, struct location place, enum entry_kind kind,
                       uint32_t id)
{
    bool inlined = place.file != exporter->profile->functions.at[place.function].file;
    ARRAY_PUSH(exporter->entries, (struct entry){place, inlined, kind, id});
}

static void list_entries(struct exporter *exporter)
{
    const struct profile *flat = exporter->graph.flat;
    const struct function *functions = exporter->profile->functions.at;
    const struct location *places = flat->locations.at;
    for (uint32_t i = 0; i < flat->self.rows; i++)
        if (i != UNKNOWN || costs_any(costs_read(&flat->self, i), flat->events.count))
            list_entry(exporter, places[i], ENTRY_SELF, i);
    for (uint32_t i = 0; i < flat->arcs.count; i++) {
        const struct arc *arc = &flat->arcs.at[i];
        struct location start = {.function = arc->callee, .file = functions[arc->callee].file};
        list_entry(exporter, places[arc->site], ENTRY_CALL, i);
        list_entry(exporter, start, ENTRY_NONE, 0);
    }
    for (uint32_t i = 0; i < flat->jumps.count; i++)
        list_entry(exporter, places[flat->jumps.at[i].site], ENTRY_JUMP, i);
    ARRAY_SORT(exporter->entries, compare_entries);
}

static void add_blocks(struct exporter *exporter)
{
    uint32_t file = UNKNOWN;
    ARRAY_EACH (entry, exporter->entries) {
        const struct location *place = &entry->place;
        if (entry == exporter->entries.at || place->function != entry[-1].place.function ||
            place->flags != entry[-1].place.flags) {
            start_block(exporter, place);
            file = exporter->profile->functions.at[place->function].file;
        }
        if (place->file != file)
            add_file(exporter, "fi", place->file);
        file = place->file;
        add_entry(exporter, entry);
    }
}

static void add_uncalled(struct exporter *exporter)
{
    const struct costs *uncalled = &exporter->graph.uncalled;
    bool first = true;
    for (uint32_t function = 0; function < uncalled->rows; function++) {
        if (!costs_any(costs_read(uncalled, function), uncalled->width))
            continue;
        if (first) {
            buffer_add_char(exporter->out, '\n');
            add_object(exporter, "ob", UNKNOWN);
            add_file(exporter, "fl", UNKNOWN);
            add_line(exporter->out, "fn=", "(caller not recorded)");
        }
        first = false;
        add_call(exporter, &(struct arc){.callee = function}, REMARK_NO_CALL);
        add_position(exporter, 0, 0);
        add_counts(exporter, costs_read(uncalled, function));
    }
}

void export_callgrind(const struct profile *profile, struct buffer *out)
{
    struct arena arena = {0};
    struct exporter exporter = {
        .profile = profile,
        .graph = callgrind_graph_of(profile),
        .out = out,
        .spelled_objects = arena_alloc(&arena, profile->objects.count, sizeof(bool)),
        .spelled_files = arena_alloc(&arena, profile->files.count, sizeof(bool)),
        .spelled_functions = arena_alloc(&arena, profile->functions.count, 2 * sizeof(bool)),
    };
    ARRAY_EACH (location, exporter.graph.flat->locations)
        exporter.has_addresses |= location->address != 0;
    list_entries(&exporter);
    add_header(&exporter);
    add_blocks(&exporter);
    add_uncalled(&exporter);
    add_totals(&exporter, "\ntotals:");
    callgrind_graph_free(&exporter.graph);
    free(exporter.entries.at);
    arena_free(&arena);
}
