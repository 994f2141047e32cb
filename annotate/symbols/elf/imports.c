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

bool imports_find_stub(const struct binary *binary, uint64_t address, uint64_t *stub)
{
    enum {
        USUAL_STUB_BYTES = 16
    };
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->file.elf, section));) {
        if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXECINSTR) ||
            address - header.sh_addr >= header.sh_size)
            continue;
        struct span name = span_of(elf_file_section_name(&binary->file, section));
        *stub = address - (address - header.sh_addr) %
                              (header.sh_entsize ? header.sh_entsize : USUAL_STUB_BYTES);
        return span_starts(name, ".plt") || span_is(name, ".iplt");
    }
    return false;
}

/* [endbr64] [bnd] jmp *slot(%rip) */
static uint64_t x86_slot(struct span stub, uint64_t address)
{
    struct span rest = stub;
    span_take(&rest, "\xf3\x0f\x1e\xfa");
    span_take(&rest, "\xf2");
    if (!span_take(&rest, "\xff\x25"))
        return 0;
    int32_t distance = (int32_t)bytes_take_number(&rest, 4, false);
    return address + (stub.size - rest.size) + (uint64_t)(int64_t)distance;
}

/* [bti c] adrp x16, page; ldr x17, [x16, offset] */
static uint64_t aarch64_slot(struct span stub, uint64_t address)
{
    address += span_take(&stub, "\x5f\x24\x03\xd5") ? 4 : 0;
    uint64_t adrp = bytes_take_number(&stub, 4, false), ldr = bytes_take_number(&stub, 4, false);
    if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211)
        return 0;
    uint64_t pages = (adrp >> 3 & 0x1ffffc) | (adrp >> 29 & 3);
    pages -= (pages & 0x100000) << 1;
    return ((address >> 12) + pages) * 4096 + (ldr >> 10 & 0xfff) * 8;
}

const char *imports_stub_name(const struct imports *imports, const struct binary *binary,
                              uint64_t address)
{
    struct span stub = binary_code_at(binary, address);
    unsigned machine = binary->file.header.e_machine;
    uint64_t slot = machine == EM_X86_64    ? x86_slot(stub, address)
                    : machine == EM_AARCH64 ? aarch64_slot(stub, address)
                                            : 0;
    uint32_t id = index_find(&imports->by_slot, KEYED(imports->list, sizeof slot), &slot);
    return id == NO_ID ? NULL : imports->list.at[id].name;
}
