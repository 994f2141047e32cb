/* languages.h: what the highlighter knows of each language. */
#pragma once

#include "annotate/source/highlight/tokens.h"

enum language_trait {
    IGNORES_CASE = 1 << 0,
    HASH_DIRECTIVES = 1 << 1,  /* #include <stdio.h> */
    MNEMONICS = 1 << 2,        /* The first word that is no label is a keyword. */
    HASH_COMMENTS = 1 << 3,    /* A # before a blank, as an operand may be #1. */
    CXX_RAW_STRINGS = 1 << 4,  /* R"x(...)x" */
    RUST_RAW_STRINGS = 1 << 5, /* r#"..."# */
    LIFETIMES = 1 << 6,        /* 'a opens no character. */
    DIGIT_QUOTES = 1 << 7,     /* 1'000 */
    DOLLAR_NUMBERS = 1 << 8,   /* $FF */
    FIXED_FORM = 1 << 9,       /* A mark in column 1 makes a comment. */
    TYPES_END_IN_T = 1 << 10,  /* size_t */
};

enum region_trait {
    SPANS_LINES = 1 << 0,
    NESTS = 1 << 1,
    ESCAPES = 1 << 2,   /* A backslash takes the next character with it. */
    CONTINUES = 1 << 3, /* A backslash at the end of the line keeps it open. */
};

/* A comment, a string or the like. */
struct region {
    const char *opener;
    const char *closer; /* NULL for the end of the line. */
    enum token_kind kind;
    unsigned traits;
};

/* In lower case where case is ignored, and sorted as by strcmp. */
struct words {
    const char *const *at;
    size_t count;
    enum token_kind kind;
};

enum {
    WORD_LISTS = 6
};

struct language {
    const char *endings; /* Each between blanks. */
    unsigned traits;
    const struct region *regions; /* The first that fits is taken. Ends with a NULL opener. */
    struct words words[WORD_LISTS];
};

/* NULL if the file's name suggests none. */
const struct language *language_for(const char *path);
