#include "parsers/formats/perf_data/tasks.h"

#include <sys/mman.h>

#define KERNEL_PID UINT32_MAX
#define KERNEL_PATH "[kernel.kallsyms]"

enum {
    FORK_IS_MADE_UP = 1 << 13, /* By perf, for a task that ran already. Its mappings follow. */
    MAPPING_HAS_BUILD_ID = 1 << 14,
};

enum change_kind {
    CHANGE_MAPPING,
    CHANGE_NAME,
    CHANGE_FORK,
};

struct task_change {
    uint64_t moment;
    uint32_t order; /* In the file. */
    enum change_kind kind;
    uint32_t pid, tid;
    uint32_t value; /* A mapping, an id in `texts`, or the parent's thread. */
    uint32_t parent_pid;
    bool inherits;
};

/* From this moment on, the process has that space, or the thread that name. */
struct task_state {
    uint32_t id; /* The key, among the latest ones. */
    uint32_t value;
    uint64_t moment;
    uint32_t order;
};

/* The states of either kind, while they are being worked out. */
struct history {
    struct task_states *all, latest;
    struct index index;
    uint32_t initial;
};

static bool is_anonymous(struct span path)
{
    static const char *const openings[] = {"//anon", "/dev/zero", "/anon_hugepage", "[stack",
                                           "/SYSV",  "[heap]",    "[anon:"};
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (span_starts(path, openings[i]))
            return true;
    return false;
}

static uint32_t add_image(struct perf_tasks *tasks, uint32_t pid, struct span path,
                          struct span build_id)
{
    struct arena arena = {0};
    enum image_kind kind = pid == KERNEL_PID         ? IMAGE_KERNEL
                           : is_anonymous(path)      ? IMAGE_GENERATED
                           : span_is(path, "[vdso]") ? IMAGE_VDSO
                                                     : IMAGE_FILE;
    if (kind == IMAGE_GENERATED)
        path = span_of(arena_printf(&arena, "/tmp/perf-%u.map", pid));
    struct perf_image image = {strings_intern(&tasks->texts, path),
                               strings_intern(&tasks->texts, span_of(arena_hex(&arena, build_id))),
                               kind};
    arena_free(&arena);
    return ARRAY_INTERN(tasks->images, &tasks->image_index,
                        offsetof(struct perf_image, kind) + sizeof kind, image);
}

/* start, length, offset, [the build id's size, padding[3], id[20]; protection, flags,] path.
 * False if it holds no code. */
static bool take_mapping(struct perf_tasks *tasks, struct perf_event_header head,
                         struct fields *fields, struct task_change *change)
{
    struct perf_mapping mapping = {.start = fields_word(fields)};
    if (__builtin_add_overflow(mapping.start, fields_word(fields), &mapping.end))
        mapping.end = UINT64_MAX;
    mapping.offset = fields_word(fields);
    struct span build_id = SPAN("");
    bool is_code = !(head.misc & PERF_RECORD_MISC_MMAP_DATA);
    if (head.type == PERF_RECORD_MMAP2) {
        uint8_t size = (uint8_t)fields_half(fields);
        build_id =
            span_head(fields_take(fields, 20, 1), head.misc & MAPPING_HAS_BUILD_ID ? size : 0);
        is_code = (fields_half(fields) & PROT_EXEC) || (is_code && change->pid == KERNEL_PID);
        fields_half(fields);
    }
    unsigned mode = head.misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (!is_code || mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
        return false;
    struct span path = fields_text(fields->rest), mark = path;
    if (change->pid == KERNEL_PID && span_take(&mark, KERNEL_PATH)) {
        tasks->kernel_mark = strings_intern(&tasks->texts, mark);
        tasks->kernel_mark_address = mapping.offset;
        path = SPAN(KERNEL_PATH);
        tasks->kernel_image = add_image(tasks, KERNEL_PID, path, build_id);
    }
    mapping.image = add_image(tasks, change->pid, path, build_id);
    change->value = tasks->mappings.count;
    ARRAY_PUSH(tasks->mappings, mapping);
    return true;
}

bool tasks_want(const struct perf_record *record)
{
    uint32_t type = record->head.type;
    return type == PERF_RECORD_MMAP || type == PERF_RECORD_MMAP2 || type == PERF_RECORD_COMM ||
           type == PERF_RECORD_FORK;
}

bool tasks_take_record(struct perf_tasks *tasks, const struct perf_record *record, uint64_t moment)
{
    struct fields fields = {.rest = record->body};
    struct task_change change = {moment, tasks->changes.count, .pid = fields_half(&fields)};
    if (record->head.type == PERF_RECORD_FORK) {
        change.kind = CHANGE_FORK;
        change.parent_pid = fields_half(&fields);
        change.tid = fields_half(&fields);
        change.value = fields_half(&fields);
        change.inherits = !(record->head.misc & FORK_IS_MADE_UP);
    } else if (record->head.type == PERF_RECORD_COMM) {
        change.kind = CHANGE_NAME;
        change.tid = fields_half(&fields);
        change.value = strings_id(&tasks->texts, fields_text(fields.rest));
    } else {
        change.tid = fields_half(&fields);
        if (!take_mapping(tasks, record->head, &fields, &change))
            return !fields.overrun;
    }
    ARRAY_PUSH(tasks->changes, change);
    return !fields.overrun;
}

static uint32_t latest(const struct history *history, uint32_t id)
{
    uint32_t at = index_find(&history->index, KEYED(history->latest, sizeof id), &id);
    return at < history->latest.count ? history->latest.at[at].value : history->initial;
}

static void enter(struct history *history, uint32_t id, uint64_t moment, uint32_t value)
{
    struct task_state state = {id, value, moment, history->all->count};
    uint32_t at = ARRAY_INTERN(history->latest, &history->index, sizeof id, state);
    history->latest.at[at] = state;
    ARRAY_PUSH(*history->all, state);
}

/* An exec drops nothing, as in perf: the new program's mappings cover the old ones, and the samples
 * that the kernel takes meanwhile were called from the old program. */
static void apply(struct perf_tasks *tasks, const struct task_change *change,
                  struct history *processes, struct history *threads)
{
    if (change->kind == CHANGE_MAPPING) {
        const struct perf_mapping *mapping = &tasks->mappings.at[change->value];
        enter(processes, change->pid, change->moment,
              spaces_map(&tasks->spaces, latest(processes, change->pid), mapping->start,
                         mapping->end, change->value));
        return;
    }
    bool is_fork = change->kind == CHANGE_FORK;
    enter(threads, change->tid, change->moment,
          is_fork ? latest(threads, change->value) : change->value);
    if (is_fork && change->pid == change->tid && change->pid != change->parent_pid)
        enter(processes, change->pid, change->moment,
              change->inherits ? latest(processes, change->parent_pid) : SPACE_EMPTY);
}

static int compare_changes(const void *left, const void *right)
{
    const struct task_change *a = left, *b = right;
    return a->moment != b->moment ? ORDER(a->moment, b->moment) : ORDER(a->order, b->order);
}

static int compare_states(const void *left, const void *right)
{
    const struct task_state *a = left, *b = right;
    return a->id != b->id ? ORDER(a->id, b->id) : ORDER(a->order, b->order);
}

static void close_history(struct history *history)
{
    ARRAY_SORT(*history->all, compare_states);
    free(history->latest.at);
    index_free(&history->index);
}

void tasks_settle(struct perf_tasks *tasks)
{
    struct history processes = {.all = &tasks->processes, .initial = SPACE_EMPTY};
    struct history threads = {.all = &tasks->threads, .initial = NO_ID};
    ARRAY_SORT(tasks->changes, compare_changes);
    ARRAY_EACH (change, tasks->changes)
        apply(tasks, change, &processes, &threads);
    tasks->kernel_space = latest(&processes, KERNEL_PID);
    if (!tasks->kernel_mark)
        tasks->kernel_image = add_image(tasks, KERNEL_PID, SPAN(KERNEL_PATH), SPAN(""));
    close_history(&processes);
    close_history(&threads);
}

static uint32_t value_at(const struct task_states *states, uint32_t id, uint64_t moment,
                         uint32_t initial)
{
    uint32_t low = 0, high = states->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const struct task_state *state = &states->at[middle];
        if (state->id < id || (state->id == id && state->moment <= moment))
            low = middle + 1;
        else
            high = middle;
    }
    return low && states->at[low - 1].id == id ? states->at[low - 1].value : initial;
}

uint32_t tasks_space(const struct perf_tasks *tasks, uint32_t pid, uint64_t moment)
{
    return value_at(&tasks->processes, pid, moment, SPACE_EMPTY);
}

const struct perf_mapping *tasks_mapping(const struct perf_tasks *tasks, uint32_t space,
                                         uint64_t address)
{
    uint32_t owner = spaces_owner(&tasks->spaces, space, address);
    return owner == NO_ID ? NULL : &tasks->mappings.at[owner];
}

const char *tasks_thread_name(const struct perf_tasks *tasks, uint32_t tid, uint64_t moment)
{
    uint32_t name = value_at(&tasks->threads, tid, moment, NO_ID);
    return name != NO_ID ? tasks->texts.texts.at[name].at : tid ? "" : "swapper";
}

void tasks_free(struct perf_tasks *tasks)
{
    free(tasks->images.at);
    free(tasks->mappings.at);
    free(tasks->changes.at);
    free(tasks->processes.at);
    free(tasks->threads.at);
    strings_free(&tasks->texts);
    index_free(&tasks->image_index);
    spaces_free(&tasks->spaces);
}
