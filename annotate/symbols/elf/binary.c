#include "annotate/symbols/elf/binary.h"

#include "annotate/symbols/elf/debug_file.h"
#include "annotate/symbols/names/demangle.h"
#include "annotate/symbols/names/spelling.h"

static void read_segments(struct binary *binary)
{
    size_t count = 0, file_size = binary->file.bytes.size;
    elf_getphdrnum(binary->file.elf, &count);
    binary->image_start = UINT64_MAX;
    GElf_Phdr header;
    for (size_t i = 0; i < count && gelf_getphdr(binary->file.elf, (int)i, &header); i++) {
        if (header.p_type != PT_LOAD)
            continue;
        binary->image_start = MIN(binary->image_start, header.p_vaddr);
        bool whole = header.p_filesz >= header.p_memsz && header.p_offset <= file_size &&
                     header.p_memsz <= file_size - header.p_offset;
        struct segment segment = {.address = header.p_vaddr,
                                  .size = header.p_memsz,
                                  .offset = header.p_offset,
                                  .stored = whole ? header.p_memsz : 0};
        if (header.p_flags & PF_X)
            ARRAY_PUSH(binary->segments, segment);
    }
}

static Elf_Scn *find_section(const struct elf_file *file, GElf_Word type)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == type)
            return section;
    return NULL;
}

static bool is_in_code(const struct elf_file *file, const GElf_Sym *entry)
{
    GElf_Shdr header;
    return entry->st_shndx != SHN_UNDEF && entry->st_shndx < SHN_LORESERVE &&
           gelf_getshdr(elf_getscn(file->elf, entry->st_shndx), &header) &&
           (header.sh_flags & SHF_EXECINSTR) && entry->st_value - header.sh_addr < header.sh_size;
}

/* Lower is better: one with a size, then a global one, then one with fewer leading underscores. */
static uint8_t rank_of(const GElf_Sym *entry, const char *name)
{
    unsigned underscores = (unsigned)MIN(strspn(name, "_"), 3U);
    return (uint8_t)((entry->st_size ? 0U : 8U) +
                     (GELF_ST_BIND(entry->st_info) == STB_GLOBAL ? 0U : 4U) + underscores);
}

static bool is_of_sanitizer(struct span name)
{
    return span_take(&name, "__") &&
           (span_starts(name, "asan_init") || span_starts(name, "hwasan_init") ||
            span_starts(name, "tsan_init") || span_starts(name, "msan_init") ||
            span_starts(name, "ubsan_handle_"));
}

static void add_symbol(struct binary *binary, const struct elf_file *file, const GElf_Sym *entry,
                       const char *name)
{
    int type = GELF_ST_TYPE(entry->st_info);
    binary->sanitized |= *name == '_' && name[1] == '_' && is_of_sanitizer(span_of(name));
    if (type == STT_NOTYPE && strcmp(name, "etext") == 0)
        binary->code_end = entry->st_value;
    /* "$x" and ".L1" mark places for the assembler, and are not functions. */
    bool is_label = type == STT_NOTYPE && *name != '$' && *name != '.';
    if (!*name || (type != STT_FUNC && type != STT_GNU_IFUNC && !is_label) ||
        !is_in_code(file, entry))
        return;
    bool thumb = file->header.e_machine == EM_ARM && (entry->st_value & 1);
    ARRAY_PUSH(binary->symbols, (struct symbol){.address = entry->st_value - thumb,
                                                .size = entry->st_size,
                                                .name = name,
                                                .position = binary->symbols.count,
                                                .binding = (uint8_t)GELF_ST_BIND(entry->st_info),
                                                .rank = rank_of(entry, name),
                                                .thumb = thumb});
}

static bool read_symbols(struct binary *binary, const struct elf_file *file, GElf_Word type)
{
    GElf_Shdr header;
    Elf_Scn *section = find_section(file, type);
    if (!section || !gelf_getshdr(section, &header))
        return false;
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry); i++) {
        const char *name = elf_strptr(file->elf, header.sh_link, entry.st_name);
        if (name)
            add_symbol(binary, file, &entry, name);
    }
    return true;
}

static int compare_symbols(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    if (a->address != b->address)
        return ORDER(a->address, b->address);
    return a->rank != b->rank ? ORDER(a->rank, b->rank) : strcmp(a->name, b->name);
}

struct binary *binary_open(const char *path, const struct string_list *debug_paths,
                           const char **problem)
{
    struct binary *binary = memory_zeroed(1, sizeof *binary);
    *problem = elf_file_open(&binary->file, path, &binary->arena);
    if (!*problem && binary->file.header.e_type == ET_REL)
        *problem = "it is an object file, not a linked program or library";
    if (*problem) {
        binary_close(binary);
        return NULL;
    }
    read_segments(binary);
    if (!elf_file_has_lines(&binary->file))
        debug_file_find(&binary->file, debug_paths, &binary->debug_file, &binary->arena);
    binary->stripped = !read_symbols(binary, &binary->file, SHT_SYMTAB) &&
                       !read_symbols(binary, &binary->debug_file, SHT_SYMTAB);
    if (binary->stripped)
        read_symbols(binary, &binary->file, SHT_DYNSYM);
    ARRAY_SORT(binary->symbols, compare_symbols);
    binary->starts = arena_alloc(&binary->arena, binary->symbols.count, sizeof *binary->starts);
    for (uint32_t i = 0; i < binary->symbols.count; i++)
        binary->starts[i] = binary->symbols.at[i].address;
    binary_release(binary);
    return binary;
}

void binary_close(struct binary *binary)
{
    if (!binary)
        return;
    elf_file_close(&binary->file);
    elf_file_close(&binary->debug_file);
    elf_file_close(&binary->shared_debug_file);
    free(binary->segments.at);
    free(binary->symbols.at);
    index_free(&binary->by_stem);
    arena_free(&binary->arena);
    free(binary);
}

void binary_release(const struct binary *binary)
{
    enum {
        WORTHWHILE_BYTES = 16 << 20
    };
    const struct elf_file *files[] = {&binary->file, &binary->debug_file};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (files[i]->bytes.size > WORTHWHILE_BYTES)
            elf_file_release(files[i]);
}

const struct elf_file *binary_dwarf_file(const struct binary *binary)
{
    if (binary->debug_file.elf)
        return &binary->debug_file;
    return elf_file_has_lines(&binary->file) ? &binary->file : NULL;
}

bool binary_address_of_offset(const struct binary *binary, uint64_t offset, uint64_t *address)
{
    ARRAY_EACH (segment, binary->segments) {
        if (offset - segment->offset < segment->stored) {
            *address = offset - segment->offset + segment->address;
            return true;
        }
    }
    return false;
}

const struct segment *binary_segment_at(const struct binary *binary, uint64_t address)
{
    ARRAY_EACH (segment, binary->segments)
        if (address - segment->address < segment->size)
            return segment;
    return NULL;
}

struct span binary_code_at(const struct binary *binary, uint64_t address)
{
    const struct segment *segment = binary_segment_at(binary, address);
    if (!segment)
        return SPAN("");
    struct span code = span_head(span_from(binary->file.bytes, segment->offset), segment->stored);
    return span_from(code, address - segment->address);
}

/* How many symbols start at or before the address. */
static uint32_t count_up_to(const struct binary *binary, uint64_t address)
{
    /* Each step only picks a value, as a branch here would be mispredicted half the time. */
    const uint64_t *starts = binary->starts;
    uint32_t low = 0, left = binary->symbols.count;
    for (; left > 1; left -= left / 2)
        low += starts[low + left / 2] <= address ? left / 2 : 0;
    return low + (left && starts[low] <= address);
}

struct symbol *binary_symbol_before(const struct binary *binary, uint64_t address)
{
    uint32_t count = count_up_to(binary, address);
    if (!count)
        return NULL;
    struct symbol *symbol = &binary->symbols.at[count - 1];
    while (symbol > binary->symbols.at && symbol[-1].address == symbol->address)
        symbol--;
    return symbol;
}

struct symbol *binary_symbol_at(const struct binary *binary, uint64_t address)
{
    struct symbol *symbol = binary_symbol_before(binary, address);
    if (symbol && symbol->size)
        return address - symbol->address < symbol->size ? symbol : NULL;
    return binary_segment_at(binary, address) ? symbol : NULL;
}

struct symbol *binary_next_alias(const struct binary *binary, struct symbol *symbol)
{
    struct symbol *next = symbol + 1;
    bool exists = next < binary->symbols.at + binary->symbols.count;
    return exists && next->address == symbol->address ? next : NULL;
}

uint64_t binary_next_start(const struct binary *binary, uint64_t address)
{
    uint32_t count = count_up_to(binary, address);
    return count < binary->symbols.count ? binary->symbols.at[count].address : UINT64_MAX;
}

const char *binary_stem(struct binary *binary, struct symbol *symbol)
{
    if (!symbol->stem) {
        struct arena *arena = &binary->arena;
        symbol->signature = name_without_clone(arena, name_readable(arena, symbol->name));
        symbol->stem = name_stem(arena, symbol->signature);
    }
    return symbol->stem;
}

static uint32_t family_of(const struct binary *binary, const char *name)
{
    struct span family = name_family(name);
    return index_hash(family.at, family.size) % (binary->symbols.count + 1);
}

static void index_family(struct binary *binary, uint32_t family)
{
    uint32_t count = binary->symbols.count;
    if (!binary->families) {
        binary->families = arena_alloc(&binary->arena, count + 1U, sizeof(uint32_t));
        binary->next_in_family = arena_alloc(&binary->arena, count, sizeof(uint32_t));
        for (uint32_t i = count; i-- > 0;) {
            uint32_t *first = &binary->families[family_of(binary, binary->symbols.at[i].name)];
            binary->next_in_family[i] = *first;
            *first = i + 1;
        }
    }
    for (uint32_t *link = &binary->families[family]; *link;
         *link = binary->next_in_family[*link - 1]) {
        const char *stem = binary_stem(binary, &binary->symbols.at[*link - 1]);
        index_add(&binary->by_stem, index_hash(stem, strlen(stem)), *link - 1);
    }
}

static struct stem_search search_indexed(struct binary *binary, const char *stem)
{
    return (struct stem_search){binary, stem,
                                index_search(&binary->by_stem, index_hash(stem, strlen(stem)))};
}

struct stem_search binary_search_stem(struct binary *binary, const char *stem)
{
    for (uint32_t family = 0; binary->by_stem.count < binary->symbols.count; family++)
        index_family(binary, family);
    return search_indexed(binary, stem);
}

struct stem_search binary_search_namesakes(struct binary *binary, struct symbol *symbol)
{
    index_family(binary, family_of(binary, symbol->name));
    return search_indexed(binary, binary_stem(binary, symbol));
}

struct symbol *binary_next_with_stem(struct stem_search *search)
{
    for (uint32_t id; index_next(&search->search, &id);)
        if (strcmp(search->binary->symbols.at[id].stem, search->stem) == 0)
            return &search->binary->symbols.at[id];
    return NULL;
}
