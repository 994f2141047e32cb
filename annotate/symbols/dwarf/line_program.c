#include "annotate/symbols/dwarf/line_program.h"

#include "parsers/base/bytes.h"

#include <dwarf.h>

struct row {
    uint64_t address, file, line;
};

struct program {
    struct span rest;
    bool big_endian;
    unsigned instruction_size, line_range, first_special;
    int line_base;
    struct span operand_counts; /* Of the standard opcodes, from 1. */

    struct row row, last;
    bool has_last, dropped;
    void (*report)(void *context, const struct address_range *range);
    void *context;
};

static uint64_t take_fixed(struct program *program, size_t size)
{
    return bytes_take_number(&program->rest, size, program->big_endian);
}

/* LEB128. A signed number comes in two's complement. */
static uint64_t take_variable(struct program *program, bool is_signed)
{
    uint64_t number = 0, byte;
    unsigned shift = 0;
    do {
        byte = take_fixed(program, 1);
        if (shift < 64) {
            number |= (byte & 0x7f) << shift;
            shift += 7;
        }
    } while (byte & 0x80);
    return is_signed && (byte & 0x40) && shift < 64 ? number | UINT64_MAX << shift : number;
}

static bool take_header(struct program *program)
{
    uint64_t size = take_fixed(program, 4);
    size_t offset_size = size == UINT32_MAX ? 8 : 4;
    if (offset_size == 8)
        size = take_fixed(program, 8);
    program->rest = span_head(program->rest, size);
    uint64_t version = take_fixed(program, 2);
    take_fixed(program, version >= 5 ? 2 : 0); /* The sizes of an address and a segment. */
    uint64_t header_size = take_fixed(program, offset_size);
    struct span opcodes = span_from(program->rest, header_size);
    program->instruction_size = (unsigned)take_fixed(program, 1);
    take_fixed(program, version >= 4 ? 2 : 1); /* Operations in an instruction; is_stmt. */
    int base = (int)take_fixed(program, 1);
    program->line_base = base < 128 ? base : base - 256;
    program->line_range = (unsigned)take_fixed(program, 1);
    program->first_special = (unsigned)take_fixed(program, 1);
    program->operand_counts = program->rest;
    program->rest = opcodes;
    return version >= 2 && version <= 5 && program->line_range && program->first_special &&
           program->operand_counts.size >= program->first_special;
}

/* A row holds until the next one, so of several at one address the last counts. */
static void add_row(struct program *program)
{
    struct row last = program->last;
    if (program->has_last && !program->dropped && last.address < program->row.address)
        program->report(program->context,
                        &(struct address_range){last.address, program->row.address, last.file,
                                                (uint32_t)last.line});
    program->last = program->row;
    program->has_last = true;
}

static void start_sequence(struct program *program)
{
    program->row = (struct row){.file = 1, .line = 1};
    program->has_last = program->dropped = false;
}

static void run_extended(struct program *program)
{
    uint64_t size = take_variable(program, false);
    struct span after = span_from(program->rest, size);
    uint64_t opcode = size ? take_fixed(program, 1) : 0;
    if (opcode == DW_LNE_end_sequence) {
        add_row(program);
        start_sequence(program);
    } else if (opcode == DW_LNE_set_address && size > 1 && size <= 9) {
        /* Linkers put dropped code at 0, or at the highest address. */
        uint64_t address = take_fixed(program, size - 1), highest = UINT64_MAX >> 8 * (9 - size);
        program->dropped |= address == 0 || address == highest;
        program->row.address = address;
    }
    program->rest = after;
}

static uint64_t special_advance(const struct program *program, unsigned opcode)
{
    return (uint64_t)((opcode - program->first_special) / program->line_range) *
           program->instruction_size;
}

static void run_standard(struct program *program, unsigned opcode)
{
    struct row *row = &program->row;
    switch (opcode) {
    case DW_LNS_copy:
        add_row(program);
        break;
    case DW_LNS_advance_pc:
        row->address += take_variable(program, false) * program->instruction_size;
        break;
    case DW_LNS_advance_line:
        row->line += take_variable(program, true);
        break;
    case DW_LNS_set_file:
        row->file = take_variable(program, false);
        break;
    case DW_LNS_const_add_pc:
        row->address += special_advance(program, UINT8_MAX);
        break;
    case DW_LNS_fixed_advance_pc:
        row->address += take_fixed(program, 2);
        break;
    default:
        for (unsigned left = (uint8_t)program->operand_counts.at[opcode - 1]; left; left--)
            take_variable(program, false);
    }
}

void line_program_run(struct span bytes, bool big_endian,
                      void (*report)(void *context, const struct address_range *range),
                      void *context)
{
    struct program program = {
        .rest = bytes, .big_endian = big_endian, .report = report, .context = context};
    if (!take_header(&program))
        return;
    start_sequence(&program);
    while (program.rest.size) {
        unsigned opcode = (unsigned)take_fixed(&program, 1);
        if (opcode >= program.first_special) {
            unsigned lines = (opcode - program.first_special) % program.line_range;
            program.row.address += special_advance(&program, opcode);
            program.row.line += (uint64_t)(int64_t)(program.line_base + (int)lines);
            add_row(&program);
        } else if (opcode) {
            run_standard(&program, opcode);
        } else {
            run_extended(&program);
        }
    }
}
