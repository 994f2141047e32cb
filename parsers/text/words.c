#include "parsers/text/words.h"

#include "parsers/base/utf8.h"

uint32_t words_lower_case(uint32_t c)
{
    if ((c >= 'A' && c <= 'Z') || (c >= 0xc0 && c <= 0xde) || (c >= 0x410 && c <= 0x42f))
        return c + 0x20;
    /* In Latin Extended-A, each small letter follows its capital. */
    if (c >= 0x100 && c <= 0x17e && (c & 1) == ((c >= 0x139 && c <= 0x148) || c >= 0x179))
        return c + 1;
    return c == '_' ? ' ' : c;
}

static void add_lowered(struct buffer *lower, struct span text)
{
    while (text.size) {
        if ((unsigned char)*text.at < 0x80) {
            buffer_add_char(lower, (char)words_lower_case((uint32_t)*text.at));
            text = span_from(text, 1);
        } else {
            utf8_add(lower, words_lower_case(utf8_take(&text)));
        }
    }
}

bool words_is_listed(struct span text, const char *list)
{
    enum {
        LONGEST_ENTRY = 64
    };
    if (!text.size || text.size > LONGEST_ENTRY || memchr(text.at, '|', text.size) ||
        memchr(text.at, '\0', text.size))
        return false;
    /* No byte gives more than two, so the buffer never has to grow. */
    char word[2 * LONGEST_ENTRY + 2];
    struct buffer lower = {word, 0, sizeof word};
    add_lowered(&lower, text);
    word[lower.size] = '\0';
    const char *at = strstr(list, word);
    while (at && !((at == list || at[-1] == '|') && (!at[lower.size] || at[lower.size] == '|')))
        at = strstr(at + 1, word);
    return at;
}

bool words_hold(struct span text, const char *list)
{
    AUTO(buffer) lower = {0};
    add_lowered(&lower, text);
    bool found = false;
    for (struct span entries = span_of(list); entries.size && lower.size && !found;) {
        struct span entry = span_take_field(&entries, '|');
        found = memmem(lower.at, lower.size, entry.at, entry.size);
    }
    return found;
}

static bool is_word_letter(char c)
{
    return is_letter(c) || (unsigned char)c >= 0x80;
}

struct span words_take(struct span *text)
{
    while (text->size && !is_word_letter(*text->at) && !is_digit(*text->at))
        *text = span_from(*text, 1);
    bool (*belongs)(char) = text->size && is_digit(*text->at) ? is_digit : is_word_letter;
    const char *start = text->at;
    while (text->size && belongs(*text->at))
        *text = span_from(*text, 1);
    return span_between(start, text->at);
}

bool words_include(struct span text, const char *list)
{
    for (struct span word; (word = words_take(&text)).size;)
        if (words_is_listed(word, list))
            return true;
    return false;
}

bool words_are_all(struct span text, const char *list)
{
    for (struct span word; (word = words_take(&text)).size;)
        if (!words_is_listed(word, list))
            return false;
    return true;
}

bool words_take_last(struct span *text, const char *list)
{
    size_t start = text->size;
    while (start && !is_blank(text->at[start - 1]))
        start--;
    if (!words_is_listed(span_from(*text, start), list))
        return false;
    *text = span_trim_right(span_head(*text, start));
    return true;
}
