#include "parsers/formats/pprof/wire.h"

enum wire_type {
    WIRE_NUMBER = 0,
    WIRE_EIGHT_BYTES = 1,
    WIRE_BYTES = 2,
    WIRE_FOUR_BYTES = 5,
};

enum {
    TYPE_BITS = 3,
    MOST_NUMBER_BYTES = 10,
};

bool wire_take_number(struct span *data, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < MIN(data->size, (size_t)MOST_NUMBER_BYTES); i++) {
        uint8_t byte = (uint8_t)data->at[i];
        *value |= (uint64_t)(byte & 0x7f) << (7 * i);
        if (byte < 0x80) {
            *data = span_from(*data, i + 1);
            return true;
        }
    }
    return false;
}

/* Leaves the content of the field, whose size is given, at the front. */
static bool take_head(struct span *data, struct wire_field *field, uint64_t *size)
{
    uint64_t key;
    if (!wire_take_number(data, &key) || !(key >> TYPE_BITS))
        return false;
    uint64_t type = key % (1 << TYPE_BITS);
    *field = (struct wire_field){.number = key >> TYPE_BITS, .has_bytes = type != WIRE_NUMBER};
    struct span after = *data;
    if (type == WIRE_NUMBER && wire_take_number(&after, &field->value))
        *size = data->size - after.size;
    else if (type == WIRE_EIGHT_BYTES || type == WIRE_FOUR_BYTES)
        *size = type == WIRE_EIGHT_BYTES ? 8 : 4;
    else
        return type == WIRE_BYTES && wire_take_number(data, size);
    return true;
}

bool wire_take_field(struct span *data, struct wire_field *field)
{
    struct span rest = *data;
    uint64_t size;
    if (!take_head(&rest, field, &size) || size > rest.size)
        return false;
    field->bytes = span_head(rest, (size_t)size);
    *data = span_from(rest, (size_t)size);
    return true;
}

bool wire_is_unfinished(struct span data)
{
    struct wire_field field;
    uint64_t size;
    return data.size <= MOST_NUMBER_BYTES || take_head(&data, &field, &size);
}

bool wire_numbers(struct span message, uint64_t numbers[WIRE_FIELDS])
{
    memset(numbers, 0, WIRE_FIELDS * sizeof *numbers);
    for (struct wire_field field; wire_take_field(&message, &field);)
        if (field.number < WIRE_FIELDS)
            numbers[field.number] = field.value;
    return !message.size;
}

void wire_add_number(struct buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        buffer_add_char(out, (char)(value | 0x80));
    buffer_add_char(out, (char)value);
}

void wire_put_number(struct buffer *out, unsigned field, uint64_t value)
{
    if (!value)
        return;
    wire_add_number(out, field << TYPE_BITS | WIRE_NUMBER);
    wire_add_number(out, value);
}

void wire_put_bytes(struct buffer *out, unsigned field, struct span bytes)
{
    wire_add_number(out, field << TYPE_BITS | WIRE_BYTES);
    wire_add_number(out, bytes.size);
    buffer_add(out, bytes);
}

static const char *translated(const char *text, int from)
{
    static const char *const units[][2] = {
        {"", "count"}, {"ns", "nanoseconds"}, {"us", "microseconds"}, {"msec", "milliseconds"}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(text, units[i][from]) == 0)
            return units[i][!from];
    return text;
}

const char *wire_unit_spelled(const char *unit)
{
    return translated(unit, 0);
}

const char *wire_unit_meant(const char *word)
{
    return translated(word, 1);
}
