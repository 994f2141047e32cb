/* instructions.h: a tally's costs by instruction. Needs TALLY_LINES. */
#pragma once

#include "annotate/analysis/tally/tables.h"

/* Tools that ran the same file share a row for each of its addresses. */
struct code_row {
    /* The key. */
    uint64_t address;
    uint32_t line;     /* In the tally's `lines`. */
    uint32_t function; /* Only where `line` is 0; else 0. */
    uint32_t binary;   /* The object's path and the kind of address, numbered. */

    uint32_t costs; /* Its row of `code.costs`. */
    uint32_t object;
    const char *text;        /* The disassembly, or NULL. */
    int64_t executed, taken; /* Of a jump, where callgrind collected them. */
    bool jumps, conditional;
};

struct code {
    ARRAY(struct code_row) rows; /* Sorted by line, function, binary and address. */
    struct costs costs;
};

struct code_range {
    const struct code_row *at;
    uint32_t count;
};

/* `wanted_lines` has a flag for each line, or is NULL for all. Release it with instructions_free.
 */
struct code instructions_of(const struct tally *tally, const bool *wanted_lines);
void instructions_free(struct code *code);

/* The instructions of a line; or with line 0, those of a function that have no line. */
struct code_range instructions_at(const struct code *code, uint32_t line, uint32_t function);
