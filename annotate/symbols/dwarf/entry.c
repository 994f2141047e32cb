#include "annotate/symbols/dwarf/entry.h"

#include <dwarf.h>

/* Damaged entries can refer to each other in a ring. */
#define MOST_REFERENCES 16

/* libdw seeks DWARF 5's reference into dwz's file in the referring file, and so finds another entry
 * or none. GNU's form of it has the same bytes, and is followed rightly. */
static bool step_to_origin(Dwarf_Die *entry)
{
    Dwarf_Attribute origin;
    if (!dwarf_attr(entry, DW_AT_abstract_origin, &origin) &&
        !dwarf_attr(entry, DW_AT_specification, &origin))
        return false;
    if (origin.form == DW_FORM_ref_sup4)
        origin.form = DW_FORM_GNU_ref_alt;
    return dwarf_formref_die(&origin, entry) != NULL;
}

Dwarf_Attribute *entry_attribute(Dwarf_Die *entry, unsigned kind, Dwarf_Attribute *attribute)
{
    Dwarf_Die holder = *entry;
    for (int i = 0; !dwarf_attr(&holder, kind, attribute); i++)
        if (i == MOST_REFERENCES || !step_to_origin(&holder))
            return NULL;
    return attribute;
}

const char *entry_text(Dwarf_Die *entry, unsigned kind)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(entry_attribute(entry, kind, &attribute));
}

Dwarf_Die entry_declaration(Dwarf_Die entry)
{
    for (int i = 0; i < MOST_REFERENCES && step_to_origin(&entry); i++)
        continue;
    return entry;
}
