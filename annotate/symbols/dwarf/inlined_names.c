#include "annotate/symbols/dwarf/inlined_names.h"

#include "annotate/symbols/dwarf/entry.h"
#include "parsers/base/buffer.h"

#include <dwarf.h>

struct made_name {
    const void *declaration; /* The key. */
    struct debug_name name;
};

static bool is_cxx(Dwarf_Die *unit)
{
    int language = dwarf_srclang(unit);
    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
           language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

/* Entries do not name their parents, but each lies between its parent and that one's sibling. */
static bool step_towards(Dwarf_Die *entry, Dwarf_Off offset)
{
    Dwarf_Die next;
    if (dwarf_child(entry, &next) != 0)
        return false;
    do
        *entry = next;
    while (dwarf_siblingof(entry, &next) == 0 && dwarf_dieoffset(&next) <= offset);
    return true;
}

/* NULL for an entry, such as a block, that is no part of a name. */
static const char *scope_name(Dwarf_Die *entry)
{
    const char *name = entry_text(entry, DW_AT_name);
    if (name || dwarf_tag(entry) == DW_TAG_lexical_block)
        return name;
    return dwarf_tag(entry) == DW_TAG_namespace ? "(anonymous namespace)" : UNNAMED_CLASS;
}

static struct debug_name qualify(Dwarf_Die entry, Dwarf_Off offset, const char *own_name,
                                 struct arena *arena)
{
    struct debug_name name = {0};
    struct buffer text = {0};
    while (step_towards(&entry, offset) && dwarf_dieoffset(&entry) < offset) {
        const char *scope = scope_name(&entry);
        if (scope)
            buffer_printf(&text, "%s::", scope);
        name.owner = entry;
    }
    buffer_add_string(&text, own_name);
    name.text = arena_copy(arena, buffer_span(&text));
    buffer_free(&text);
    return name;
}

struct debug_name inlined_name_of(struct debug_names *names, Dwarf_Die *entry, struct arena *arena)
{
    const char *name = entry_text(entry, DW_AT_linkage_name);
    if (name || (name = entry_text(entry, DW_AT_MIPS_linkage_name)))
        return (struct debug_name){.text = name};
    name = entry_text(entry, DW_AT_name);
    Dwarf_Die declaration = entry_declaration(*entry), unit;
    Dwarf_Attribute external;
    /* An external function that has no other name is one of C, whatever namespace it is in. */
    if (!name || entry_attribute(entry, DW_AT_external, &external) ||
        !dwarf_diecu(&declaration, &unit, NULL, NULL) || !is_cxx(&unit))
        return (struct debug_name){.text = name ? name : ""};
    const void *key = declaration.addr;
    uint32_t id = index_intern(&names->index, KEYED(names->list, sizeof key), &key);
    if (id == names->list.count)
        ARRAY_PUSH(names->list, (struct made_name){key, qualify(unit, dwarf_dieoffset(&declaration),
                                                                name, arena)});
    return names->list.at[id].name;
}

void inlined_names_free(struct debug_names *names)
{
    free(names->list.at);
    index_free(&names->index);
}
