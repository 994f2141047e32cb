#include "annotate/symbols/unwind/rules.h"

#include "annotate/symbols/elf/call_sites.h"
#include "annotate/symbols/elf/imports.h"

#include <dwarf.h>

struct frame_tables {
    struct binary *binary; /* The key. */
    Dwarf_CFI *exceptions; /* .eh_frame, or NULL. */
    /* .debug_frame is opened only for an address that the other lacks, and in a copy of the file:
     * the binary's own is given to libdw without it. */
    bool sought_debug;
    struct elf_file debug_file;
    Dwarf *debug;
};

static const struct step_rule *share(struct rules *rules, const struct step_rule *rule)
{
    size_t size = offsetof(struct step_rule, sources) + rule->count * sizeof *rule->sources;
    uint32_t hash = index_hash(rule, size);
    struct index_search search = index_search(&rules->known_index, hash);
    for (uint32_t id; index_next(&search, &id);)
        if (memcmp(rules->known.at[id], rule, size) == 0)
            return rules->known.at[id];
    struct step_rule *copy = arena_alloc(&rules->arena, 1, sizeof *copy);
    *copy = *rule;
    index_add(&rules->known_index, hash, rules->known.count);
    ARRAY_PUSH(rules->known, copy);
    return copy;
}

static struct frame_tables *tables_of(struct rules *rules, struct binary *binary)
{
    struct frame_tables tables = {.binary = binary};
    uint32_t count = rules->tables.count;
    uint32_t id = ARRAY_INTERN(rules->tables, &rules->table_index, sizeof(void *), tables);
    if (id == count)
        rules->tables.at[id].exceptions = dwarf_getcfi_elf(binary->file.elf);
    return &rules->tables.at[id];
}

static Dwarf_CFI *debug_table(struct rules *rules, struct frame_tables *tables)
{
    const struct elf_file *files[] = {&tables->binary->file, &tables->binary->debug_file};
    for (size_t i = 0; i < COUNT_OF(files) && !tables->sought_debug && !tables->debug; i++) {
        elf_file_close(&tables->debug_file);
        if (files[i]->elf && !elf_file_open(&tables->debug_file, files[i]->path, &rules->arena) &&
            elf_file_section(&tables->debug_file, "debug_frame"))
            tables->debug = dwarf_begin_elf(tables->debug_file.elf, DWARF_C_READ, NULL);
    }
    tables->sought_debug = true;
    return dwarf_getcfi(tables->debug);
}

/* The plain forms, which may lie in the caller's memory, become a register and an offset. The rest
 * last as long as their table. */
static struct step_source source_of(const Dwarf_Op *operations, size_t count, bool is_location)
{
    struct step_source source = {.is_saved = is_location};
    if (operations[count - 1].atom == DW_OP_stack_value && count > 1) {
        source.is_saved = false;
        count--;
    }
    uint8_t first = operations->atom;
    if (count == 1 && (first == DW_OP_regx || first == DW_OP_bregx)) {
        source.base =
            operations->number < MACHINE_REGISTERS ? (uint8_t)operations->number : UINT8_MAX;
        source.offset = first == DW_OP_bregx ? operations->number2 : 0;
        source.is_saved &= first == DW_OP_bregx;
    } else if (first == DW_OP_call_frame_cfa &&
               (count == 1 || (count == 2 && operations[1].atom == DW_OP_plus_uconst))) {
        source.base = STEP_FRAME_ADDRESS;
        source.offset = count == 2 ? operations[1].number : 0;
    } else {
        source.operations = operations;
        source.operation_count = (uint32_t)count;
    }
    return source;
}

static bool read_frame(const struct machine *machine, Dwarf_Frame *frame, struct step_rule *rule)
{
    Dwarf_Op room[3], *operations;
    size_t count;
    bool is_signal;
    if (dwarf_frame_info(frame, NULL, NULL, &is_signal) != machine->return_address ||
        dwarf_frame_cfa(frame, &operations, &count) != 0 || !count)
        return false;
    rule->frame_address = source_of(operations, count, false);
    rule->traits = is_signal ? STEP_IS_SIGNAL : 0;
    for (uint8_t number = 0; number < machine->register_count; number++) {
        if (dwarf_frame_register(frame, number, room, &operations, &count) != 0)
            return false;
        bool is_undefined = !count && operations;
        if (count) {
            rule->sources[rule->count] = source_of(operations, count, true);
            rule->sources[rule->count++].target = number;
        } else if (number == machine->return_address) {
            rule->traits |= is_undefined ? STEP_IS_OUTERMOST : 0;
            rule->kept |= 1U << number;
        } else { /* Not by libdw's defaults, which mistake rax for rbx. */
            rule->kept |= machine->preserved & 1U << number;
        }
    }
    return true;
}

static bool read_rule(struct rules *rules, Dwarf_CFI *table, uint64_t address,
                      struct step_rule *rule)
{
    AUTO_FREE Dwarf_Frame *frame = NULL;
    *rule = (struct step_rule){0};
    return table && dwarf_cfi_addrframe(table, address, &frame) == 0 &&
           read_frame(rules->machine, frame, rule);
}

static struct step_source saved_below(uint8_t target, uint64_t words)
{
    return (struct step_source){.offset = 0 - words * sizeof(uint64_t),
                                .base = STEP_FRAME_ADDRESS,
                                .target = target,
                                .is_saved = true};
}

/* AArch64 keeps the two saved words anywhere in the frame, not at its top. */
static struct step_rule by_frame_pointer(const struct machine *machine)
{
    return (struct step_rule){
        .frame_address = {.base = machine->frame_pointer, .offset = 2 * sizeof(uint64_t)},
        .traits = machine->elf_machine == EM_AARCH64 ? STEP_LOSES_STACK_POINTER : 0,
        .count = 2,
        .sources = {saved_below(machine->return_address, 1),
                    saved_below(machine->frame_pointer, 2)},
    };
}

static struct step_rule as_just_called(const struct machine *machine)
{
    struct step_rule rule = {.frame_address = {.base = machine->stack_pointer},
                             .kept = machine->preserved};
    if (machine->elf_machine == EM_AARCH64) {
        rule.kept |= 1U << machine->return_address;
    } else {
        rule.frame_address.offset = sizeof(uint64_t);
        rule.sources[rule.count++] = saved_below(machine->return_address, 1);
    }
    return rule;
}

/* push %rbp; mov %rsp,%rbp, in either encoding */
static bool has_set_frame_pointer(struct span code)
{
    return memmem(code.at, code.size, "\x55\x48\x89\xe5", 4) ||
           memmem(code.at, code.size, "\x55\x48\x8b\xec", 4);
}

static struct step_rule without_table(const struct machine *machine, const struct binary *binary,
                                      uint64_t address, bool is_caller)
{
    enum {
        ENTRY_BYTES = 64,
        MOST_PROLOGUE_BYTES = 4096
    };
    const struct symbol *symbol = binary_symbol_at(binary, address);
    uint64_t entry = binary->file.header.e_entry, stub;
    bool is_x86 = machine->elf_machine == EM_X86_64;
    if (entry && address - entry < ENTRY_BYTES &&
        (!symbol || !symbol->size || symbol->address == entry))
        return (struct step_rule){.traits = STEP_IS_OUTERMOST};
    if (!is_caller &&
        (imports_find_stub(binary, address, &stub) || (symbol && symbol->address == address) ||
         (is_x86 && span_starts(binary_code_at(binary, address), "\xc3"))))
        return as_just_called(machine);
    struct step_rule rule = by_frame_pointer(machine);
    if (!is_x86 || !symbol ||
        !has_set_frame_pointer(span_head(binary_code_at(binary, symbol->address),
                                         MIN(address - symbol->address, MOST_PROLOGUE_BYTES))))
        rule.traits |= STEP_MAY_SKIP;
    return rule;
}

/* The runtime puts these return addresses under a new coroutine, though they follow no call. */
static bool starts_coroutine(const struct binary *binary, uint64_t address)
{
    const struct symbol *symbol = binary_symbol_at(binary, address);
    struct span name = span_of(symbol ? symbol->name : NULL);
    return span_is(name, "__start_context") || span_starts(name, "runtime.goexit") ||
           span_ends(name, "make_fcontext");
}

const struct step_rule *rules_at(struct rules *rules, struct binary *binary, uint64_t address,
                                 bool is_caller)
{
    if (binary->file.header.e_machine != rules->machine->elf_machine)
        return NULL;
    struct frame_tables *tables = tables_of(rules, binary);
    struct step_rule rule;
    if (!read_rule(rules, tables->exceptions, address, &rule) &&
        !read_rule(rules, debug_table(rules, tables), address, &rule))
        rule = without_table(rules->machine, binary, address, is_caller);
    if (is_caller && !(rule.traits & STEP_IS_SIGNAL) &&
        call_site_ending_at(binary, address + 1).kind == CALL_NONE) {
        if (!starts_coroutine(binary, address + 1))
            return NULL;
        rule = (struct step_rule){.traits = STEP_IS_OUTERMOST};
    }
    return share(rules, &rule);
}

const struct step_rule *rules_for_generated_code(struct rules *rules)
{
    struct step_rule rule = by_frame_pointer(rules->machine);
    return share(rules, &rule);
}

void rules_free(struct rules *rules)
{
    ARRAY_EACH (tables, rules->tables) {
        dwarf_cfi_end(tables->exceptions);
        binary_release(tables->binary);
        dwarf_end(tables->debug);
        elf_file_close(&tables->debug_file);
    }
    free(rules->tables.at);
    free(rules->known.at);
    index_free(&rules->table_index);
    index_free(&rules->known_index);
    arena_free(&rules->arena);
}
