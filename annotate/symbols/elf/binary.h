/* binary.h: a program or library: its code, its symbols, and where its debug information is.
 * Addresses are linked ones. Symbols and names last as long as the binary. */
#pragma once

#include "annotate/symbols/elf/file.h"
#include "parsers/base/array.h"
#include "parsers/base/index.h"

/* A function or a label in code. Aliases are neighbours, the one that reads best first. */
struct symbol {
    uint64_t address;
    uint64_t size; /* 0 if it is not stated. */
    const char *name;
    const char *stem, *signature; /* NULL until binary_stem is called. */
    uint32_t position;            /* In its table. */
    uint8_t binding;              /* STB_GLOBAL and so on. */
    uint8_t rank;                 /* Among aliases. */
    bool thumb;                   /* On ARM: it is Thumb code. */
};

struct segment {
    uint64_t address, size;
    uint64_t offset, stored; /* In the file. A debug file stores none of the code. */
};

struct binary {
    struct elf_file file;
    struct elf_file debug_file; /* Empty if there is none, or if `file` has the DWARF itself. */
    struct elf_file shared_debug_file; /* Of dwz. Set by sections_prepare. */
    ARRAY(struct segment) segments;    /* Those that hold code. */
    ARRAY(struct symbol) symbols;      /* By address. */
    bool stripped;                     /* `symbols` holds only the exported ones. */
    bool sanitized;                    /* It has, or imports, a sanitizer's entry point. */
    uint64_t image_start, code_end;    /* As the linker marks them, or 0 for `code_end`. */
    bool prepared;                     /* By sections_prepare. */
    const char *debug_fault; /* What was found amiss in its DWARF, and the remedy; or NULL. */
    uint64_t *starts; /* The addresses of `symbols` once more, which are quicker to search. */
    struct index by_stem;
    /* Symbols that are not in that index yet, as lists by family. Each link is an index plus one.
     */
    uint32_t *families, *next_in_family;
    struct arena arena;
};

/* `debug_paths` may hold its debug file. NULL, with the reason in `problem`, on failure. */
struct binary *binary_open(const char *path, const struct string_list *debug_paths,
                           const char **problem);
void binary_close(struct binary *binary); /* Accepts NULL. */

/* As elf_file_release, for each of its files. */
void binary_release(const struct binary *binary);

/* The file that has the DWARF, or NULL. */
const struct elf_file *binary_dwarf_file(const struct binary *binary);

/* False if that part of the file is not code. */
bool binary_address_of_offset(const struct binary *binary, uint64_t offset, uint64_t *address);
const struct segment *binary_segment_at(const struct binary *binary,
                                        uint64_t address); /* Or NULL. */
/* From the address to the end of its segment. Empty if the file does not hold that code. */
struct span binary_code_at(const struct binary *binary, uint64_t address);

/* The first alias of the last symbol that starts at or before the address; or NULL. */
struct symbol *binary_symbol_before(const struct binary *binary, uint64_t address);
/* The same, if the address lies within it. */
struct symbol *binary_symbol_at(const struct binary *binary, uint64_t address);
/* The next symbol at the same address, or NULL. */
struct symbol *binary_next_alias(const struct binary *binary, struct symbol *symbol);
/* Where the next function starts, or UINT64_MAX. */
uint64_t binary_next_start(const struct binary *binary, uint64_t address);

/* As name_stem gives it. Also sets the signature: the readable name without a clone's suffix. */
const char *binary_stem(struct binary *binary, struct symbol *symbol);

/* Yields each symbol that has the stem, and then NULL. The first search indexes them all. */
struct stem_search {
    struct binary *binary;
    const char *stem;
    struct index_search search;
};
struct stem_search binary_search_stem(struct binary *binary, const char *stem);
/* The same for the stem of a symbol, which need not be its own. Only a few are demangled for it. */
struct stem_search binary_search_namesakes(struct binary *binary, struct symbol *symbol);
struct symbol *binary_next_with_stem(struct stem_search *search);
