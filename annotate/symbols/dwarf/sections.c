#include "annotate/symbols/dwarf/sections.h"

#include "annotate/symbols/elf/debug_file.h"

#include <zstd.h>

enum {
    COMPRESSED_BY_ZSTD = 2,  /* ELFCOMPRESS_ZSTD, which older headers lack. */
    MOST_ZSTD_RATIO = 32768, /* A block of 4 bytes can stand for 128 KiB. */
};

/* libdw unpacks every compressed section that it knows, unless it seems to have no content. Given
 * dwz's link, it would open that file itself, and not check that it is of this build. */
static void hide_unused(const struct elf_file *file)
{
    static const char *const unused[] = {"debug_loc",      "debug_loclists",  "debug_macro",
                                         "debug_macinfo",  "debug_frame",     "debug_aranges",
                                         "debug_pubnames", "gnu_debugaltlink"};
    for (size_t i = 0; i < COUNT_OF(unused); i++) {
        GElf_Shdr header;
        Elf_Scn *section = elf_file_section(file, unused[i]);
        if (gelf_getshdr(section, &header)) {
            header.sh_type = SHT_NOBITS;
            gelf_update_shdr(section, &header);
        }
    }
}

/* libelf unpacks zlib's sections, but zstd's only from 0.189 on. False if it is damaged. */
static bool unpack_zstd(const struct elf_file *file, Elf_Scn *section, struct arena *arena)
{
    GElf_Shdr header;
    GElf_Chdr packing;
    if (!gelf_getshdr(section, &header) || !gelf_getchdr(section, &packing) ||
        packing.ch_type != COMPRESSED_BY_ZSTD)
        return true;
    struct span packed =
        span_from(elf_section_bytes(section), gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT));
    if (packing.ch_size > UINT32_MAX || packing.ch_size / MOST_ZSTD_RATIO > packed.size)
        return false;
    void *bytes = arena_alloc(arena, packing.ch_size, 1);
    if (ZSTD_decompress(bytes, packing.ch_size, packed.at, packed.size) != packing.ch_size)
        return false;
    /* Releases of libdw differ in which of the two they take. */
    Elf_Data *views[] = {elf_rawdata(section, NULL), elf_getdata(section, NULL)};
    for (size_t i = 0; i < COUNT_OF(views) && views[i]; i++) {
        views[i]->d_buf = bytes;
        views[i]->d_size = packing.ch_size;
        views[i]->d_type = ELF_T_BYTE;
    }
    header.sh_size = packing.ch_size;
    header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
    return gelf_update_shdr(section, &header);
}

static void unpack(struct binary *binary, const struct elf_file *file)
{
    hide_unused(file);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        const char *name = elf_file_section_name(file, section);
        if (span_starts(span_of(name), ".debug") && !unpack_zstd(file, section, &binary->arena))
            binary->debug_fault = arena_printf(
                &binary->arena, "the compressed section %s of %s is damaged; build it again", name,
                file->path);
    }
}

/* libdw refuses a file of strings alone, which dwz writes for programs that share no types. It
 * takes one that seems to have lines, and with no units never reads them. So the table of the
 * sections' names gets that name itself. */
static void feign_lines(const struct elf_file *file)
{
    static char name[] = ".debug_line";
    size_t index;
    GElf_Shdr header;
    Elf_Scn *names = elf_getshdrstrndx(file->elf, &index) ? NULL : elf_getscn(file->elf, index);
    Elf_Data *added = elf_newdata(names);
    if (!added || !gelf_getshdr(names, &header))
        return;
    added->d_buf = name;
    added->d_size = sizeof name;
    added->d_off = (int64_t)header.sh_size;
    header.sh_name = (GElf_Word)header.sh_size;
    header.sh_size += sizeof name;
    gelf_update_shdr(names, &header);
}

void sections_prepare(struct binary *binary)
{
    const struct elf_file *file = binary_dwarf_file(binary);
    struct elf_file *shared = &binary->shared_debug_file;
    if (!file || binary->prepared)
        return;
    binary->prepared = true;
    const char *missing = debug_file_find_shared(file, shared, &binary->arena);
    if (missing)
        binary->debug_fault = arena_printf(
            &binary->arena,
            "inlined functions may lack their names, as %s, into which dwz moved them, is missing "
            "or of another build; put that file back, or build without dwz",
            missing);
    unpack(binary, file);
    if (!shared->elf)
        return;
    unpack(binary, shared);
    if (!elf_file_has_lines(shared))
        feign_lines(shared);
}
