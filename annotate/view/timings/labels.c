#include "annotate/view/timings/labels.h"

#include "parsers/base/utf8.h"

#define GAP "..."

enum {
    WORD_REACH = 10, /* Bytes kept on each side of a difference, unless the word ends first. */
};

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void labels_sort(struct string_list *labels)
{
    ARRAY_SORT(*labels, by_text);
}

/* Among labels that agree before `at`, the first whose byte there is `least` or more. */
static uint32_t first_from(struct string_list all, uint32_t first, uint32_t end, size_t at,
                           int least)
{
    while (first < end) {
        uint32_t middle = first + (end - first) / 2;
        if ((unsigned char)all.at[middle][at] < least)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* Each place at which the label parts from some that were alike until then. */
static struct id_list find_differences(struct string_list all, const char *label)
{
    struct id_list places = {0};
    uint32_t first = 0, end = all.count;
    for (uint32_t at = 0; end - first > 1; at++) {
        int byte = (unsigned char)label[at];
        if (all.at[first][at] != all.at[end - 1][at]) {
            ARRAY_PUSH(places, at);
            first = first_from(all, first, end, at, byte);
            end = first_from(all, first, end, at, byte + 1);
        }
        if (!byte)
            break;
    }
    return places;
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static bool parts_words(char byte)
{
    return byte == ' ' || byte == '/';
}

/* Returns how much room that takes, with the gap before it. */
static size_t keep_word(const char *label, size_t at, bool *kept)
{
    size_t first = at, end = at, taken = 0;
    while (first && (continues_character(label[first]) ||
                     (at - first < WORD_REACH && !parts_words(label[first - 1]))))
        first--;
    while (label[end] && (continues_character(label[end]) || end == at ||
                          (end - at < WORD_REACH && !parts_words(label[end]))))
        end++;
    bool alone = first < end && label[end] && !kept[end - 1] && !kept[end];
    for (size_t i = first; i < end; i++) {
        taken += !kept[i] && !continues_character(label[i]);
        kept[i] = true;
    }
    return taken + (alone ? strlen(GAP) : 0);
}

const char *label_shortened(struct arena *arena, struct string_list all, const char *label,
                            size_t width)
{
    struct span text = span_of(label);
    if (utf8_width(text) <= width)
        return label;
    AUTO_FREE struct id_list places = find_differences(all, label);
    AUTO_FREE bool *kept = memory_zeroed(text.size + 1, sizeof *kept);
    size_t taken = strlen(GAP);
    while (places.count && taken < width)
        taken += keep_word(label, places.at[--places.count], kept);
    size_t half = (width - MIN(taken, width)) / 2;
    if (half > strlen(GAP)) {
        size_t tail = text.size - half;
        while (continues_character(label[tail]))
            tail++;
        memset(kept, true, utf8_head(text, half).size);
        memset(kept + tail, true, text.size - tail);
    }
    AUTO(buffer) result = {0};
    for (size_t first = 0, end = 0; first < text.size; first = end) {
        while (end < text.size && kept[end] == kept[first])
            end++;
        struct span stretch = {label + first, end - first};
        buffer_add(&result, kept[first] || stretch.size <= strlen(GAP) ? stretch : SPAN(GAP));
    }
    return arena_copy(arena, buffer_span(&result));
}
