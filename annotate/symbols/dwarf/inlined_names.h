/* inlined_names.h: the names of inlined functions, for unit.c. */
#pragma once

#include "annotate/symbols/dwarf/places.h"

#include <elfutils/libdw.h>

/* The names that had to be put together. All zeroes is empty. */
struct debug_names {
    ARRAY(struct made_name) list;
    struct index index;
};

struct debug_name {
    const char *text; /* In the arena or in the entry's Dwarf. */
    Dwarf_Die owner;  /* What declares it, if the name was put together; or all zeroes. */
};

/* The linker's name. gcc gives none for a C++ function that is private to its unit, so that gets
 * its name in the source, after those of the namespaces, classes and functions around it. */
struct debug_name inlined_name_of(struct debug_names *names, Dwarf_Die *entry, struct arena *arena);
void inlined_names_free(struct debug_names *names);
