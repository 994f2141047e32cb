#include "parsers/formats/valgrind/cost_lines.h"

#include "parsers/model/labels.h"
#include "parsers/model/ownership.h"

#define EXPECTED_COSTS "expected a position and then whole numbers, one for each event"

static int64_t *cleared(const struct body *body, int64_t *row)
{
    return memset(row, 0, body->profile->events.count * sizeof *row);
}

/* Each context of a function repeats its code, so a place is mostly soon after the last one. */
static uint32_t find_location(struct body *body, const struct location *place)
{
    enum {
        NEARBY = 4
    };
    struct profile *profile = body->profile;
    uint32_t end = MIN(body->last_location + NEARBY, profile->locations.count);
    for (uint32_t id = body->last_location; id < end; id++)
        if (memcmp(&profile->locations.at[id], place, sizeof *place) == 0)
            return id;
    return build_location(profile, *place);
}

static uint32_t location_of(struct body *body, struct pending_cost *tally)
{
    if (tally->location == NO_ID)
        body->last_location = tally->location = find_location(body, &tally->place);
    return tally->location;
}

static bool flush(struct body *body, struct pending_cost *tally)
{
    if (!tally->lines)
        return true;
    if (body->lines) {
        while (body->lines->count <= tally->place.function)
            ARRAY_PUSH(*body->lines, 0);
        body->lines->at[tally->place.function] += (uint32_t)tally->lines;
    }
    tally->lines = 0;
    uint32_t location = location_of(body, tally);
    struct labels thread = body->header.thread;
    if (!build_self(body->profile, location, tally->costs) ||
        (thread.tid && !labels_add(body->profile, &location, 1, thread, tally->costs)))
        return reading_error(body->reading, OVERFLOW_CAUSE);
    cleared(body, tally->costs);
    return true;
}

bool cost_lines_flush(struct body *body)
{
    return flush(body, &body->tallies[0]) && flush(body, &body->tallies[1]);
}

/* "???" is worth keeping as a name only where something else is known. */
static const char *name_or_unknown(const struct body *body, const char *name, uint32_t file,
                                   uint32_t object)
{
    bool unknown = !name || (file == UNKNOWN && object == UNKNOWN && strcmp(name, "???") == 0);
    return unknown ? body->profile->functions.at[UNKNOWN].name : name;
}

/* Lines need them for their inline chains, which do not matter in the system's libraries. */
static bool needs_addresses(const struct profile *profile, uint32_t object)
{
    return profile->detail == DETAIL_INSTRUCTIONS ||
           (profile->detail == DETAIL_LINES && object != UNKNOWN &&
            !ownership_is_library_path(profile->objects.at[object].path));
}

void cost_lines_enter_function(struct body *body)
{
    struct function function = {.file = body->named[SLOT_HOME].id,
                                .object = body->named[SLOT_OBJECT].id,
                                .twin = body->named[SLOT_FUNCTION].id};
    function.name =
        name_or_unknown(body, body->named[SLOT_FUNCTION].text, function.file, function.object);
    body->function = build_function_from(body->profile, function);
    body->keeps_addresses = needs_addresses(body->profile, function.object);
    body->seeks_start = function.file != UNKNOWN && body->header.writer != WRITER_LINELIGHT;
    body->header.part.has_body = true;
}

/* Code is written in the order of its addresses, so a function's first line is where it starts.
 * The lowest line might belong to something that was inlined. callgrind's sorting now and then
 * leaves a function in several pieces, of which the one with the lowest address counts. */
static void note_start(struct body *body, uint32_t line, uint64_t address)
{
    struct function *function = &body->profile->functions.at[body->function];
    if (!line || function->file != body->named[SLOT_FILE].id)
        return;
    body->seeks_start = false;
    while (body->starts.count <= body->function)
        ARRAY_PUSH(body->starts, UINT64_MAX);
    uint64_t *start = &body->starts.at[body->function];
    if (address < *start || (address == *start && line < function->line))
        function->line = line;
    *start = MIN(*start, address);
}

static enum address_kind address_kind(const struct body *body)
{
    bool linked = body->named[SLOT_OBJECT].id != UNKNOWN && body->header.writer != WRITER_PPROF;
    return linked ? ADDRESS_LINKED : ADDRESS_RUN_TIME;
}

static bool move_to(struct body *body, const struct position *position, bool is_self)
{
    uint32_t line = (uint32_t)position->at[body->header.layout.line];
    uint64_t address = position->at[body->header.layout.address];
    if (body->function == NO_ID)
        cost_lines_enter_function(body);
    if (body->seeks_start && is_self)
        note_start(body, line, address);
    body->fresh[SLOT_FILE] = body->fresh[SLOT_FUNCTION] = false;

    struct location place = {
        .address = body->keeps_addresses ? address : 0,
        .function = body->function,
        .file = body->named[SLOT_FILE].id,
        .line = body->profile->detail == DETAIL_FUNCTIONS ? 0 : line,
        .flags = body->named[SLOT_FUNCTION].reentered ? LOCATION_REENTERED : 0,
    };
    body->tally = &body->tallies[place.file != body->named[SLOT_HOME].id];
    const struct location *old = &body->tally->place;
    if (place.line == old->line && place.address == old->address && place.file == old->file &&
        place.function == old->function && place.flags == old->flags)
        return true;
    if (!flush(body, body->tally))
        return false;
    place.address_kind = (uint16_t)(place.address ? address_kind(body) : ADDRESS_NONE);
    body->tally->place = place;
    body->tally->location = NO_ID;
    return true;
}

/* `position` comes in as the base. */
SCANNER enum scan scan_position(const char **cursor, const struct layout *layout,
                                struct position *position)
{
    /* Written out, so that the processor learns the habits of each column on its own. */
    enum scan result = scan_coordinate(cursor, &position->at[0]);
    if (!result && layout->count > 1)
        result = scan_next_coordinate(cursor, &position->at[1]);
    if (!result && layout->count > 2)
        result = scan_next_coordinate(cursor, &position->at[2]);
    return !result && position->at[layout->line] > UINT32_MAX ? SCAN_OUT_OF_RANGE : result;
}

/* "cob=" and "cfi=" hold for one call. */
void cost_lines_forget_callee(struct body *body)
{
    body->fresh[SLOT_CALLEE_OBJECT] = body->fresh[SLOT_CALLEE_FILE] = false;
    body->fresh[SLOT_CALLEE] = false;
    body->header.next_call_uncounted = body->header.next_call_unreal = false;
}

static bool add_call(struct body *body)
{
    const struct name *named = body->named;
    enum writer writer = body->header.writer;
    bool has_file = body->fresh[SLOT_CALLEE_FILE], has_object = body->fresh[SLOT_CALLEE_OBJECT];
    struct pending_call call = {
        .file = named[has_file ? SLOT_CALLEE_FILE : SLOT_FILE].id,
        .object = named[has_object ? SLOT_CALLEE_OBJECT : SLOT_OBJECT].id,
        .twin = named[SLOT_CALLEE].id,
        .site = location_of(body, body->tally),
        .reenters = named[SLOT_CALLEE].reentered,
        .certain = writer == WRITER_LINELIGHT || (writer == WRITER_CALLGRIND && has_object),
    };
    call.name = name_or_unknown(body, named[SLOT_CALLEE].text, call.file, call.object);
    /* gperftools repeats the number of samples where the number of calls belongs. */
    bool is_count = writer != WRITER_GPERFTOOLS || body->call_count != body->row[0];
    call.count = is_count && !body->header.next_call_uncounted ? body->call_count : 0;
    cost_lines_forget_callee(body);
    uint32_t width = body->header.counts_only ? 0 : body->profile->events.count;
    return calls_add(&body->calls, call, body->row, width);
}

static bool add_jump(struct body *body)
{
    if (body->profile->detail != DETAIL_INSTRUCTIONS)
        return true;
    body->jump.site = location_of(body, body->tally);
    return build_jump(body->profile, body->jump);
}

static bool add_self(struct body *body, const struct position *position)
{
    body->base = *position;
    body->tally->lines++;
    for (uint32_t i = 0; i < body->profile->events.count; i++)
        if (__builtin_add_overflow(body->tally->costs[i], body->row[i], &body->tally->costs[i]))
            return false;
    return true;
}

/* +4 +1 100 20 */
bool cost_line_read(struct body *body, const char *at)
{
    bool drops_jump = body->awaited == AWAIT_JUMP && body->profile->detail != DETAIL_INSTRUCTIONS;
    uint32_t width = body->profile->events.count;
    if (!width)
        return reading_error(body->reading, "expected an 'events:' line before the first cost");
    /* The file is known to be cut, so this line's last number may lack digits. */
    if (body->reading->input->unterminated && header_awaits_closing(&body->header))
        return reading_bad_line(body->reading, EXPECTED_COSTS);

    struct position position = body->base;
    enum scan result = scan_position(&at, &body->header.layout, &position);
    bool has_counts = !result && *scan_blanks(at) != '\n';
    if (!result && (has_counts || body->awaited != AWAIT_JUMP))
        result = scan_counts(&at, cleared(body, body->row), width);
    if (result)
        return header_report_scan(body->reading, result, EXPECTED_COSTS);
    enum awaited awaited = body->awaited;
    body->awaited = AWAIT_SELF;
    if (awaited == AWAIT_CALL && body->header.next_call_unreal) {
        cost_lines_forget_callee(body);
        return true;
    }
    if (drops_jump && !has_counts)
        return true;
    /* yappi knows only the line on which a function starts, and puts its calls on line 0. */
    if (awaited == AWAIT_CALL && body->header.writer == WRITER_YAPPI && !position.at[0])
        position = body->base;
    if (!move_to(body, &position, awaited == AWAIT_SELF))
        return false;
    bool ok = awaited != AWAIT_JUMP || add_jump(body);
    if (awaited == AWAIT_CALL)
        ok = add_call(body);
    else if (awaited == AWAIT_SELF || has_counts)
        ok = ok && add_self(body, &position);
    return ok || reading_error(body->reading, OVERFLOW_CAUSE);
}

/* Most of a large file is runs of self cost under one name. This adds up such a run in place. */
bool cost_lines_read_run(struct body *body)
{
    struct input *input = body->reading->input;
    const struct layout layout = body->header.layout;
    const uint32_t width = body->profile->events.count;
    const bool keeps_lines = body->profile->detail != DETAIL_FUNCTIONS;
    const char *at = input->next;
    enum scan result = SCAN_OK;
    uint64_t lines = 0;
    struct pending_cost *tally = NULL;
    do {
        lines++;
        result = scan_position(&at, &layout, &body->base);
        if (!LIKELY(!result && tally && !keeps_lines && !body->seeks_start)) {
            if (result)
                break;
            input->line += lines;
            lines = 0;
            if (!move_to(body, &body->base, true))
                return false;
            tally = body->tally;
        }
        tally->lines++;
        result = scan_counts(&at, tally->costs, width);
    } while (LIKELY(!result) && ++at != input->end && cost_line_starts(*at));
    input->line += lines;
    input->next = at;
    return !result || header_report_scan(body->reading, result, EXPECTED_COSTS);
}

/* The position that ends a call or a jump. It does not move the base. */
static enum scan scan_target(const struct body *body, const char **cursor, uint64_t *address)
{
    if (!scan_ends_field(**cursor))
        return SCAN_MALFORMED;
    struct position target = body->base;
    *cursor = scan_blanks(*cursor);
    enum scan result =
        **cursor == '\n' ? SCAN_OK : scan_position(cursor, &body->header.layout, &target);
    *address = target.at[body->header.layout.address];
    /* The target's line is not kept, and pprof measures it from another base. */
    if (result && result != SCAN_OUT_OF_RANGE)
        return result;
    return scan_ends_field(**cursor) ? SCAN_OK : SCAN_MALFORMED;
}

/* calls=4 -71 -21 */
bool cost_line_read_call(struct body *body, const char *at)
{
    uint64_t address;
    enum scan result = scan_amount(&at, &body->call_count);
    if (!result)
        result = scan_target(body, &at, &address);
    if (result)
        return header_report_scan(body->reading, result,
                                  "expected a count and a position after 'calls='");
    if (!body->named[SLOT_CALLEE].text)
        return reading_bad_line(body->reading, "expected a 'cfn=' line before 'calls='");
    /* Xdebug itself always writes one number too many: "calls=1 0 0". */
    if (body->header.writer == WRITER_XDEBUG && !body->reading->input->unterminated &&
        *scan_blanks(at) == '\n')
        body->header.rewritten = true;
    body->awaited = AWAIT_CALL;
    return true;
}

/* jump=40 +42 -9
 * jcnd=60/100 +28 +5    taken and executed, as Valgrind writes it
 * jcnd=100 60 +28 +5    executed and taken, as its manual does */
bool cost_line_read_jump(struct body *body, const char *at, bool conditional)
{
    struct jump *jump = &body->jump;
    jump->conditional = conditional;
    enum scan result = scan_amount(&at, &jump->executed);
    jump->taken = jump->executed;
    if (!result && conditional) {
        bool taken_first = *at == '/';
        at = scan_blanks(at + taken_first);
        result = scan_amount(&at, taken_first ? &jump->executed : &jump->taken);
    }
    if (!result)
        result = scan_target(body, &at, &jump->target);
    if (result)
        return header_report_scan(body->reading, result, "expected a jump's counts and its target");
    body->awaited = AWAIT_JUMP;
    return true;
}
