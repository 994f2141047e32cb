/* places.h: what DWARF says about a batch of addresses, in one pass over each unit that holds
 * any of them. */
#pragma once

#include "annotate/symbols/elf/binary.h"
#include "parsers/base/strings.h"

/* Stands in a scope's name for a class that has none, as a lambda's has not. */
#define UNNAMED_CLASS "{lambda}"

/* A function, or one inlined copy of a function. Text that is unknown is "". */
struct inline_scope {
    const char *name; /* Of an inlined one: the linker's name, or else that in the source. */
    const char *file; /* Where it is declared. */
    uint32_t line;
    bool unoptimised; /* Of a real function. */

    const struct inline_scope *caller; /* What it was inlined into; NULL for a real function. */
    const char *call_file;
    uint32_t call_line;
};

/* The `twin` of an inlined function's record: every lambda of a function has the same name. */
static inline uint32_t places_twin(const struct inline_scope *scope)
{
    return strstr(scope->name, UNNAMED_CLASS) ? scope->line : 0;
}

struct place {
    uint64_t address;
    const struct inline_scope *scope; /* The innermost one, or NULL. */
    const char *file;                 /* NULL if the address has no line. */
    uint32_t line;
};

/* All zeroes is an empty batch. It owns the scopes and text that its places point to. */
struct places {
    ARRAY(struct place) list;
    struct index by_address;
    ARRAY(struct debug_reader *) readers;
};

/* Gives the position of the answer in `list`. Asking twice costs nothing more. */
uint32_t places_ask(struct places *places, uint64_t address);
/* Call once, after all asking. False if the binary has no DWARF that can be read. */
bool places_look_up(struct places *places, struct binary *binary, unsigned jobs);
/* For an address that was asked for. */
const struct place *places_answer(const struct places *places, uint64_t address);
void places_free(struct places *places);

/* Does the slow start of places_look_up ahead of time. It touches nothing but that binary. */
void places_unpack(struct binary *binary);

/* Adds the paths of the sources that were compiled into the binary. Unless it is large, that is
 * with the headers that gave it code or types. */
void places_list_files(struct binary *binary, struct strings *paths);
