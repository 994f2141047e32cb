#include "annotate/symbols/dwarf/places.h"

#include "annotate/host/parallel.h"
#include "annotate/symbols/dwarf/sections.h"
#include "annotate/symbols/dwarf/unit.h"

#include <dwarf.h>
#include <stdatomic.h>

enum {
    UNITS_PER_THREAD = 8, /* With fewer, starting a thread costs more than it saves. */
    MOST_THREADS = 16,
    RELEASE_BYTES = 16 << 20, /* So much of the units is read before its memory is given back. */
};

struct unit {
    Dwarf_Off offset;
    uint32_t first, count;     /* In `batch.by_unit`. */
    const char *missing_split; /* As unit_read gives it. */
};

struct batch {
    ARRAY(struct unit) units;
    ARRAY(struct place *) by_unit;
    struct line_section lines;
    const struct binary *binary;
    atomic_uint next_unit;
};

/* libdw caches what it reads without locking, so each thread has handles of its own. They share
 * the file's sections, which are unpacked before any thread starts. */
struct debug_reader {
    Dwarf *dwarf, *shared;
    struct arena arena;
    struct batch *batch;
};

uint32_t places_ask(struct places *places, uint64_t address)
{
    struct place place = {.address = address};
    return ARRAY_INTERN(places->list, &places->by_address, sizeof address, place);
}

const struct place *places_answer(const struct places *places, uint64_t address)
{
    return places->list.at +
           index_find(&places->by_address, KEYED(places->list, sizeof address), &address);
}

/* libdw would otherwise exit with status 1, which means an exceeded budget. */
__attribute__((noreturn)) static void run_out_of_memory(void)
{
    memory_exhausted();
}

static Dwarf *begin_dwarf(const struct elf_file *file)
{
    if (!file || !file->elf)
        return NULL;
    Dwarf *dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (dwarf)
        dwarf_new_oom_handler(dwarf, run_out_of_memory);
    return dwarf;
}

void places_unpack(struct binary *binary)
{
    sections_prepare(binary);
    dwarf_end(begin_dwarf(binary_dwarf_file(binary)));
    binary_release(binary);
}

static bool add_reader(struct places *places, struct binary *binary, struct batch *batch)
{
    const struct elf_file *shared = &binary->shared_debug_file;
    Dwarf *dwarf = begin_dwarf(binary_dwarf_file(binary));
    if (!dwarf)
        return false;
    struct debug_reader *reader = memory_zeroed(1, sizeof *reader);
    *reader = (struct debug_reader){.dwarf = dwarf, .shared = begin_dwarf(shared), .batch = batch};
    if (reader->shared)
        dwarf_setalt(dwarf, reader->shared);
    ARRAY_PUSH(places->readers, reader);
    return true;
}

/* For after libdw has unpacked it. */
static struct line_section find_line_section(const struct elf_file *file)
{
    return (struct line_section){
        .bytes = elf_section_bytes(elf_file_section(file, "debug_line")),
        .big_endian = file->header.e_ident[EI_DATA] == ELFDATA2MSB,
    };
}

static int compare_places(const void *a, const void *b)
{
    return ORDER((*(struct place *const *)a)->address, (*(struct place *const *)b)->address);
}

/* Several units can describe one copy of an inline function. The first one takes its places. */
static void add_unit(struct batch *batch, Dwarf_Die *entry, struct place_run all, bool *taken)
{
    struct unit unit = {.offset = dwarf_dieoffset(entry), .first = batch->by_unit.count};
    Dwarf_Addr base, low, high;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &low, &high)) > 0;) {
        struct place_run covered = unit_places_within(all, low, high);
        for (uint32_t i = 0; i < covered.count; i++) {
            if (!taken[covered.at + i - all.at])
                ARRAY_PUSH(batch->by_unit, covered.at[i]);
            taken[covered.at + i - all.at] = true;
        }
    }
    unit.count = batch->by_unit.count - unit.first;
    if (unit.count)
        ARRAY_PUSH(batch->units, unit);
}

ARRAY_TYPE(place_list, struct place *);

/* By counting, 11 bits of the address at a time, which for so many is far quicker than qsort. */
static struct place_list sort_places(const struct places *places)
{
    enum {
        BITS = 11,
        DIGITS = 1 << BITS
    };
    struct place_list sorted = {0};
    uint64_t differing = 0;
    ARRAY_EACH (place, places->list) {
        ARRAY_PUSH(sorted, place);
        differing |= place->address ^ places->list.at[0].address;
    }
    for (unsigned shift = 0; shift < 64 && differing >> shift; shift += BITS) {
        uint32_t starts[DIGITS + 1] = {0};
        ARRAY_EACH (place, places->list)
            starts[(place->address >> shift) % DIGITS + 1]++;
        for (unsigned digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        struct place **next = memory_zeroed(sorted.count, sizeof(struct place *));
        ARRAY_EACH (place, sorted)
            next[starts[((*place)->address >> shift) % DIGITS]++] = *place;
        free(sorted.at);
        sorted.at = next;
    }
    return sorted;
}

/* Goes by each unit's own ranges, as clang writes no .debug_aranges. */
static void share_out(struct batch *batch, struct places *places, Dwarf *dwarf)
{
    struct place_list sorted = sort_places(places);
    bool *taken = memory_zeroed(sorted.count, sizeof *taken);
    Dwarf_Die entry;
    uint8_t type;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(dwarf, unit, &unit, NULL, &type, &entry, NULL) == 0;)
        if (type == DW_UT_compile || type == DW_UT_skeleton)
            add_unit(batch, &entry, (struct place_run){sorted.at, sorted.count}, taken);
    free(taken);
    free(sorted.at);
}

static bool read_units(void *context, uint32_t index)
{
    struct debug_reader *reader = ((struct places *)context)->readers.at[index];
    struct batch *batch = reader->batch;
    for (unsigned next; (next = atomic_fetch_add(&batch->next_unit, 1)) < batch->units.count;) {
        struct unit unit = batch->units.at[next];
        struct place_run places = {batch->by_unit.at + unit.first, unit.count};
        qsort(places.at, places.count, sizeof *places.at, compare_places);
        Dwarf_Die entry;
        if (dwarf_offdie(reader->dwarf, unit.offset, &entry))
            batch->units.at[next].missing_split =
                unit_read(&entry, batch->lines, places, &reader->arena);
        if (next && unit.offset / RELEASE_BYTES != batch->units.at[next - 1].offset / RELEASE_BYTES)
            binary_release(batch->binary);
    }
    return true;
}

static void note_missing_split(const struct batch *batch, struct binary *binary)
{
    ARRAY_EACH (unit, batch->units)
        if (unit->missing_split && !binary->debug_fault)
            binary->debug_fault = arena_printf(
                &binary->arena,
                "inlined functions are not shown, as its split debug information, %s, is missing "
                "or cannot be read (a .dwp needs elfutils 0.191, and zstd 0.189); keep the .dwo "
                "files, or build without -gsplit-dwarf",
                unit->missing_split);
}

bool places_look_up(struct places *places, struct binary *binary, unsigned jobs)
{
    struct batch batch = {.binary = binary};
    if (!places->list.count)
        return binary_dwarf_file(binary) != NULL;
    sections_prepare(binary);
    if (!add_reader(places, binary, &batch))
        return false;
    batch.lines = find_line_section(binary_dwarf_file(binary));
    binary_release(binary);
    share_out(&batch, places, places->readers.at[0]->dwarf);

    unsigned wanted = MIN(MIN(jobs, MOST_THREADS), batch.units.count / UNITS_PER_THREAD);
    while (places->readers.count < wanted && add_reader(places, binary, &batch))
        continue;
    parallel_for(places->readers.count, places->readers.count, read_units, places);
    note_missing_split(&batch, binary);
    free(batch.units.at);
    free(batch.by_unit.at);
    return true;
}

void places_free(struct places *places)
{
    ARRAY_EACH (reader, places->readers) {
        dwarf_end((*reader)->dwarf);
        dwarf_end((*reader)->shared);
        arena_free(&(*reader)->arena);
        free(*reader);
    }
    free(places->readers.at);
    free(places->list.at);
    index_free(&places->by_address);
    *places = (struct places){0};
}

void places_list_files(struct binary *binary, struct strings *paths)
{
    /* libdw runs a unit's whole line program to read its table of files. */
    enum {
        QUICK_LINE_BYTES = 4 << 20
    };
    sections_prepare(binary);
    const struct elf_file *file = binary_dwarf_file(binary);
    Dwarf *dwarf = begin_dwarf(file);
    if (!dwarf)
        return;
    bool is_quick =
        elf_section_bytes(elf_file_section(file, "debug_line")).size <= QUICK_LINE_BYTES;
    Dwarf_Die entry;
    uint8_t type;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(dwarf, unit, &unit, NULL, &type, &entry, NULL) == 0;)
        if (type == DW_UT_compile || type == DW_UT_skeleton)
            unit_list_files(&entry, is_quick, paths);
    dwarf_end(dwarf);
}
