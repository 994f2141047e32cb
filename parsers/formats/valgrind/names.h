/* names.h: compressed names, and what writers add to the names of functions.
 * All zeroes is an empty set of names. */
#pragma once

#include "parsers/formats/valgrind/header.h"

enum name_kind {
    NAME_FILE,
    NAME_FUNCTION,
    NAME_OBJECT,
    NAME_KINDS,
};

struct name {
    const char *text; /* Of a function: the profile's own text, without any context. */
    uint32_t id;      /* Of a file or an object, in the profile. Of a function, its `twin`. */
    bool reentered;   /* Of a function: it was already running. */
    bool defined;
};

struct numbered_name {
    uint64_t number;
    struct name name;
};

struct name_table {
    /* Writers count up from 0 or 1, so small numbers index an array. */
    ARRAY(struct name) small;
    ARRAY(struct numbered_name) large;
    struct index index;
};

struct names {
    struct name_table tables[NAME_KINDS];
};

/* The name of a number that is small, if it has one. */
static inline struct name *names_find_small(const struct name_table *table, uint64_t number)
{
    bool known = number < table->small.count && table->small.at[number].defined;
    return known ? &table->small.at[number] : NULL;
}

/* The quick way for the commonest form, such as "(12)" and then the line's end, where it leaves
 * the cursor. NULL for any other text. */
static inline const struct name *names_recall(const struct names *names, enum name_kind kind,
                                              const char **cursor)
{
    uint64_t number;
    if (*(*cursor)++ != '(' || scan_number(cursor, &number) || *(*cursor)++ != ')' ||
        **cursor != '\n')
        return NULL;
    return names_find_small(&names->tables[kind], number);
}

/* Reads what follows the '=' in a line from input_line. False if it is a number that no line has
 * defined. */
bool names_read(struct names *names, const struct header *header, enum name_kind kind,
                struct span text, struct name *name);
void names_free(struct names *names);
