#include "annotate/render/escape.h"

#include "parsers/base/utf8.h"

static bool is_printable_ascii(char c)
{
    return c >= ' ' && c <= '~';
}

uint32_t escape_character(uint32_t character)
{
    return utf8_is_control(character) || character == 0xfffe || character == 0xffff ? ' '
                                                                                    : character;
}

/* Printable ASCII stands for itself, unless the table has a replacement. */
static inline void escape_by_table(struct buffer *out, struct span text,
                                   const char *const replacements[128])
{
    while (text.size) {
        char *to = buffer_reserve(out, text.size);
        size_t plain = 0;
        for (; plain < text.size; plain++) {
            char c = text.at[plain];
            if (!is_printable_ascii(c) || replacements[(unsigned char)c])
                break;
            to[plain] = c;
        }
        out->size += plain;
        text = span_from(text, plain);
        if (!text.size)
            break;
        unsigned char first = (unsigned char)*text.at;
        if (first < 128 && replacements[first]) {
            buffer_add_string(out, replacements[first]);
            text = span_from(text, 1);
        } else {
            utf8_add(out, escape_character(utf8_take(&text)));
        }
    }
}

void escape_html(struct buffer *out, struct span text)
{
    static const char *const replacements[128] = {
        ['&'] = "&amp;",  ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;",
        ['\''] = "&#39;", ['\t'] = "\t",  ['\n'] = "\n",
    };
    escape_by_table(out, text, replacements);
}

void escape_text(struct buffer *out, struct span text)
{
    static const char *const replacements[128] = {['\t'] = "\t"};
    escape_by_table(out, text, replacements);
}

/* A space stands in for what lies beyond either end. */
static char char_at(struct span text, size_t at)
{
    return (char)(at < text.size ? text.at[at] : ' ');
}

/* The offset of the mark that would open a block if the text began a line, or SPAN_NOT_FOUND. */
static size_t block_marker(struct span text)
{
    size_t digits = 0;
    while (is_digit(char_at(text, digits)))
        digits++;
    char mark = char_at(text, digits), next = char_at(text, digits + 1);
    bool opens;
    if (digits)
        opens = (mark == '.' || mark == ')') && next == ' ';
    else if (mark == '-' || mark == '=')
        opens = next == ' ' || next == mark;
    else
        opens = mark == '>' || mark == '#' || (mark == '+' && next == ' ');
    return opens ? digits : SPAN_NOT_FOUND;
}

static bool needs_backslash(struct span text, size_t at)
{
    char before = char_at(text, at - 1), after = char_at(text, at + 1);
    switch (text.at[at]) {
    case '&':
        return is_letter(after) || after == '#';
    case '#': /* It would close a heading. */
        return at + 1 == text.size;
    case ':': /* http://host */
        return span_starts(span_from(text, at), "://");
    case '.': /* www.host */
        return at >= 3 && span_is_ignoring_case((struct span){text.at + at - 3, 3}, "www");
    case '_': /* Inside a word it is only an underscore. */
        return !is_alphanumeric(before) || !is_alphanumeric(after);
    default:
        return strchr("\\`*[]<|~$", text.at[at]) != NULL;
    }
}

static bool starts_with_domain(struct span text)
{
    size_t at = 0;
    while (is_alphanumeric(char_at(text, at)) || strchr("-_", char_at(text, at)))
        at++;
    return char_at(text, at) == '.';
}

/* Forges link @name, #12 and mail addresses after parsing, when backslashes are already gone. */
static bool starts_reference(struct span text, size_t at)
{
    bool in_word = is_alphanumeric(char_at(text, at - 1));
    char after = char_at(text, at + 1);
    if (text.at[at] == '#')
        return !in_word && is_digit(after);
    return text.at[at] == '@' &&
           ((!in_word && is_alphanumeric(after)) || starts_with_domain(span_from(text, at + 1)));
}

void escape_markdown(struct buffer *out, struct span text)
{
    struct buffer printable = {0};
    utf8_add_printable(&printable, text);
    struct span whole = buffer_span(&printable), rest = span_trim_left(whole);
    struct span inner = span_trim_right(rest);
    if (rest.size < whole.size)
        buffer_add_char(out, ' ');
    size_t marker = block_marker(inner);
    for (size_t at = 0; at < inner.size; at++) {
        char c = inner.at[at];
        if (!is_alphanumeric(c) && (at == marker || needs_backslash(inner, at)))
            buffer_add_char(out, '\\');
        buffer_add_char(out, c);
        if (starts_reference(inner, at))
            buffer_add_string(out, "<!-- -->");
    }
    if (inner.size < rest.size)
        buffer_add_char(out, ' ');
    buffer_free(&printable);
}

void escape_value(struct buffer *out, const struct value *value, escaper *escape)
{
    char digits[DECIMAL_TEXT_SIZE];
    if (value->kind == VALUE_TEXT)
        escape(out, value->text);
    else if (value->kind == VALUE_NUMBER)
        buffer_add(out, decimal_format(value->number, digits));
    else if (value->kind == VALUE_BOOL)
        buffer_add_string(out, value->truth ? "true" : "false");
}
