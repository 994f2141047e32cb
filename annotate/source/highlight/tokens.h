/* tokens.h: splits source lines into tokens for colouring. Does no I/O. */
#pragma once

#include "parsers/base/array.h"
#include "parsers/base/span.h"

enum token_kind {
    TOKEN_PLAIN,
    TOKEN_KEYWORD,
    TOKEN_TYPE,
    TOKEN_STRING,
    TOKEN_NUMBER,
    TOKEN_COMMENT,
    TOKEN_DIRECTIVE,
};

struct token {
    enum token_kind kind;
    struct span text; /* Points into the line. */
};

struct token_list {
    struct token *at;
    uint32_t count, capacity;
};

/* Carries a comment or string that is still open from one line to the next. May be copied. */
struct highlighter {
    const struct language *language; /* NULL leaves text plain. */
    const struct region *region;     /* The one that is open, or NULL. */
    uint32_t depth;
    char raw_closer[20]; /* Of the raw string that is open, or empty. */
};

/* Chooses the language by the file's name. */
struct highlighter highlight_start(const char *path);

/* Give it every line in order. Replaces the contents of `tokens`, whose texts together are the
 * whole line; neighbours differ in kind. The caller frees `tokens->at`. */
void highlight_line(struct highlighter *highlighter, struct span line, struct token_list *tokens);

/* "plain", "keyword", "type", "string", "number", "comment" or "directive". */
const char *token_kind_name(enum token_kind kind);
