#include "annotate/symbols/unwind/step.h"

#include <dwarf.h>

#define BIT(number) (UINT64_C(1) << (number))

enum {
    WORD = sizeof(uint64_t),
    DEEPEST_EXPRESSION = 16,
};

struct operands {
    uint64_t at[DEEPEST_EXPRESSION];
    unsigned count;
};

bool step_begin(struct step_state *state, const struct machine *machine, uint64_t mask,
                struct span registers, struct span stack)
{
    uint64_t by_perf[64] = {0};
    for (uint64_t left = mask; left; left &= left - 1) {
        if (registers.size < WORD)
            return false;
        memcpy(&by_perf[__builtin_ctzll(left)], registers.at, WORD);
        registers = span_from(registers, WORD);
    }
    *state = (struct step_state){.machine = machine,
                                 .address = by_perf[machine->perf_program_counter],
                                 .was_interrupted = true,
                                 .stack = stack};
    for (unsigned number = 0; number < machine->register_count; number++) {
        state->registers[number] = by_perf[machine->perf_numbers[number]];
        state->known |= (mask >> machine->perf_numbers[number] & 1) << number;
    }
    state->stack_address = state->lowest_frame = state->registers[machine->stack_pointer];
    return mask >> machine->perf_program_counter & 1;
}

static enum step_result load(const struct step_state *state, uint64_t *value)
{
    uint64_t offset = *value - state->stack_address;
    if (*value < state->stack_address)
        return STEP_LOST;
    if (state->stack.size < WORD || offset > state->stack.size - WORD)
        return STEP_OUT_OF_COPY;
    memcpy(value, state->stack.at + offset, WORD);
    return STEP_TAKEN;
}

static enum step_result add_to(const struct step_state *state, uint64_t base, uint64_t offset,
                               uint64_t *value)
{
    if (base > STEP_FRAME_ADDRESS || !(state->known & BIT(base)))
        return STEP_LOST;
    *value = state->registers[base] + offset;
    return STEP_TAKEN;
}

static enum step_result combine(uint8_t atom, uint64_t *left, uint64_t right)
{
    switch (atom) {
    case DW_OP_plus:
        *left += right;
        return STEP_TAKEN;
    case DW_OP_minus:
        *left -= right;
        return STEP_TAKEN;
    case DW_OP_mul:
        *left *= right;
        return STEP_TAKEN;
    case DW_OP_and:
        *left &= right;
        return STEP_TAKEN;
    case DW_OP_shl:
        *left = right < 64 ? *left << right : 0;
        return STEP_TAKEN;
    case DW_OP_ge:
        *left = (int64_t)*left >= (int64_t)right;
        return STEP_TAKEN;
    default:
        return STEP_LOST;
    }
}

/* The operations that compilers, linkers and hand-written tables use. */
static enum step_result operate(const struct step_state *state, const Dwarf_Op *operation,
                                struct operands *operands)
{
    uint8_t atom = operation->atom;
    if (operands->count == DEEPEST_EXPRESSION)
        return STEP_LOST;
    uint64_t *next = &operands->at[operands->count++];
    *next = atom >= DW_OP_lit0 ? (uint64_t)(atom - DW_OP_lit0) : operation->number;
    if ((atom >= DW_OP_lit0 && atom <= DW_OP_lit31) ||
        (atom >= DW_OP_const1u && atom <= DW_OP_consts))
        return STEP_TAKEN;
    if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        return add_to(state, (uint64_t)(atom - DW_OP_breg0), operation->number, next);
    if (atom == DW_OP_call_frame_cfa)
        return add_to(state, STEP_FRAME_ADDRESS, 0, next);
    if (!--operands->count)
        return STEP_LOST;
    if (atom == DW_OP_deref)
        return load(state, next - 1);
    if (atom == DW_OP_plus_uconst)
        return combine(DW_OP_plus, next - 1, operation->number);
    if (!--operands->count)
        return STEP_LOST;
    return atom == DW_OP_drop ? STEP_TAKEN : combine(atom, next - 2, next[-1]);
}

static enum step_result evaluate(const struct step_state *state, const struct step_source *source,
                                 uint64_t *value)
{
    if (!source->operation_count)
        return add_to(state, source->base, source->offset, value);
    struct operands operands = {0};
    enum step_result result = STEP_TAKEN;
    for (uint32_t i = 0; i < source->operation_count && result == STEP_TAKEN; i++)
        result = operate(state, &source->operations[i], &operands);
    *value = operands.count ? operands.at[operands.count - 1] : 0;
    return result;
}

static enum step_result recover(const struct step_state *state, const struct step_source *source,
                                uint64_t *value)
{
    enum step_result result = evaluate(state, source, value);
    if (result != STEP_TAKEN || !source->is_saved)
        return result;
    /* Tables go on naming the slot of a register after an epilogue has popped it. */
    if (*value < state->stack_address && state->was_interrupted &&
        state->machine->preserved & BIT(source->target))
        return add_to(state, source->target, 0, value);
    return load(state, value);
}

enum step_result step_to_caller(struct step_state *state, const struct step_rule *rule)
{
    const struct machine *machine = state->machine;
    if (rule->traits & STEP_IS_OUTERMOST)
        return STEP_AT_END;
    uint64_t frame = 0, values[MACHINE_REGISTERS];
    enum step_result result = evaluate(state, &rule->frame_address, &frame);
    if (result != STEP_TAKEN)
        return result;
    /* Only a function that has called nothing can have no frame. So every walk ends. */
    bool is_innermost = state->was_interrupted && !(rule->traits & STEP_IS_SIGNAL);
    if (frame < state->lowest_frame + !is_innermost)
        return rule->traits & STEP_IS_SIGNAL ? STEP_OUT_OF_COPY : STEP_LOST;
    state->registers[STEP_FRAME_ADDRESS] = state->lowest_frame = frame;
    state->known |= BIT(STEP_FRAME_ADDRESS);

    uint64_t known = state->known & rule->kept;
    for (unsigned i = 0; i < rule->count; i++) {
        const struct step_source *source = &rule->sources[i];
        values[i] = 0;
        result = recover(state, source, &values[i]);
        if (result == STEP_TAKEN)
            known |= BIT(source->target);
        else if (source->target == machine->return_address)
            return result;
    }
    state->registers[machine->stack_pointer] = frame;
    if (!(rule->traits & STEP_LOSES_STACK_POINTER))
        known |= BIT(machine->stack_pointer);
    for (unsigned i = 0; i < rule->count; i++)
        state->registers[rule->sources[i].target] = values[i];
    state->address = state->registers[machine->return_address] & machine->address_mask;
    state->was_interrupted = rule->traits & STEP_IS_SIGNAL;
    state->known = known & ~BIT(machine->return_address);
    return known & BIT(machine->return_address) ? STEP_TAKEN : STEP_LOST;
}
