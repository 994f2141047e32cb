/* unit.h: reads one compilation unit for places.c. */
#pragma once

#include "annotate/symbols/dwarf/places.h"

#include <elfutils/libdw.h>

/* The content of .debug_line. */
struct line_section {
    struct span bytes;
    bool big_endian;
};

/* A run of places, in order of address. */
struct place_run {
    struct place **at;
    uint32_t count;
};

/* The places that lie in [low, high). Code that the linker dropped is said to be at 0: it has none.
 */
struct place_run unit_places_within(struct place_run places, uint64_t low, uint64_t high);

/* Fills in the places, all of which lie in the unit. What they point to lives in the arena or in
 * the unit's Dwarf. Returns NULL, or the path of the unit's split part if that cannot be read. */
const char *unit_read(Dwarf_Die *unit, struct line_section lines, struct place_run places,
                      struct arena *arena);

/* Adds the path of its source, and perhaps those in its table of files. */
void unit_list_files(Dwarf_Die *unit, bool with_table, struct strings *paths);
