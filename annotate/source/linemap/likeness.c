#include "annotate/source/linemap/likeness.h"

#include "parsers/base/index.h"

enum {
    MAX_TOKENS = 48, /* Bounds the work of comparing two lines. */
    WORD_WEIGHT = 3, /* A sign weighs 1. */
    /* A token is a hash with these bits replaced. */
    TOKEN_IS_WORD = 1,
    TOKEN_IN_COMMENT = 2,
};

void likeness_key(struct span line, struct buffer *key)
{
    key->size = 0;
    line = span_trim(line);
    char *out = buffer_reserve(key, line.size);
    bool in_string = false, after_blank = false;
    char last = '\0';
    for (const char *at = line.at; at < span_end(line); at++) {
        if (is_blank(*at) && !in_string) {
            after_blank = true;
            continue;
        }
        if (after_blank && is_word_character(last) && is_word_character(*at))
            out[key->size++] = ' ';
        if (*at == '"' && last != '\\' && (in_string || last != '\''))
            in_string = !in_string;
        out[key->size++] = last = *at;
        after_blank = false;
    }
}

bool likeness_has_word(struct span line)
{
    for (size_t i = 0; i < line.size; i++)
        if (is_word_character(line.at[i]))
            return true;
    return false;
}

static bool starts_comment(struct span text)
{
    return span_starts(text, "//") || span_starts(text, "/*") || span_starts(text, "# ");
}

static uint32_t token_weight(uint32_t token)
{
    return token & TOKEN_IS_WORD ? WORD_WEIGHT : 1;
}

static uint32_t take_token(struct span *text)
{
    bool is_word = is_word_character(text->at[0]);
    size_t size = 1;
    while (is_word && size < text->size && is_word_character(text->at[size]))
        size++;
    uint32_t hash = index_hash(text->at, size) & ~(uint32_t)(TOKEN_IS_WORD | TOKEN_IN_COMMENT);
    *text = span_trim_left(span_from(*text, size));
    return hash | (is_word ? TOKEN_IS_WORD : 0);
}

static int by_value(const void *a, const void *b)
{
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* A comment after code is left out, and a line of comment resembles only other comments. */
struct line_print likeness_print(struct span line, struct id_list *tokens)
{
    struct line_print print = {.first = tokens->count};
    line = span_trim(line);
    bool is_comment = starts_comment(line);
    while (line.size && print.count < MAX_TOKENS && (is_comment || !starts_comment(line))) {
        uint32_t token = take_token(&line) | (is_comment ? TOKEN_IN_COMMENT : 0);
        ARRAY_PUSH(*tokens, token);
        print.words |= (uint64_t)(token & TOKEN_IS_WORD) << (token >> 26);
        print.count++;
        print.weight += token_weight(token);
    }
    if (print.count)
        qsort(tokens->at + print.first, print.count, sizeof *tokens->at, by_value);
    return print;
}

uint32_t likeness_of(struct line_print a, struct line_print b, const struct id_list *tokens)
{
    if (!(a.words & b.words))
        return 0;
    uint32_t shared = 0;
    bool shares_word = false;
    for (uint32_t i = 0, j = 0; i < a.count && j < b.count;) {
        uint32_t left = tokens->at[a.first + i], right = tokens->at[b.first + j];
        if (left == right) {
            shared += token_weight(left);
            shares_word |= left & TOKEN_IS_WORD;
        }
        i += left <= right;
        j += right <= left;
    }
    return shares_word ? 2 * LIKENESS_FULL * shared / (a.weight + b.weight) : 0;
}
