#include "annotate/symbols/elf/imports.h"

#include "parsers/base/bytes.h"

struct import {
    uint64_t slot; /* Where the loader stores the function's address. */
    const char *name;
};

static void add_relocations(struct imports *imports, Elf *elf, Elf_Scn *section, size_t table)
{
    GElf_Shdr header;
    if (!gelf_getshdr(elf_getscn(elf, table), &header))
        return;
    Elf_Data *relocations = elf_getdata(section, NULL);
    Elf_Data *symbols = elf_getdata(elf_getscn(elf, table), NULL);
    GElf_Rela relocation;
    GElf_Sym symbol;
    for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
        if (!gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol))
            continue;
        struct import import = {relocation.r_offset,
                                elf_strptr(elf, header.sh_link, symbol.st_name)};
        if (import.name && *import.name &&
            index_intern(&imports->by_slot, KEYED(imports->list, sizeof import.slot), &import) ==
                imports->list.count)
            ARRAY_PUSH(imports->list, import);
    }
}

void imports_read(struct imports *imports, const struct binary *binary)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->file.elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
            (header.sh_flags & SHF_ALLOC))
            add_relocations(imports, binary->file.elf, section, header.sh_link);
}

void imports_free(struct imports *imports)
{
    free(imports->list.at);
    index_free(&imports->by_slot);
}

/* [endbr64] [bnd] jmp *slot(%rip) */
const char *imports_stub_name(const struct imports *imports, const struct binary *binary,
                              uint64_t address)
{
    struct span stub = binary_code_at(binary, address), rest = stub;
    span_take(&rest, "\xf3\x0f\x1e\xfa");
    span_take(&rest, "\xf2");
    if (binary->file.header.e_machine != EM_X86_64 || !span_take(&rest, "\xff\x25"))
        return NULL;
    int32_t distance = (int32_t)bytes_take_number(&rest, 4, false);
    uint64_t slot = address + (stub.size - rest.size) + (uint64_t)(int64_t)distance;
    uint32_t id = index_find(&imports->by_slot, KEYED(imports->list, sizeof slot), &slot);
    return id == NO_ID ? NULL : imports->list.at[id].name;
}
