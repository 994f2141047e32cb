#include "annotate/symbols/elf/call_sites.h"

#include "parsers/base/bytes.h"

static uint32_t little_word(const unsigned char *bytes)
{
    return (uint32_t)bytes_take_number(&(struct span){(const char *)bytes, 4}, 4, false);
}

static uint64_t displaced(uint64_t address, const unsigned char *distance)
{
    return address + (uint64_t)(int64_t)(int32_t)little_word(distance);
}

/* The `size` bytes before the address, or NULL. */
static const unsigned char *code_before(const struct binary *binary, uint64_t address, size_t size)
{
    struct span code = binary_code_at(binary, address - size);
    return code.size >= size ? (const unsigned char *)code.at : NULL;
}

/* Whether these bytes are exactly "FF /2": the opcode, ModRM, perhaps SIB, and a displacement. */
static bool is_x86_indirect_call(const unsigned char *code, size_t size)
{
    static const size_t displacements[] = {0, 1, 4, 0};
    if (!code || code[0] != 0xff || (code[1] >> 3 & 7) != 2)
        return false;
    unsigned mode = code[1] >> 6U, base = code[1] & 7U;
    bool has_sib = mode != 3 && base == 4;
    if (has_sib && size > 2)
        base = code[2] & 7U;
    return size == 2U + has_sib + (mode == 0 && base == 5 ? 4 : displacements[mode]);
}

static struct call_site x86_call(const struct binary *binary, uint64_t address)
{
    enum {
        DIRECT_SIZE = 5,
        LONGEST_INDIRECT = 7
    };
    const unsigned char *code = code_before(binary, address, DIRECT_SIZE);
    if (code && code[0] == 0xe8) {
        uint64_t target = displaced(address, code + 1);
        if (binary_segment_at(binary, target))
            return (struct call_site){CALL_DIRECT, target};
    }
    code = code_before(binary, address, DIRECT_SIZE + 1);
    if (code && code[0] == 0xff && code[1] == 0x15) { /* call *pointer(%rip) */
        uint64_t base = binary->file.header.e_machine == EM_X86_64 ? address : 0;
        return (struct call_site){CALL_INDIRECT, displaced(base, code + 2)};
    }
    for (size_t size = 2; size <= LONGEST_INDIRECT; size++)
        if (is_x86_indirect_call(code_before(binary, address, size), size))
            return (struct call_site){.kind = CALL_INDIRECT};
    return (struct call_site){.kind = CALL_NONE};
}

static struct call_site aarch64_call(const struct binary *binary, uint64_t address)
{
    const unsigned char *code = address % 4 ? NULL : code_before(binary, address, 4);
    uint32_t word = code ? little_word(code) : 0;
    if (word >> 26 == 0x25) { /* BL, with a signed distance of 26 bits, in words. */
        int64_t distance = (int32_t)(word << 6) / 16;
        return (struct call_site){CALL_DIRECT, address - 4 + (uint64_t)distance};
    }
    bool is_blr = (word & 0xfefff000) == 0xd63f0000; /* With or without pointer authentication. */
    return (struct call_site){.kind = is_blr ? CALL_INDIRECT : CALL_NONE};
}

struct call_site call_site_ending_at(const struct binary *binary, uint64_t address)
{
    const struct segment *segment = binary_segment_at(binary, address - 1);
    bool readable = !segment || segment->stored;
    unsigned machine = binary->file.header.e_machine;
    if (readable && (machine == EM_X86_64 || machine == EM_386))
        return x86_call(binary, address);
    if (readable && machine == EM_AARCH64)
        return aarch64_call(binary, address);
    return (struct call_site){.kind = CALL_UNKNOWABLE};
}
