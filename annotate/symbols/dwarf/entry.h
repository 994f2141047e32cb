/* entry.h: what a DWARF entry says, itself or through the entries that it is a copy of. */
#pragma once

#include <elfutils/libdw.h>

/* As dwarf_attr_integrate: fills in `attribute` and returns it, or returns NULL. */
Dwarf_Attribute *entry_attribute(Dwarf_Die *entry, unsigned kind, Dwarf_Attribute *attribute);
/* In the entry's Dwarf; or NULL. */
const char *entry_text(Dwarf_Die *entry, unsigned kind);
/* The entry that stands in the function's own scope. */
Dwarf_Die entry_declaration(Dwarf_Die entry);
