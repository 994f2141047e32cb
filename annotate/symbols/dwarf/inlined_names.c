#include "annotate/symbols/dwarf/inlined_names.h"

#include "parsers/base/buffer.h"

#include <dwarf.h>

/* Damaged entries can refer to each other in a ring. */
#define MOST_REFERENCES 16

struct made_name {
    const void *declaration; /* The key. */
    struct debug_name name;
};

static const char *text_of(Dwarf_Die *entry, unsigned kind)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, kind, &attribute));
}

/* The entry that stands in the function's own scope. */
static Dwarf_Die declaration_of(Dwarf_Die entry)
{
    Dwarf_Attribute attribute;
    for (int i = 0; i < MOST_REFERENCES; i++)
        if (!(dwarf_attr(&entry, DW_AT_abstract_origin, &attribute) ||
              dwarf_attr(&entry, DW_AT_specification, &attribute)) ||
            !dwarf_formref_die(&attribute, &entry))
            break;
    return entry;
}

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
    const char *name = text_of(entry, DW_AT_name);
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
    const char *name = text_of(entry, DW_AT_linkage_name);
    if (name || (name = text_of(entry, DW_AT_MIPS_linkage_name)))
        return (struct debug_name){.text = name};
    name = text_of(entry, DW_AT_name);
    Dwarf_Die declaration = declaration_of(*entry), unit;
    /* An external function that has no other name is one of C, whatever namespace it is in. */
    if (!name || dwarf_hasattr_integrate(entry, DW_AT_external) ||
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
