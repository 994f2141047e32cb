#include "parsers/base/utf8.h"

struct range {
    uint32_t first, last;
};

/* wcwidth would make the layout depend on the locale. */
static const struct range zero_width[] = {
    {0x0300, 0x036f}, {0x1ab0, 0x1aff}, {0x1dc0, 0x1dff}, {0x200b, 0x200f},
    {0x20d0, 0x20ff}, {0x3099, 0x309a}, {0xfe00, 0xfe0f}, {0xfe20, 0xfe2f},
};
static const struct range double_width[] = {
    {0x1100, 0x115f}, {0x2e80, 0xa4cf}, {0xac00, 0xd7a3},   {0xf900, 0xfaff},   {0xfe30, 0xfe6f},
    {0xff00, 0xff60}, {0xffe0, 0xffe6}, {0x1f300, 0x1faff}, {0x20000, 0x3fffd},
};
static const struct range controls[] = {
    {0x00, 0x1f}, {0x7f, 0x9f}, {0x2028, 0x202e}, {0x2066, 0x2069}};

static bool in_ranges(uint32_t character, const struct range *ranges, size_t count)
{
    for (size_t i = 0; i < count && character >= ranges[i].first; i++)
        if (character <= ranges[i].last)
            return true;
    return false;
}

uint32_t utf8_take(struct span *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text->at;
    size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    bool valid = bytes[0] >= 0xc0 && bytes[0] < 0xf8 && size <= text->size;
    uint32_t character = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; valid && i < size; i++) {
        valid = (bytes[i] & 0xc0) == 0x80;
        character = character << 6 | (bytes[i] & 0x3fU);
    }
    valid = valid && character >= smallest[size] && character <= 0x10ffff &&
            (character < 0xd800 || character > 0xdfff);
    *text = span_from(*text, valid ? size : 1);
    return valid ? character : bytes[0];
}

void utf8_add(struct buffer *out, uint32_t character)
{
    static const uint32_t lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    buffer_add_char(out, (char)(lead[more] | character >> (6 * more)));
    while (more--)
        buffer_add_char(out, (char)(0x80 | (character >> (6 * more) & 0x3f)));
}

static bool starts_with_ascii_word(struct span text)
{
    uint64_t word = UINT64_MAX;
    if (text.size >= sizeof word)
        memcpy(&word, text.at, sizeof word);
    return !(word & UINT64_C(0x8080808080808080));
}

bool utf8_valid(struct span text)
{
    while (text.size) {
        if ((unsigned char)*text.at < 0x80) {
            text = span_from(text, starts_with_ascii_word(text) ? sizeof(uint64_t) : 1);
            continue;
        }
        size_t before = text.size;
        utf8_take(&text);
        if (before - text.size == 1)
            return false;
    }
    return true;
}

bool utf8_is_control(uint32_t character)
{
    return in_ranges(character, controls, COUNT_OF(controls));
}

static size_t printable_ascii_run(struct span text)
{
    size_t size = 0;
    while (size < text.size && text.at[size] >= ' ' && text.at[size] <= '~')
        size++;
    return size;
}

void utf8_add_printable(struct buffer *out, struct span text)
{
    while (text.size) {
        size_t plain = printable_ascii_run(text);
        buffer_add(out, span_head(text, plain));
        text = span_from(text, plain);
        if (text.size) {
            uint32_t character = utf8_take(&text);
            utf8_add(out, utf8_is_control(character) ? ' ' : character);
        }
    }
}

static size_t width_of(uint32_t character)
{
    if (in_ranges(character, zero_width, COUNT_OF(zero_width)))
        return 0;
    return in_ranges(character, double_width, COUNT_OF(double_width)) ? 2 : 1;
}

size_t utf8_width(struct span text)
{
    size_t width = printable_ascii_run(text);
    for (text = span_from(text, width); text.size;)
        width += width_of(utf8_take(&text));
    return width;
}

struct span utf8_head(struct span text, size_t width)
{
    for (struct span rest = text; rest.size;) {
        const char *start = rest.at;
        size_t needed = width_of(utf8_take(&rest));
        if (needed > width)
            return span_between(text.at, start);
        width -= needed;
    }
    return text;
}
