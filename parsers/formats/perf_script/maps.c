#include "parsers/formats/perf_script/maps.h"

#include "parsers/model/builder.h"

/* Mappings are only ever added. Each links to the one before it in its process, so a fork shares
 * its parent's list without a copy, and the newest mapping names the whole address space. */
struct perf_mapping {
    uint64_t start, length, offset;
    uint32_t file;
    uint32_t earlier_in_process, earlier_of_file; /* Or NO_ID. */
};

struct perf_mapped_file {
    uint32_t newest;
    const char *build_id; /* Or NULL. */
};

struct perf_thread {
    uint32_t id;     /* The key. */
    uint32_t leader; /* The index of the thread whose `newest` holds for this one. */
    uint32_t newest;
};

/* In a view: the thread's own mappings are unknown, and the rest counts everybody's. */
#define VIEW_UNKNOWN_THREAD 0x80000000U

enum {
    MOST_MAPPINGS_SEARCHED = 4096
};

static uint32_t thread_with_id(struct perf_maps *maps, uint32_t id)
{
    uint32_t index = index_intern(&maps->thread_index, KEYED(maps->threads, sizeof id), &id);
    if (index == maps->threads.count)
        ARRAY_PUSH(maps->threads, (struct perf_thread){id, index, NO_ID});
    return index;
}

/* Enters the thread as one of the process, and returns the process's leader. */
static struct perf_thread *join_process(struct perf_maps *maps, uint32_t process, uint32_t thread)
{
    uint32_t leader = thread_with_id(maps, process), member = thread_with_id(maps, thread);
    maps->threads.at[leader].leader = maps->threads.at[member].leader = leader;
    return &maps->threads.at[leader];
}

/* The kernel's own mappings belong to process -1. */
static bool take_id(struct span *text, char end, uint32_t *id)
{
    struct span word = span_trim(span_take_field(text, end));
    uint64_t value = UINT32_MAX;
    bool parsed = span_is(word, "-1") || span_to_unsigned(word, &value);
    *id = (uint32_t)value;
    return parsed && value <= UINT32_MAX;
}

static void note_build_id(struct perf_maps *maps, uint32_t file, struct span identity)
{
    if (!span_take(&identity, "<") || !span_take_suffix(&identity, ">"))
        return;
    for (size_t i = 0; i < identity.size; i++)
        if (hex_digit(identity.at[i]) < 0)
            return;
    if (!maps->files.at[file].build_id)
        maps->files.at[file].build_id = arena_copy(&maps->paths.arena, identity);
}

/* 518/518: [0x5581f0a01000(0x1000) @ 0x1000 fe:00 5101 0]: r-xp /opt/kite/kite
 * 518/518: [0x5581f0a01000(0x1000) @ 0x1000 <7878a3fc92c1e25e>]: r-xp /opt/kite/kite */
static bool read_mmap(struct perf_maps *maps, struct span text)
{
    uint32_t process, thread;
    struct perf_mapping mapping;
    if (!take_id(&text, '/', &process) || !take_id(&text, ':', &thread) || !span_take(&text, " ["))
        return false;
    struct span range = span_take_field(&text, ']');
    if (!span_to_hex(span_take_field(&range, '('), &mapping.start) ||
        !span_to_hex(span_take_field(&range, ')'), &mapping.length) || !span_take(&range, " @") ||
        !span_to_hex(span_take_word(&range), &mapping.offset) || !span_take(&text, ":"))
        return false;
    bool executable = span_contains(span_take_word(&text), "x");
    struct span path = span_trim(text);
    if (!path.size)
        return false;
    if (!executable || process == UINT32_MAX)
        return true;

    mapping.file = strings_id(&maps->paths, path);
    if (mapping.file == maps->files.count)
        ARRAY_PUSH(maps->files, (struct perf_mapped_file){.newest = NO_ID});
    note_build_id(maps, mapping.file, span_trim(range));
    struct perf_thread *leader = join_process(maps, process, thread);
    mapping.earlier_in_process = leader->newest;
    mapping.earlier_of_file = maps->files.at[mapping.file].newest;
    leader->newest = maps->files.at[mapping.file].newest = maps->mappings.count;
    ARRAY_PUSH(maps->mappings, mapping);
    return true;
}

/* 520:520):(518:518) */
static bool read_fork(struct perf_maps *maps, struct span text)
{
    uint32_t process, thread, parent;
    if (!take_id(&text, ':', &process) || !take_id(&text, ')', &thread) ||
        !span_take(&text, ":(") || !take_id(&text, ':', &parent))
        return false;
    uint32_t parent_index = thread_with_id(maps, parent);
    uint32_t inherited = maps->threads.at[parent_index].newest;
    struct perf_thread *leader = join_process(maps, process, thread);
    if (process == thread)
        leader->newest = inherited;
    return true;
}

/* kite:518/518 */
static bool read_exec(struct perf_maps *maps, struct span text)
{
    uint32_t process, thread;
    text = span_from(text, span_find_last(text, ':') + 1);
    if (!take_id(&text, '/', &process) || !take_id(&text, ' ', &thread))
        return false;
    join_process(maps, process, thread)->newest = NO_ID;
    return true;
}

bool perf_maps_record(struct perf_maps *maps, struct span record)
{
    static const struct {
        const char *opening;
        bool (*read)(struct perf_maps *maps, struct span text);
    } kinds[] = {
        {"PERF_RECORD_MMAP2 ", read_mmap},
        {"PERF_RECORD_MMAP ", read_mmap},
        {"PERF_RECORD_FORK(", read_fork},
        {"PERF_RECORD_COMM exec: ", read_exec},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_take(&record, kinds[i].opening))
            return kinds[i].read(maps, record);
    return true;
}

uint32_t perf_maps_process(const struct perf_maps *maps, uint32_t thread)
{
    uint32_t index = index_find(&maps->thread_index, KEYED(maps->threads, sizeof thread), &thread);
    return index == NO_ID ? 0 : maps->threads.at[maps->threads.at[index].leader].id;
}

uint32_t perf_maps_view(const struct perf_maps *maps, uint32_t thread)
{
    uint32_t index = index_find(&maps->thread_index, KEYED(maps->threads, sizeof thread), &thread);
    uint32_t newest =
        index == NO_ID ? NO_ID : maps->threads.at[maps->threads.at[index].leader].newest;
    return newest == NO_ID ? VIEW_UNKNOWN_THREAD | maps->mappings.count : newest;
}

static bool holds(const struct perf_mapping *mapping, uint64_t address)
{
    return address - mapping->start < mapping->length;
}

static const struct perf_mapping *find_in_process(const struct perf_maps *maps, uint32_t view,
                                                  uint64_t address)
{
    uint32_t id = view & VIEW_UNKNOWN_THREAD ? NO_ID : view;
    for (int searched = 0; id != NO_ID && searched < MOST_MAPPINGS_SEARCHED; searched++) {
        if (holds(&maps->mappings.at[id], address))
            return &maps->mappings.at[id];
        id = maps->mappings.at[id].earlier_in_process;
    }
    return NULL;
}

/* What all the mappings of one file say of an address. Without --show-task-events, this is all
 * there is to go on for a thread or a forked child. */
struct evidence {
    const struct perf_mapping *holder;
    bool disputed;    /* Mappings that hold it at run time disagree, or were too many to see. */
    bool fits_offset; /* It lies in a mapped part of the file. */
};

static struct evidence weigh(const struct perf_maps *maps, uint32_t file, uint64_t address)
{
    struct evidence evidence = {0};
    uint32_t id = maps->files.at[file].newest;
    for (int searched = 0; id != NO_ID && searched < MOST_MAPPINGS_SEARCHED; searched++) {
        const struct perf_mapping *mapping = &maps->mappings.at[id], *holder = evidence.holder;
        evidence.fits_offset |= address - mapping->offset < mapping->length;
        if (holds(mapping, address)) {
            evidence.disputed |=
                holder && holder->start - holder->offset != mapping->start - mapping->offset;
            evidence.holder = mapping;
        }
        id = mapping->earlier_of_file;
    }
    evidence.disputed |= id != NO_ID;
    return evidence;
}

void perf_maps_resolve(const struct perf_maps *maps, uint32_t view, struct perf_address *address)
{
    const struct perf_mapping *own = find_in_process(maps, view, address->address);
    uint32_t file = strings_find(&maps->paths, address->object);
    if (own && !address->object.size && span_starts(maps->paths.texts.at[own->file], "/") &&
        !span_starts(maps->paths.texts.at[own->file], "//anon"))
        file = own->file;
    if (file == NO_ID)
        return;
    const struct perf_mapping *holder = own && own->file == file ? own : NULL;
    if (!holder || address->kind == ADDRESS_EITHER) {
        struct evidence evidence = weigh(maps, file, address->address);
        if (address->kind == ADDRESS_EITHER && evidence.fits_offset) {
            if (!holder && !evidence.holder)
                address->kind = ADDRESS_FILE_OFFSET;
            return;
        }
        if (!holder && !evidence.disputed)
            holder = evidence.holder;
    }
    if (holder)
        *address = (struct perf_address){address->address - holder->start + holder->offset,
                                         ADDRESS_FILE_OFFSET, maps->paths.texts.at[file]};
}

void perf_maps_give_build_ids(const struct perf_maps *maps, struct profile *profile)
{
    ARRAY_EACH (object, profile->objects) {
        uint32_t file = strings_find(&maps->paths, span_of(object->path));
        if (file != NO_ID)
            object->build_id = build_text(profile, span_of(maps->files.at[file].build_id));
    }
}

void perf_maps_free(struct perf_maps *maps)
{
    free(maps->mappings.at);
    free(maps->files.at);
    free(maps->threads.at);
    strings_free(&maps->paths);
    index_free(&maps->thread_index);
}
