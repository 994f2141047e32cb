#include "annotate/symbols/elf/disassembler.h"

#ifdef HAVE_CAPSTONE

#include "annotate/symbols/elf/imports.h"
#include "parsers/base/buffer.h"
#include "parsers/model/builder.h"

#include <capstone.h>
#include <inttypes.h>

struct disassembler {
    struct binary *binary;
    csh handle;
    cs_insn *instruction;
    struct imports imports;
    struct buffer text;
};

static const struct machine {
    unsigned elf;
    cs_arch architecture;
    cs_mode mode;
} machines[] = {
    {EM_X86_64, CS_ARCH_X86, CS_MODE_64},
    {EM_386, CS_ARCH_X86, CS_MODE_32},
#if CS_API_MAJOR >= 6
    {EM_AARCH64, CS_ARCH_AARCH64, CS_MODE_ARM},
#else
    {EM_AARCH64, CS_ARCH_ARM64, CS_MODE_ARM},
#endif
    {EM_ARM, CS_ARCH_ARM, CS_MODE_ARM},
};

struct disassembler *disassembler_open(struct binary *binary)
{
    for (size_t i = 0; i < COUNT_OF(machines); i++) {
        csh handle;
        if (machines[i].elf != binary->file.header.e_machine ||
            cs_open(machines[i].architecture, machines[i].mode, &handle) != CS_ERR_OK)
            continue;
        cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);
        if (machines[i].architecture == CS_ARCH_X86) /* As objdump, perf and gdb print it. */
            cs_option(handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
        struct disassembler *disassembler = memory_zeroed(1, sizeof *disassembler);
        disassembler->binary = binary;
        disassembler->handle = handle;
        disassembler->instruction = memory_checked(cs_malloc(handle));
        imports_read(&disassembler->imports, binary);
        return disassembler;
    }
    return NULL;
}

void disassembler_close(struct disassembler *disassembler)
{
    if (!disassembler)
        return;
    cs_free(disassembler->instruction, 1);
    cs_close(&disassembler->handle);
    imports_free(&disassembler->imports);
    buffer_free(&disassembler->text);
    free(disassembler);
}

size_t disassembler_size(struct disassembler *disassembler, uint64_t address)
{
    const struct binary *binary = disassembler->binary;
    if (binary->file.header.e_machine == EM_ARM) {
        const struct symbol *symbol = binary_symbol_before(binary, address);
        cs_option(disassembler->handle, CS_OPT_MODE,
                  symbol && symbol->thumb ? CS_MODE_THUMB : CS_MODE_ARM);
    }
    struct span code = binary_code_at(binary, address);
    const uint8_t *bytes = (const uint8_t *)code.at;
    bool valid = code.size && cs_disasm_iter(disassembler->handle, &bytes, &code.size, &address,
                                             disassembler->instruction);
    return valid ? disassembler->instruction->size : 0;
}

/* The target is the last operand: "callq 0x1139", "bl #0x1139", "cbz x0, #0x1139". */
static bool branch_target(const struct disassembler *disassembler, uint64_t *target)
{
    static const unsigned groups[] = {CS_GRP_CALL, CS_GRP_JUMP, CS_GRP_BRANCH_RELATIVE};
    const cs_insn *instruction = disassembler->instruction;
    struct span operand = span_of(instruction->op_str);
    operand = span_from(operand, span_find_last(operand, ' ') + 1);
    span_take(&operand, "#");
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (cs_insn_group(disassembler->handle, instruction, groups[i]))
            return span_starts(operand, "0x") && span_to_hex(operand, target);
    return false;
}

/* A branch within the function is not named: its address is in the same listing. */
static void add_target_name(struct disassembler *disassembler, uint64_t address)
{
    struct binary *binary = disassembler->binary;
    uint64_t target;
    if (!branch_target(disassembler, &target))
        return;
    struct symbol *symbol = binary_symbol_at(binary, target);
    bool starts = symbol && target == symbol->address;
    struct symbol import = {.name = imports_stub_name(&disassembler->imports, binary, target)};
    if (import.name && !(symbol && symbol->size))
        buffer_printf(&disassembler->text, " <%s@plt>", binary_stem(binary, &import));
    else if (starts)
        buffer_printf(&disassembler->text, " <%s>", binary_stem(binary, symbol));
    else if (symbol && symbol->size && symbol != binary_symbol_at(binary, address))
        buffer_printf(&disassembler->text, " <%s+0x%" PRIx64 ">", binary_stem(binary, symbol),
                      target - symbol->address);
}

void disassembler_add(struct disassembler *disassembler, struct profile *profile, uint32_t object,
                      uint64_t address)
{
    if (profile_instruction(profile, object, address) || !disassembler_size(disassembler, address))
        return;
    const cs_insn *instruction = disassembler->instruction;
    disassembler->text.size = 0;
    buffer_printf(&disassembler->text, "%s%s%s", instruction->mnemonic,
                  *instruction->op_str ? " " : "", instruction->op_str);
    add_target_name(disassembler, address);
    build_instruction(profile, object, address, buffer_span(&disassembler->text));
}

#else

struct disassembler *disassembler_open(struct binary *binary)
{
    (void)binary;
    return NULL;
}

void disassembler_close(struct disassembler *disassembler)
{
    (void)disassembler;
}

size_t disassembler_size(struct disassembler *disassembler, uint64_t address)
{
    (void)disassembler, (void)address;
    return 0;
}

void disassembler_add(struct disassembler *disassembler, struct profile *profile, uint32_t object,
                      uint64_t address)
{
    (void)disassembler, (void)profile, (void)object, (void)address;
}

#endif
