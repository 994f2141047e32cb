#include "parsers/formats/strace/reader.h"

#include "parsers/base/limits.h"
#include "parsers/formats/strace/lines.h"
#include "parsers/formats/strace/tasks.h"
#include "parsers/model/labels.h"

enum {
    WAIT,
    WAITS,
    DELAY,
    DELAY_BY_KIND,
    WAIT_BY_KIND = DELAY_BY_KIND + WAIT_CAUSES,
    EVENTS = WAIT_BY_KIND + WAIT_CAUSES,
};

enum {
    SHORTEST_IO_NS = 100000, /* Tracing alone makes a call take nearly as long. */
    LOCK_FRAMES = 3,         /* How far from the call a lock's function is sought. */
};
static const int64_t DAY_NS = 86400000000000, LATEST_NS = INT64_MAX / 2;

struct futex {
    uint64_t address; /* The key. */
    int64_t woken_at;
    int64_t excused; /* How long in all it was held by a thread that waited for work. */
};

struct trace {
    struct reading *reading;
    struct traced_tasks tasks;
    struct traced_calls calls;
    ARRAY(struct futex) futexes;
    struct index futex_index;

    /* In ns from the start. Where lines have no times, only durations move it on. */
    int64_t now, origin;
    bool has_clock, has_durations, has_results;

    uint32_t broken_task; /* Whose call the program's own output has interrupted, or NO_ID. */
    bool takes_frames;    /* For the last call. */
    bool may_be_lock;
    /* A thread that waits twice for a lock, and has not unlocked it between, never had it. */
    int64_t lock_sought_from;
    struct id_list frames;
    struct buffer call_name;
};

static void set_clock(struct trace *trace, const struct strace_line *line)
{
    if (line->clock == STRACE_UNTIMED)
        return;
    if (!trace->has_clock)
        trace->origin = line->time;
    trace->has_clock = true;
    int64_t time = line->time - trace->origin;
    if (line->clock == STRACE_SINCE_LAST_LINE)
        time = trace->now + line->time;
    else if (line->clock == STRACE_TIME_OF_DAY && time < trace->now - DAY_NS / 2)
        time += (trace->now - time + DAY_NS / 2) / DAY_NS * DAY_NS;
    trace->now = MIN(MAX(trace->now, time), LATEST_NS);
}

/* A call without a stack stands under its own name. */
static void close_stack(struct trace *trace)
{
    struct profile *profile = trace->reading->profile;
    if (!trace->takes_frames)
        return;
    if (!trace->frames.count) {
        uint32_t function = build_function(profile, buffer_span(&trace->call_name), UNKNOWN,
                                           build_object(profile, SPAN("[kernel]")));
        ARRAY_PUSH(trace->frames, build_location(profile, (struct location){.function = function}));
    }
    trace->calls.at[trace->calls.count - 1].stack =
        build_stack_id(profile, trace->frames.at, trace->frames.count);
    trace->frames.count = 0;
    trace->takes_frames = false;
}

static bool read_frame(struct trace *trace, struct span text)
{
    struct profile *profile = trace->reading->profile;
    struct strace_frame frame;
    if (!strace_frame_of(text, &frame)) {
        if (!span_contains(text, "backtracing_error") && !span_contains(text, "too many stack"))
            reading_skip(trace->reading, "it is no frame of a stack");
        return true;
    }
    if (!trace->takes_frames)
        return true;
    if (trace->frames.count == LIMIT_STACK_FRAMES)
        return reading_error(trace->reading, "a stack is deeper than the limit of %d frames",
                             LIMIT_STACK_FRAMES);
    if (trace->may_be_lock && trace->frames.count < LOCK_FRAMES && wait_is_for_lock(frame.symbol)) {
        struct traced_call *call = &trace->calls.at[trace->calls.count - 1];
        call->kind = WAIT_LOCK;
        call->period.from = trace->lock_sought_from;
    }
    bool is_named = frame.symbol.size && frame.symbol_offset <= UINT32_MAX;
    struct location location = {
        .address = frame.offset,
        .address_kind = ADDRESS_FILE_OFFSET,
        .function = build_function(profile, is_named ? frame.symbol : SPAN(UNKNOWN_SYMBOL), UNKNOWN,
                                   build_object(profile, frame.object)),
        .symbol_offset = is_named ? (uint32_t)frame.symbol_offset : 0,
        .flags = (is_named ? LOCATION_HAS_SYMBOL_OFFSET : 0) |
                 (trace->frames.count ? LOCATION_RETURN_ADDRESS : 0),
    };
    ARRAY_PUSH(trace->frames, build_location(profile, location));
    return true;
}

/* 0x5568a1584080, FUTEX_WAIT_PRIVATE, 2, NULL
 *
 * A thread that unlocks straight after waiting for work has held the lock while it waited. Those
 * that queue for such a lock are idle workers too. */
static void start_futex(struct trace *trace, struct traced_task *task, struct span arguments)
{
    struct futex key = {0};
    span_to_hex(span_take_field(&arguments, ','), &key.address);
    struct span operation = span_take_field(&arguments, ',');
    struct call_start *call = &task->call;
    call->futex = ARRAY_INTERN(trace->futexes, &trace->futex_index, sizeof key.address, key);
    struct futex *futex = &trace->futexes.at[call->futex];
    if (span_contains(operation, "FUTEX_LOCK_PI"))
        call->kind = WAIT_LOCK;
    else if (span_contains(operation, "FUTEX_") && !span_contains(operation, "FUTEX_WAIT"))
        call->wakes = true;
    if (call->wakes) {
        futex->excused +=
            MAX(MIN(task->idled.to, trace->now) - MAX(task->idled.from, futex->woken_at), 0);
        futex->woken_at = trace->now;
    }
    call->excused = futex->excused;
}

/* The time of a call that never returns is unknown, but its thread did not run. */
static void abandon_call(struct trace *trace, struct traced_task *task)
{
    if (task->call.is_open && task->call.kind != WAIT_NONE && !task->call.wakes)
        ARRAY_PUSH(
            trace->calls,
            (struct traced_call){{task->call.at, trace->now}, .kind = WAIT_OTHERS, .stack = NO_ID});
    task->call.is_open = false;
}

static void start_call(struct trace *trace, struct traced_task *task, struct span name,
                       struct span arguments)
{
    abandon_call(trace, task);
    if (span_take(&arguments, "<... resuming interrupted "))
        name = span_take_word(&arguments);
    span_take_suffix(&name, "_time64");
    task->call = (struct call_start){
        .is_open = true,
        .at = trace->now,
        .kind = wait_kind_of_call(name),
        .starts_task = span_starts(name, "clone") || span_ends(name, "fork"),
        .ends_task = span_is(name, "exit"),
        .futex = NO_ID,
    };
    if (span_is(name, "futex"))
        start_futex(trace, task, arguments);
    else if (span_starts(name, "fcntl") && span_contains(arguments, "_SETLKW"))
        task->call.kind = WAIT_LOCK;
}

/* A wait that its own timer ends is a sleep, whatever else might have ended it. */
static enum wait_kind final_kind(const struct call_start *call, struct span name,
                                 struct strace_result result)
{
    bool timed_out = call->kind == WAIT_OTHERS
                         ? span_contains(result.text, "ETIMEDOUT")
                         : span_contains(result.text, "(Timeout)") ||
                               (span_starts(name, "epoll_") && span_is(result.text, "0"));
    if (timed_out && call->kind != WAIT_NONE)
        return result.ns < SHORTEST_IO_NS ? WAIT_NONE : WAIT_SLEEP;
    return call->kind == WAIT_IO && result.ns < SHORTEST_IO_NS ? WAIT_NONE : call->kind;
}

static void end_task(struct trace *trace, struct traced_task *task)
{
    abandon_call(trace, task);
    task->life.to = trace->now;
}

static void add_call(struct trace *trace, uint32_t id, struct strace_result result)
{
    struct traced_task *task = &trace->tasks.all.at[id];
    const struct call_start *start = &task->call;
    struct traced_call call = {
        .period = {start->at, start->at + result.ns},
        .duration = result.ns,
        .only_wakes = start->wakes,
        .kind = final_kind(start, buffer_span(&trace->call_name), result),
        .thread = id,
        .stack = NO_ID,
    };
    if (!trace->has_clock)
        trace->now = MIN(MAX(trace->now, call.period.to), LATEST_NS);
    bool waits_on_futex = start->futex != NO_ID && !start->wakes;
    trace->lock_sought_from = waits_on_futex && task->sought_lock == start->futex
                                  ? MIN(task->sought_until, start->at)
                                  : start->at;
    trace->may_be_lock =
        waits_on_futex && trace->futexes.at[start->futex].excused - start->excused <= result.ns / 2;
    trace->takes_frames = !start->wakes;
    task->call.is_open = false;
    task->sought_lock = waits_on_futex ? start->futex : NO_ID;
    task->sought_until = call.period.to;
    if (!start->wakes)
        task->idled = call.kind == WAIT_OTHERS ? call.period : (struct period){0};
    ARRAY_PUSH(trace->calls, call);
}

static void continue_call(struct trace *trace, uint32_t id, struct span text)
{
    struct traced_task *task = &trace->tasks.all.at[id];
    struct strace_result result;
    if (!strace_result_of(text, &result)) {
        trace->broken_task = strace_is_unfinished(text) ? NO_ID : id;
        return;
    }
    trace->broken_task = NO_ID;
    trace->has_durations |= result.is_timed;
    trace->has_results |= !span_starts(result.text, "?");
    if (task->call.ends_task)
        end_task(trace, task);
    else if (result.is_timed)
        add_call(trace, id, result);
    else if (trace->has_durations && !span_starts(result.text, "?"))
        reading_skip(trace->reading, "the call has no duration");
    abandon_call(trace, task);
    uint64_t child;
    struct span value = span_take_word(&result.text);
    if (task->call.starts_task && task->tid &&
        span_to_unsigned(span_take_field(&value, '<'), &child) && child && child <= UINT32_MAX)
        tasks_note_start(&trace->tasks, (uint32_t)child, task->call.at);
}

static void read_event(struct trace *trace, const struct strace_line *line)
{
    if (trace->broken_task != NO_ID)
        reading_skip(trace->reading, "the call before it has no result");
    trace->broken_task = NO_ID;
    set_clock(trace, line);
    uint32_t id = tasks_of_line(&trace->tasks, line->tid, trace->now);
    struct traced_task *task = &trace->tasks.all.at[id];
    if (line->thread_name.size)
        task->name = build_text(trace->reading->profile, line->thread_name);
    if (line->kind == STRACE_EXIT && !span_starts(line->rest, "+++ superseded")) {
        end_task(trace, task);
        task->has_ended = true;
    }
    if (line->kind != STRACE_CALL && line->kind != STRACE_RESUMED)
        return;
    trace->call_name.size = 0;
    buffer_add(&trace->call_name, line->name);
    struct strace_result result;
    if (line->kind == STRACE_CALL) {
        start_call(trace, task, line->name, line->rest);
    } else if (!task->call.is_open) {
        start_call(trace, task, line->name, SPAN(""));
        if (strace_result_of(line->rest, &result))
            task->call.at = MAX(trace->now - result.ns, 0);
    }
    continue_call(trace, id, line->rest);
}

static bool is_whole(const struct strace_line *line, struct span text)
{
    struct strace_result result;
    if (line->kind == STRACE_FRAME)
        return span_contains(text, "]");
    if (line->kind > STRACE_FRAME || !span_trim(text).size || reading_is_prompt(text))
        return true;
    return strace_is_unfinished(text) ||
           (strace_result_of(text, &result) && (result.is_timed || span_is(result.text, "?")));
}

static bool read_line(struct trace *trace, struct span text)
{
    struct strace_line line = strace_line_of(text);
    if (trace->reading->input->unterminated && !is_whole(&line, text)) {
        reading_cut_short(trace->reading, "its last line is unfinished");
        return true;
    }
    if (line.kind == STRACE_FRAME)
        return read_frame(trace, line.rest);
    uint32_t attached = strace_attached_in(text);
    if (attached)
        tasks_note_start(&trace->tasks, attached, trace->now);
    if (line.kind == STRACE_MESSAGE || !span_trim(text).size)
        return true;
    if (line.kind != STRACE_OTHER) {
        close_stack(trace);
        read_event(trace, &line);
    } else if (trace->broken_task != NO_ID) {
        continue_call(trace, trace->broken_task, text);
    } else if (!reading_is_prompt(text)) {
        reading_skip(trace->reading, "it is not strace's; 'strace -o FILE' keeps the program's "
                                     "output apart");
    }
    return true;
}

static void declare_event(struct profile *profile, const char *name)
{
    uint32_t id = build_event(profile, span_of(name), EVENT_EXACT);
    profile->events.at[id].unit = build_text(profile, id == WAITS ? SPAN("") : SPAN("ns"));
    profile->events.at[id].hidden = id > DELAY;
}

static void declare_events(struct profile *profile)
{
    declare_event(profile, EVENT_WAIT);
    declare_event(profile, EVENT_WAITS);
    declare_event(profile, EVENT_DELAY);
    for (enum wait_kind kind = 0; kind < WAIT_CAUSES; kind++)
        declare_event(profile, wait_delay_event(kind));
    for (enum wait_kind kind = 0; kind < WAIT_CAUSES; kind++)
        declare_event(profile, wait_time_event(kind));
}

static bool enter_call(struct trace *trace, const struct traced_call *call)
{
    struct profile *profile = trace->reading->profile;
    const struct traced_task *task = &trace->tasks.all.at[call->thread];
    int64_t costs[EVENTS] = {call->duration, 1, call->delay};
    if (call->delay) {
        costs[DELAY_BY_KIND + call->kind] = call->delay;
        costs[WAIT_BY_KIND + call->kind] = call->duration;
    }
    struct stack stack = profile->stacks.at[call->stack];
    const uint32_t *frames = profile->frames.at + stack.first;
    struct labels labels = {task->name, .tid = task->tid,
                            .time =
                                trace->has_clock ? (uint64_t)call->period.from : LABELS_NO_TIME};
    return build_stack(profile, frames, stack.depth, costs) &&
           (!profile->labelling.wanted || labels_add(profile, frames, stack.depth, labels, costs));
}

static bool finish(struct trace *trace)
{
    struct profile *profile = trace->reading->profile;
    close_stack(trace);
    if (!trace->tasks.all.count)
        return reading_error(trace->reading, "expected the output of 'strace -f -k -T'");
    if (trace->has_results && !trace->has_durations)
        return reading_error(trace->reading,
                             "its calls have no durations; trace with 'strace -f -k -T -ttt'");
    if (trace->broken_task != NO_ID)
        reading_cut_short(trace->reading, "its last call has no result");
    ARRAY_EACH (call, trace->calls)
        trace->now = MAX(trace->now, call->period.to);
    AUTO_FREE struct periods lives = {0};
    ARRAY_EACH (task, trace->tasks.all) {
        if (!task->has_ended && !task->life.to)
            end_task(trace, task);
        ARRAY_PUSH(lives, task->life);
    }
    blame_calls(trace->calls, lives);
    if (trace->has_clock && profile->labelling.wanted)
        labels_start(profile, 0);
    ARRAY_EACH (call, trace->calls)
        if (call->stack != NO_ID && !enter_call(trace, call))
            return reading_error(trace->reading, OVERFLOW_CAUSE);
    build_counter(profile, 1, span_of(trace->has_clock ? COUNTER_TRACED : COUNTER_TRACED_AT_LEAST),
                  SPAN("seconds"))
        ->value = (struct decimal){trace->now, DECIMAL_MAX_SCALE};
    return true;
}

bool strace_read(struct reading *reading)
{
    struct trace trace = {reading, .broken_task = NO_ID};
    declare_events(reading->profile);
    bool ok = true;
    for (struct span line; ok && input_line(reading->input, &line);)
        ok = read_line(&trace, line);
    ok = ok && !reading->input->failed && finish(&trace);
    tasks_release(&trace.tasks);
    free(trace.calls.at);
    free(trace.futexes.at);
    index_free(&trace.futex_index);
    free(trace.frames.at);
    buffer_free(&trace.call_name);
    return ok;
}
