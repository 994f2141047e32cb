#include "annotate/source/highlight/tokens.h"

#include "annotate/source/highlight/languages.h"

#include <stdio.h>

enum {
    LONGEST_WORD = 24,
    LONGEST_RAW_DELIMITER = 16,
};

struct scanner {
    const struct language *language;
    struct highlighter *open;
    struct span line, rest;
    struct token_list *tokens;
    bool past_mnemonic;
};

static bool has(const struct scanner *scanner, enum language_trait trait)
{
    return scanner->language->traits & trait;
}

/* NUL past the end of the line. */
static char peek(const struct scanner *scanner, size_t at)
{
    return (char)(at < scanner->rest.size ? scanner->rest.at[at] : '\0');
}

static size_t word_end(const struct scanner *scanner, size_t at)
{
    while (is_word_character(peek(scanner, at)))
        at++;
    return at;
}

static size_t run_end(const struct scanner *scanner, size_t at, const char *characters)
{
    while (peek(scanner, at) && strchr(characters, peek(scanner, at)))
        at++;
    return at;
}

static void emit(struct scanner *scanner, enum token_kind kind, size_t size)
{
    struct span text = span_head(scanner->rest, size);
    struct token_list *tokens = scanner->tokens;
    scanner->rest = span_from(scanner->rest, size);
    if (tokens->count && tokens->at[tokens->count - 1].kind == kind)
        tokens->at[tokens->count - 1].text.size += text.size;
    else if (text.size)
        ARRAY_PUSH(*tokens, (struct token){kind, text});
}

static bool comes_at(const struct scanner *scanner, size_t at, const char *text)
{
    return peek(scanner, at) == *text && span_starts(span_from(scanner->rest, at), text);
}

static void scan_region(struct scanner *scanner, size_t at)
{
    struct highlighter *open = scanner->open;
    const struct region *region = open->region;
    while (region->closer && open->depth && at < scanner->rest.size) {
        if (comes_at(scanner, at, region->closer)) {
            at += strlen(region->closer);
            open->depth--;
        } else if (region->traits & NESTS && comes_at(scanner, at, region->opener)) {
            at += strlen(region->opener);
            open->depth++;
        } else {
            at += region->traits & ESCAPES && peek(scanner, at) == '\\' ? 2 : 1;
        }
    }
    bool carries_on = region->traits & SPANS_LINES ||
                      (region->traits & CONTINUES && span_ends(scanner->line, "\\"));
    if (!open->depth || !carries_on)
        open->region = NULL;
    emit(scanner, region->kind, region->closer ? at : scanner->rest.size);
}

static void scan_raw_string(struct scanner *scanner, size_t at)
{
    char *closer = scanner->open->raw_closer;
    size_t offset = span_find(span_from(scanner->rest, at), closer);
    if (offset == SPAN_NOT_FOUND) {
        emit(scanner, TOKEN_STRING, scanner->rest.size);
        return;
    }
    emit(scanner, TOKEN_STRING, at + offset + strlen(closer));
    *closer = '\0';
}

/* R"tag(text)tag" and r##"text"##, where `prefix` is the word that comes first. */
static bool open_raw_string(struct scanner *scanner, struct span prefix)
{
    bool is_cxx = has(scanner, CXX_RAW_STRINGS) && peek(scanner, prefix.size) == '"' &&
                  span_ends(prefix, "R") && prefix.size <= strlen("u8R");
    bool is_rust = has(scanner, RUST_RAW_STRINGS) &&
                   (span_is(prefix, "r") || span_is(prefix, "br") || span_is(prefix, "cr"));
    if (!is_cxx && !is_rust)
        return false;
    size_t start = prefix.size + is_cxx, end = start;
    while (is_cxx ? !strchr("()\\ ", peek(scanner, end)) : peek(scanner, end) == '#') {
        if (++end - start > LONGEST_RAW_DELIMITER)
            return false;
    }
    if (peek(scanner, end) != (is_cxx ? '(' : '"'))
        return false;
    snprintf(scanner->open->raw_closer, sizeof scanner->open->raw_closer,
             is_cxx ? ")%.*s\"" : "\"%.*s", (int)(end - start), scanner->rest.at + start);
    scan_raw_string(scanner, end + 1);
    return true;
}

static bool open_region(struct scanner *scanner)
{
    for (const struct region *region = scanner->language->regions; region->opener; region++) {
        if (comes_at(scanner, 0, region->opener)) {
            scanner->open->region = region;
            scanner->open->depth = 1;
            scan_region(scanner, strlen(region->opener));
            return true;
        }
    }
    return false;
}

static int compare_word(const void *word, const void *entry)
{
    return strcmp(word, *(const char *const *)entry);
}

static enum token_kind kind_of_word(const struct scanner *scanner, struct span word)
{
    if (has(scanner, TYPES_END_IN_T) && span_ends(word, "_t"))
        return TOKEN_TYPE;
    if (word.size < 2 || word.size > LONGEST_WORD)
        return TOKEN_PLAIN;
    char key[LONGEST_WORD + 1] = {0};
    bool folds = has(scanner, IGNORES_CASE);
    for (size_t i = 0; i < word.size; i++)
        key[i] = (char)(folds && is_letter(word.at[i]) ? word.at[i] | 0x20 : word.at[i]);
    const struct words *lists = scanner->language->words;
    for (size_t i = 0; i < WORD_LISTS && lists[i].count; i++)
        if (bsearch(key, lists[i].at, lists[i].count, sizeof *lists[i].at, compare_word))
            return lists[i].kind;
    return TOKEN_PLAIN;
}

static void scan_word(struct scanner *scanner)
{
    struct span word = span_head(scanner->rest, word_end(scanner, 0));
    if (!open_raw_string(scanner, word))
        emit(scanner, kind_of_word(scanner, word), word.size);
}

/* loop:   addq $1, %rax      .p2align 4 */
static void scan_mnemonic(struct scanner *scanner)
{
    size_t size = word_end(scanner, 1);
    while (peek(scanner, size) == '.')
        size = word_end(scanner, size + 1);
    scanner->past_mnemonic = peek(scanner, size) != ':';
    enum token_kind kind = peek(scanner, 0) == '.' ? TOKEN_DIRECTIVE : TOKEN_KEYWORD;
    emit(scanner, scanner->past_mnemonic ? kind : TOKEN_PLAIN, size);
}

/* 12   0x1fULL   1.5e-3   1.0d+0   1'000   $FF, but only the 1 of 1..9 or 1.max(2) */
static size_t number_end(const struct scanner *scanner)
{
    bool hexadecimal = peek(scanner, 0) == '$' || (peek(scanner, 1) | 0x20) == 'x';
    for (size_t at = word_end(scanner, 1);; at = word_end(scanner, at + 1)) {
        char before = (char)(peek(scanner, at - 1) | 0x20), c = peek(scanner, at);
        char after = peek(scanner, at + 1);
        bool exponent = hexadecimal ? before == 'p' : before == 'e' || before == 'd';
        bool member = is_letter(after) && !has(scanner, DIGIT_QUOTES);
        if (!(c == '.' && after != '.' && !member) &&
            !((c == '+' || c == '-') && exponent && is_digit(after)) &&
            !(c == '\'' && has(scanner, DIGIT_QUOTES) && hex_digit(after) >= 0))
            return at;
    }
}

static bool at_number(const struct scanner *scanner)
{
    char c = peek(scanner, 0), next = peek(scanner, 1);
    return is_digit(c) || (c == '.' && is_digit(next)) ||
           (c == '$' && has(scanner, DOLLAR_NUMBERS) && hex_digit(next) >= 0);
}

static bool at_lifetime(const struct scanner *scanner)
{
    return peek(scanner, 0) == '\'' && has(scanner, LIFETIMES) &&
           is_word_character(peek(scanner, 1)) && peek(scanner, word_end(scanner, 1)) != '\'';
}

static void scan_token(struct scanner *scanner)
{
    char c = peek(scanner, 0), next = peek(scanner, 1);
    if (is_blank(c))
        emit(scanner, TOKEN_PLAIN, scanner->rest.size - span_trim_left(scanner->rest).size);
    else if (at_number(scanner))
        emit(scanner, TOKEN_NUMBER, number_end(scanner));
    else if (has(scanner, MNEMONICS) && !scanner->past_mnemonic &&
             (is_word_character(c) || c == '.'))
        scan_mnemonic(scanner);
    else if (is_word_character(c))
        scan_word(scanner);
    else if (at_lifetime(scanner))
        emit(scanner, TOKEN_PLAIN, word_end(scanner, 1));
    else if (c == '#' && has(scanner, HASH_COMMENTS) && (!next || is_blank(next)))
        emit(scanner, TOKEN_COMMENT, scanner->rest.size);
    else if (!open_region(scanner))
        emit(scanner, TOKEN_PLAIN, c == '.' && next == '.' ? 2 : 1);
}

/* #  include <stdio.h> */
static void scan_directive(struct scanner *scanner)
{
    size_t hash = run_end(scanner, 0, " \t");
    if (peek(scanner, hash) != '#' ||
        (has(scanner, HASH_COMMENTS) && !is_letter(peek(scanner, hash + 1))))
        return;
    emit(scanner, TOKEN_PLAIN, hash);
    size_t end = word_end(scanner, run_end(scanner, 1, " \t"));
    bool includes = span_ends(span_head(scanner->rest, end), "include");
    emit(scanner, TOKEN_DIRECTIVE, end);
    scanner->past_mnemonic = true;
    emit(scanner, TOKEN_PLAIN, run_end(scanner, 0, " \t"));
    size_t close = span_find(scanner->rest, ">");
    if (includes && peek(scanner, 0) == '<' && close != SPAN_NOT_FOUND)
        emit(scanner, TOKEN_STRING, close + 1);
}

/* Column 1 marks a comment, and column 6 a continuation, with any character. */
static void scan_margin(struct scanner *scanner)
{
    if (run_end(scanner, 0, "cC*!"))
        emit(scanner, peek(scanner, 1) == '$' ? TOKEN_DIRECTIVE : TOKEN_COMMENT,
             scanner->rest.size);
    else if (run_end(scanner, 0, " ") == 5 && (unsigned char)peek(scanner, 5) < 0x80)
        emit(scanner, TOKEN_PLAIN, 6);
}

struct highlighter highlight_start(const char *path)
{
    return (struct highlighter){.language = language_for(path)};
}

void highlight_line(struct highlighter *highlighter, struct span line, struct token_list *tokens)
{
    struct scanner scanner = {highlighter->language, highlighter, line, line, tokens, false};
    tokens->count = 0;
    if (!scanner.language) {
        emit(&scanner, TOKEN_PLAIN, line.size);
        return;
    }
    if (*highlighter->raw_closer) {
        scan_raw_string(&scanner, 0);
    } else if (highlighter->region) {
        scan_region(&scanner, 0);
    } else {
        if (has(&scanner, FIXED_FORM))
            scan_margin(&scanner);
        if (has(&scanner, HASH_DIRECTIVES))
            scan_directive(&scanner);
    }
    while (scanner.rest.size)
        scan_token(&scanner);
}

const char *token_kind_name(enum token_kind kind)
{
    static const char *const names[] = {
        [TOKEN_PLAIN] = "plain",         [TOKEN_KEYWORD] = "keyword", [TOKEN_TYPE] = "type",
        [TOKEN_STRING] = "string",       [TOKEN_NUMBER] = "number",   [TOKEN_COMMENT] = "comment",
        [TOKEN_DIRECTIVE] = "directive",
    };
    return names[kind];
}
